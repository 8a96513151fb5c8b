"""Checks a typed table against the spec's own contract."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pandera.pandas as pa

from foldproof.probes.contracts.declaration import Promise
from foldproof.probes.contracts.files import DataFile
from foldproof.probes.contracts.schema import value_checks
from foldproof.record.observations import Breach, Contract

WIDEN = "correct the data, list a code for missing under `missing`, or change `{}`"


def check_declared(listed: list[Promise], file: DataFile, contract: Contract) -> None:
    for promise in listed:
        contract.checks += 1
        if promise.name not in file.table:
            message = f"the data has no column {promise.name}"
            fix = "add the column, or take it out of the contract"
            contract.breaches.append(file.breach(message, fix, promise.key, promise.name))
            continue
        for breach in _outcomes(promise, file):
            contract.checks += 1
            if breach:
                contract.breaches.append(breach)


def _outcomes(promise: Promise, file: DataFile) -> Iterator[Breach | None]:
    """One result for each check."""
    name, column = promise.name, file.table[promise.name]
    for key, check, fault, fix in _checks(promise, column):
        failing = np.flatnonzero(~check(column).check_output.to_numpy(dtype=bool))
        yield file.breach(f"{name} {fault}", fix, key, name, failing) if len(failing) else None
    if promise.max_missing is not None:
        missing = np.flatnonzero(column.isna())
        share = len(missing) / max(len(column), 1)
        message = (
            f"{name} may be {promise.max_missing:.1%} missing, and is {share:.1%}: it is empty"
        )
        fix = "find out why the values are missing, or raise `max_missing`"
        breach = file.breach(message, fix, f"{promise.key}.max_missing", name, missing)
        yield breach if share > promise.max_missing else None
    if promise.type == "binary" and not promise.levels:
        message = f"{name} is declared binary and has {column.nunique()} levels"
        fix = "list its two `levels` to see the lines at fault, or declare it nominal"
        breach = file.breach(message, fix, f"{promise.key}.type", name)
        yield breach if column.nunique() > 2 else None


def _checks(promise: Promise, column: pd.Series) -> Iterator[tuple[str, pa.Check, str, str]]:
    """Each check of single values, with its key, the fault that it finds and the fix."""
    faults = {
        "levels": "has a level that is not listed",
        "min": f"is below its minimum of {promise.min or 0:.15g}",
        "max": f"is above its maximum of {promise.max or 0:.15g}",
    }
    for key, check in value_checks(promise).items():
        if key == "levels" or column.dtype.kind in "iuf":
            yield f"{promise.key}.{key}", check, faults[key], WIDEN.format(key)
        else:
            fault = f"has a `{key}` but is not a number"
            yield f"{promise.key}.{key}", pa.Check(pd.isna), fault, f"remove `{key}`"
    if promise.type == "integer":
        whole = pa.Check(lambda values: values == np.rint(values))
        yield f"{promise.key}.type", whole, "is not a whole number", WIDEN.format("type")
    if promise.unique:
        once = pa.Check(lambda ids: ~ids.duplicated(keep=False))
        fix = (
            "remove the repeats or, if a patient has several rows, name the column in `data.group`"
        )
        yield "data.id", once, "is the id and repeats", fix
        present = pa.Check(pd.notna, ignore_na=False)
        yield "data.id", present, "is the id and is missing", "give every row an id"
