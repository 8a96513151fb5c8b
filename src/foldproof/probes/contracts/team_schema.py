"""Runs a team's own pandera schema."""

import inspect
from pathlib import Path
from typing import Any

import pandas as pd
import pandera.pandas as pa
import yaml
from pandera.errors import SchemaError, SchemaErrors
from pandera.io.pandas_io import deserialize_schema

from foldproof.errors import InputError, Problem
from foldproof.probes.contracts.files import DataFile, plain_table
from foldproof.record.observations import Breach, Contract
from foldproof.spec.study import Spec

KEY = "data.pandera"
FIX = "correct the data, or the team's schema"
SCHEMA_KEYS = {"schema_type", "version", "api", "dataframe_library", "multiindex"}


def check_schema(spec: Spec, path: Path, file: DataFile, contract: Contract) -> list[str]:
    """Returns what could not be loaded or run."""
    try:
        document = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError:
        document = None
    if not isinstance(document, dict):
        remedy = "save the schema with its to_yaml() or to_json()"
        raise InputError(Problem("this is not a pandera schema", remedy, str(path)))
    try:
        unread = _unread_keys(document)
        schema = deserialize_schema(document)
    except Exception as error:
        return [f"pandera could not load {path.name}: {error}"]
    if not schema.columns and not schema.checks:
        return [f"{path.name} declares nothing to check"]
    skipped = [f"pandera does not read `{key}` in {path.name}" for key in unread]
    table = plain_table(spec, file.table, set(schema.columns))
    # These would mend the table, or drop rows from it, where the study would not.
    schema.drop_invalid_rows = schema.add_missing_columns = False
    for name, column in schema.columns.items():
        column.drop_invalid_rows, column.default = False, None
        contract.checks += 1 + len(column.checks)
        if name in table:
            table[name] = _stored_as(table[name], str(column.dtype))
    contract.checks += len(schema.checks)
    try:
        schema.validate(table, lazy=True)
    except SchemaErrors as failure:
        for fault in failure.schema_errors:
            if fault.reason_code.name == "CHECK_ERROR":
                skipped.append(f"`{fault.check.name}` of {path.name} could not run on {_of(fault)}")
            else:
                contract.breaches.append(_breach(fault, path, file))
    except Exception as error:
        # The error's text could quote a cell.
        skipped.append(f"pandera could not run {path.name} ({type(error).__name__})")
    return skipped


def _unread_keys(document: dict[str, Any]) -> list[str]:
    """pandera passes over a key that it does not know, such as a misspelt check."""
    known = set(inspect.signature(pa.DataFrameSchema.__init__).parameters) | SCHEMA_KEYS
    unread = [key for key in document if key not in known]
    columns = document.get("columns") or {}
    known = set(inspect.signature(pa.Column.__init__).parameters)
    for column in columns.values() if isinstance(columns, dict) else columns:
        unread += [key for key in column if key not in known and not hasattr(pa.Check, key)]
    return unread


def _stored_as(column: pd.Series, dtype: str) -> pd.Series:
    """A file has no dtypes of its own: take the schema's wherever that changes no value."""
    try:
        stored = column.astype("str" if dtype.startswith("str") else dtype)
    except (TypeError, ValueError):
        return column
    if stored.dtype.kind in "biuf" and not (stored == column)[column.notna()].all():
        return column
    return stored if stored.isna().equals(column.isna()) else column


def _of(fault: SchemaError) -> str:
    return "the table" if isinstance(fault.schema, pa.DataFrameSchema) else str(fault.schema.name)


def _breach(fault: SchemaError, path: Path, file: DataFile) -> Breach:
    """Only the check's name and the rows are taken from a fault: the rest quotes cells."""
    reason, cases = fault.reason_code.name, fault.failure_cases
    if reason in ("COLUMN_NOT_IN_DATAFRAME", "COLUMN_NOT_IN_SCHEMA"):
        lacks = "the data lacks" if reason == "COLUMN_NOT_IN_DATAFRAME" else "the schema lacks"
        return file.breach(f"{path.name}: {lacks} the column {cases}", FIX, KEY, str(cases))
    rows = cases["index"].dropna() if isinstance(cases, pd.DataFrame) and "index" in cases else ()
    check = fault.check.name if isinstance(fault.check, pa.Check) else fault.check
    column = None if isinstance(fault.schema, pa.DataFrameSchema) else _of(fault)
    return file.breach(f"{_of(fault)} fails `{check}` of {path.name}", FIX, KEY, column, rows)
