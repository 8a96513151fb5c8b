"""The contract as a pandera schema."""

import pandera.pandas as pa
import yaml

from foldproof.probes.contracts.declaration import Promise, file_promises, reading_note
from foldproof.spec.study import Spec


def value_checks(promise: Promise) -> dict[str, pa.Check]:
    """By the spec's key. These are pandera's own checks, so they survive being written out."""
    checks = {}
    if promise.levels:
        checks["levels"] = pa.Check.isin(promise.levels)
    if promise.min is not None:
        checks["min"] = pa.Check.ge(promise.min)
    if promise.max is not None:
        checks["max"] = pa.Check.le(promise.max)
    return checks


def schema_yaml(spec: Spec) -> str:
    listed = file_promises(spec)
    columns = {
        promise.name: pa.Column(
            _dtype(promise),
            list(value_checks(promise).values()),
            nullable=promise.max_missing != 0 and not promise.unique,
            unique=promise.unique,
            coerce=_dtype(promise) is not None,
            description=promise.description,
        )
        for promise in listed
    }
    schema = pa.DataFrameSchema(columns, description=reading_note(spec))
    document = yaml.safe_load(str(schema.to_yaml()))
    # The release that wrote it would make the file differ from machine to machine.
    document.pop("version", None)
    # pandera has no check for these that it can save. foldproof applies them from the spec.
    shares = {promise.name: promise.max_missing for promise in listed if promise.max_missing}
    beyond = {"fingerprint": spec.data.fingerprint, "max_missing": shares}
    if metadata := {key: value for key, value in beyond.items() if value}:
        document["metadata"] = metadata
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True)


def _dtype(promise: Promise) -> str | None:
    """Categories are left as they were read: their levels say all that matters."""
    return {"number": "float64", "integer": "Int64"}.get(promise.type or "")
