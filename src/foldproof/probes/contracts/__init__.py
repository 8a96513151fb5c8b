"""Data contracts: the spec's own, and a team's pandera schema or Great Expectations suite."""

from foldproof.data.cohort import Cohort
from foldproof.errors import InputError
from foldproof.probes.contracts.declaration import promises
from foldproof.probes.contracts.files import DataFile, data_files
from foldproof.record.observations import Breach, Contract
from foldproof.record.record import Record
from foldproof.spec.study import Protocol


def check_contract(protocol: Protocol, cohort: Cohort, record: Record) -> None:
    """Fill `record.contract`. Whatever could not be checked goes to `record.undecided` as well."""
    contract, skipped = Contract(checks=0), []
    files = data_files(protocol.spec, cohort)
    if listed := promises(protocol.spec):
        # pandera is slow to import, and many specs give it nothing to do.
        from foldproof.probes.contracts.declared import check_declared

        for file in files:
            # An external file need not have the main file's unused columns.
            held = [p for p in listed if not file.external or file.table[p.name].notna().any()]
            check_declared(held, file, contract)
    if not cohort.simulated:
        _check_fingerprint(protocol, cohort, contract)
        skipped = _check_teams(protocol, files[0], contract)
    record.contract = contract
    if skipped:
        record.undecided["data-contract"] = "; ".join(dict.fromkeys(skipped))


def _check_fingerprint(protocol: Protocol, cohort: Cohort, contract: Contract) -> None:
    if declared := protocol.spec.data.fingerprint:
        contract.checks += 1
        if declared != cohort.fingerprint:
            message = f"the data is not the declared data: its fingerprint is {cohort.fingerprint}"
            fix = (
                "use the declared file or, if the change is meant, put this fingerprint in the spec"
            )
            contract.breaches.append(Breach(message, fix, "data.fingerprint"))


def _check_teams(protocol: Protocol, file: DataFile, contract: Contract) -> list[str]:
    spec, skipped = protocol.spec, []
    named = {"data.pandera": spec.data.pandera, "data.expectations": spec.data.expectations}
    paths = {key: protocol.path(key, name) for key, name in named.items() if name}
    if absent := [key for key, path in paths.items() if not path.is_file()]:
        remedy = "give its path from this spec's folder"
        raise InputError(
            *(protocol.problem(key, f"there is no file {named[key]!r}", remedy) for key in absent)
        )
    if path := paths.get("data.pandera"):
        from foldproof.probes.contracts.team_schema import check_schema

        skipped += check_schema(spec, path, file, contract)
    if path := paths.get("data.expectations"):
        from foldproof.probes.contracts.team_suite import check_suite

        skipped += check_suite(spec, path, file, contract)
    return skipped
