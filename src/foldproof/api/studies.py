"""Runs or checks the study that a spec describes."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, TypeAlias

import pandas as pd
from joblib import cpu_count

from foldproof.api.folder import claimed, publish, verdict
from foldproof.api.locking import lock_state, spec_fingerprint
from foldproof.api.opening import open_study
from foldproof.api.result import Result
from foldproof.claims.judge import examine, judge_claims
from foldproof.claims.reading import read_claims
from foldproof.errors import InputError, Problem
from foldproof.probes.contracts import check_contract
from foldproof.probes.contracts.outputs import validate_tables
from foldproof.probes.scans import scan
from foldproof.record.observations import RowFacts
from foldproof.record.record import Provenance, Record
from foldproof.runner import assessment, preflight
from foldproof.runner.execution import environment
from foldproof.runner.execution.session import Session
from foldproof.runner.execution.tasks import Task, TaskError, fingerprint
from foldproof.runner.imports import imported
from foldproof.runner.partitions import split_seed, tuning_seed
from foldproof.runner.quick import shrunk
from foldproof.runner.replays import replay_protocol
from foldproof.runner.running import rehearse, run_study
from foldproof.runner.study import Study

FailOn = Literal["error", "warning"]
Data: TypeAlias = str | Path | pd.DataFrame | None

# A larger table is probed in this process, since a copy for a worker would cost more.
MOST_CELLS_SENT = 5_000_000
# A study on a smaller table may be over before workers could start.
FEW_CELLS = 200_000
# These keys change nothing that is computed.
_PROSE: dict[str, Any] = {
    **dict.fromkeys(("title", "objective", "waivers", "deviations", "report"), True),
    "data": {"source", "obtain", "dates"},
    "models": {"__all__": {"label"}},
}


def run(
    spec: str | Path,
    *,
    data: Data = None,
    out: str | Path | None = None,
    jobs: int | None = None,
    quick: bool = False,
    simulate: bool = False,
    scheduler: str | None = None,
    allow_import: Sequence[str] = (),
    fail_on: FailOn = "error",
    progress: bool = False,
) -> Result:
    """Run a protocol, audit what happened, and write the report if the gate passes."""
    if jobs is not None and not (isinstance(jobs, int) and jobs > 0):
        raise InputError(Problem(f"jobs cannot be {jobs!r}", "give a whole number from 1"))
    study = open_study(spec, data, simulate, allow_import)
    record = _new_record("run", study, data, quick, allow_import)
    if quick:
        study = replace(study, protocol=replace(study.protocol, spec=shrunk(study.spec)))
        record.protocol = study.protocol
    folder = Path(out or f"runs/{Path(spec).stem}{'-quick' * quick}{'-simulated' * simulate}")
    with (
        claimed(folder),
        Session(
            folder / "private" / "checkpoints",
            jobs=jobs or cpu_count(),
            scheduler=scheduler,
            progress=progress,
            patient=jobs is None and _looks_short(study),
        ) as session,
        _failures_located(study),
    ):
        claims = None
        if _contract_holds(study, record):
            examining = [_examining(Path(record.claims))] if record.claims else []
            _compute(study, record, session, folder / "private", examining)
            claims = judge_claims(session.result(examining[0]), record) if examining else None
        audit = verdict(record, fail_on)
        publish(record, audit, folder, claims, session.spread)
    return Result(audit, record, folder)


def check(
    spec: str | Path,
    *,
    data: Data = None,
    simulate: bool = False,
    allow_import: Sequence[str] = (),
    fail_on: FailOn = "error",
) -> Result:
    """Audit a protocol and its data without the full training. Nothing is written."""
    study = open_study(spec, data, simulate, allow_import)
    record = _new_record("check", study, data, False, allow_import)
    with _failures_located(study):
        _contract_holds(study, record)
        _add_scans(study, record, _scanned(study))
        rehearse(study, record)
        record.replays = replay_protocol(study)
    return Result(verdict(record, fail_on), record)


def _looks_short(study: Study) -> bool:
    searches = any(model.grid for model in study.spec.models.values())
    return study.cohort.table.size < FEW_CELLS and not searches


def _examining(file: Path) -> Task:
    """A paper's numbers take seconds to test, so that is done beside the fits, and kept."""
    content = (str(file), file.read_bytes())
    about = ("testing the paper's claims", "report.claims")
    return Task(examine, (read_claims(file),), *about, keyed_by=content)


