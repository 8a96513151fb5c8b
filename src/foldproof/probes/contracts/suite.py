"""The contract as a Great Expectations suite. Writing one does not need the library."""

import json
from collections.abc import Iterator
from typing import Any

from foldproof.probes.contracts.declaration import Promise, file_promises, reading_note
from foldproof.spec.study import Spec

WHOLE_NUMBER = r"^-?\d+(\.0*)?$"


def suite_json(spec: Spec) -> str:
    expectations = [
        {"type": f"expect_column_{kind}", "kwargs": {"column": promise.name, **settings}}
        for promise in file_promises(spec)
        for kind, settings in _expectations(promise)
    ]
    meta = {"fingerprint": spec.data.fingerprint} if spec.data.fingerprint else {}
    suite = {
        "name": spec.title,
        "notes": reading_note(spec),
        "meta": meta,
        "expectations": expectations,
    }
    return json.dumps(suite, indent=2, ensure_ascii=False) + "\n"


def _expectations(promise: Promise) -> Iterator[tuple[str, dict[str, Any]]]:
    yield "to_exist", {}
    if promise.type in ("number", "integer"):
        yield "values_to_be_in_type_list", {"type_list": ["float64", "float32", "int64", "int32"]}
    if promise.type == "integer":
        yield "values_to_match_regex", {"regex": WHOLE_NUMBER}
    if promise.levels:
        yield "values_to_be_in_set", {"value_set": promise.levels}
    elif promise.type == "binary":
        yield "unique_value_count_to_be_between", {"max_value": 2}
    ends = {"min_value": promise.min, "max_value": promise.max}
    if ends := {key: end for key, end in ends.items() if end is not None}:
        yield "values_to_be_between", ends
    if promise.unique:
        yield "values_to_be_unique", {}
    if promise.unique or promise.max_missing == 0:
        yield "values_to_not_be_null", {}
    elif promise.max_missing is not None:
        yield "values_to_not_be_null", {"mostly": round(1 - promise.max_missing, 12)}
