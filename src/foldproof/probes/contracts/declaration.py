"""The spec's promises about its columns, from which every form of the contract is made."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from foldproof.spec.data import ColumnType
from foldproof.spec.study import Spec

BOOLEANS = {"true": True, "false": False}


@dataclass(frozen=True)
class Promise:
    name: str
    # The spec's key that makes it.
    key: str
    type: ColumnType | None = None
    levels: list[Any] | None = None
    min: float | None = None
    max: float | None = None
    max_missing: float | None = None
    unique: bool = False
    description: str | None = None


def promises(spec: Spec) -> list[Promise]:
    """Under the spec's own names, for the typed table."""
    found = {
        name: Promise(
            name,
            f"data.columns.{name}",
            column.type,
            column.levels,
            column.min,
            column.max,
            column.max_missing,
            description=", ".join(filter(None, (column.label, column.unit))) or None,
        )
        for name, column in spec.data.columns.items()
    }
    if name := spec.data.id:
        found[name] = replace(found.get(name, Promise(name, "data.id")), unique=True)
    return list(found.values())


def file_promises(spec: Spec) -> list[Promise]:
    """For the file as pandas reads it: its own headers, and numbered levels as numbers."""
    outcome, listed = spec.outcome, promises(spec)
    if outcome.column not in {promise.name for promise in listed}:
        classes = None if outcome.bands else outcome.classes or None
        listed.append(
            Promise(outcome.column, "outcome", "nominal" if classes else "number", classes)
        )
    return [
        replace(p, name=header(spec, p.name), levels=p.levels and as_read(p.levels))
        for p in listed
        if p.name not in spec.data.derived
    ]


def header(spec: Spec, name: str) -> str:
    column = spec.data.columns.get(name)
    return (column and column.name_in_file) or name


def as_read(levels: list[str]) -> list[Any]:
    """Levels as the numbers or booleans that a reader makes of them, where all are such."""
    if all(level.lower() in BOOLEANS for level in levels):
        return [BOOLEANS[level.lower()] for level in levels]
    numbers = pd.to_numeric(pd.Series(levels, dtype=object), errors="coerce")
    return numbers.tolist() if numbers.notna().all() and numbers.is_unique else list(levels)


def reading_note(spec: Spec) -> str:
    """What an exported contract takes for granted about how the file is read."""
    codes = {"every column": spec.data.read.missing}
    codes |= {header(spec, name): column.missing for name, column in spec.data.columns.items()}
    listed = [f"{', '.join(texts)} in {where}" for where, texts in codes.items() if texts]
    note = f"The data contract of the study: {spec.title}."
    return note + (f" Read these as missing first: {'; '.join(listed)}." if listed else "")