def _compute(
    study: Study, record: Record, session: Session, private: Path, beside: list[Task]
) -> None:
    methods = study.spec.model_dump(exclude=_PROSE)
    identity = fingerprint((replace(study.cohort, file=""), methods, study.builder.code))

    def task(work: Callable[[Study], Any], *more: Any, here: bool) -> Task:
        return Task(work, (study,), "probing the data", here=here, keyed_by=(identity, more))

    scans = task(_scanned, here=True)
    session.run([scans])
    _add_scans(study, record, session.result(scans))
    # Imported code may keep state, so it is replayed before any real fit can leave some.
    here = study.cohort.table.size > MOST_CELLS_SENT or any(imported(study.spec))
    replays = task(replay_protocol, here=here)
    described = task(_described, study.spec.report.describe, here=here)
    run_study(study, record, session, private, [replays, *beside, described])
    record.replays = session.result(replays)
    record.tables |= session.result(described)
    validate_tables(record.tables)


def _new_record(
    producer: Literal["run", "check"], study: Study, data: Data, quick: bool, allowed: Sequence[str]
) -> Record:
    protocol, spec, cohort = study.protocol, study.spec, study.cohort
    words = ["foldproof", producer, protocol.file]
    words += ["--data", str(data)] if isinstance(data, str | Path) else []
    words += ["--quick"] * quick + ["--simulate"] * cohort.simulated
    words += [word for package in allowed for word in ("--allow-import", package)]
    random = [name for name, split in spec.splits.items() if hasattr(split, "seed")]
    provenance = Provenance(
        command=shlex.join(words),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        quick=quick,
        simulated=cohort.simulated,
        data_file=cohort.file,
        reading=cohort.reading,
        data_fingerprint=cohort.fingerprint,
        spec_fingerprint=spec_fingerprint(spec),
        seeds={"study": spec.seed, "tuning": tuning_seed(spec)}
        | {f"split {name}": split_seed(spec, name) for name in random},
        versions=environment.versions(),
    )
    claims = spec.report.claims
    return Record(
        producer,
        protocol.file,
        protocol,
        provenance,
        study.target,
        RowFacts(len(cohort.table), cohort.groups, cohort.times, cohort.synthetic),
        cohort.lineage,
        lock=lock_state(protocol, None if cohort.simulated else cohort.fingerprint),
        notes=[
            f"Data: {cohort.reading}.",
            *preflight.rare_class_notes(study),
            *preflight.new_level_notes(study),
        ],
        claims=str(protocol.path("report.claims", claims).resolve()) if claims else None,
        tables={"flow": cohort.flow},
    )


def _contract_holds(study: Study, record: Record) -> bool:
    """Data that breaks its contract is not trained on, unless the spec waives the breach."""
    check_contract(study.protocol, study.cohort, record)
    if not (record.contract and record.contract.breaches):
        return True
    return all(f.waived for f in verdict(record).findings if f.rule == "data-contract")


def _scanned(study: Study) -> Record:
    cohort = study.cohort
    found = Record("check", "", study.protocol, target=study.target)
    found.rows = RowFacts(len(cohort.table), cohort.groups, cohort.times, cohort.synthetic)
    scan(found, cohort.table[study.predictors], cohort.outcome, cohort.eligible, cohort.table)
    found.sizes = assessment.sizes(cohort, study.spec)
    return found


def _add_scans(study: Study, record: Record, found: Record) -> None:
    for name in ("duplicates", "generated", "determinations", "missingness", "sizes"):
        setattr(record, name, getattr(found, name))
    record.undecided |= found.undecided
    study.copies = found.duplicates.copies if found.duplicates else None
    if problems := preflight.size_problems(study):
        raise InputError(*problems)


def _described(study: Study) -> dict[str, pd.DataFrame]:
    return assessment.describe(study.cohort, study.spec)


@contextmanager
def _failures_located(study: Study) -> Iterator[None]:
    try:
        yield
    except TaskError as error:
        label, key, cause = error.args
        remedy = "change what this part of the spec asks for; finished tasks are kept"
        raise InputError(study.protocol.problem(key, f"{label} failed: {cause}", remedy)) from error
