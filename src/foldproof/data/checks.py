"""Checks that the columns a spec names are there, and can play their parts."""

from collections.abc import Collection, Iterator

from foldproof.data.binding import Typed
from foldproof.data.columns import NUMBERS
from foldproof.data.roles import mentions, step_columns
from foldproof.data.table import Table, setting
from foldproof.errors import Problem, suggest
from foldproof.spec.references import all_steps
from foldproof.spec.study import Protocol

MOST_LEVELS = 1000
MOST_NAMED = 30


def absent_columns(protocol: Protocol, table: Table, known: Collection[str]) -> Iterator[Problem]:
    spec = protocol.spec
    absent: dict[str, str] = {}
    for key, name, _ in mentions(spec):
        if name not in known:
            absent.setdefault(name, key)
    if absent and table.frame.shape[1] == 1:
        remedy = f"name the character between its fields in {setting('separator')}"
        yield Problem("the file was read as a single column", remedy, table.file)
        return
    for name, key in list(absent.items())[:MOST_NAMED]:
        column = spec.data.columns.get(name)
        header = (column and column.name_in_file) or name
        message = f"{key}: {table.file} has no column called {header!r}"
        yield protocol.problem(key, message, suggest(header, known))
    if len(absent) > MOST_NAMED:
        message = f"{len(absent) - MOST_NAMED:,} more of the spec's columns are absent"
        yield Problem(message, "check that this is the study's data file", table.file)


def unfit_columns(
    protocol: Protocol, typed: Typed, sets: dict[str, tuple[str, ...]]
) -> Iterator[Problem]:
    yield from _predictors(protocol, typed, sets)
    yield from _steps(protocol, typed, {name for names in sets.values() for name in names})
    for i, name in enumerate(protocol.spec.metrics.subgroups):
        if name in typed.columns and (count := typed.columns[name].nunique()) > MOST_LEVELS // 10:
            message = f"metrics.subgroups: {name!r} has {count:,} values, too many for subgroups"
            yield protocol.problem(f"metrics.subgroups.{i}", message, "name a column of categories")


def _predictors(
    protocol: Protocol, typed: Typed, sets: dict[str, tuple[str, ...]]
) -> Iterator[Problem]:
    seen: set[str] = set()
    for set_name, names in sets.items():
        key, chosen = f"predictors.{set_name}", protocol.spec.predictors[set_name]
        if not names:
            yield protocol.problem(key, f"{key}: no predictor is left", "list at least one")
        leave = "add it to the set's `drop`" if chosen.columns == "all" else "take it off the list"
        for name in (name for name in names if name in typed.types and name not in seen):
            kind = typed.types[name]
            if kind == "date":
                what, other = "a date", "use a number, such as an age or a year, in its place"
            elif kind == "text":
                what, other = "free text or an id", "give it `type: nominal` or `type: number`"
            elif kind not in NUMBERS and len(typed.columns[name].cat.categories) > MOST_LEVELS:
                what, other = f"a category with over {MOST_LEVELS:,} levels", "join its levels"
            else:
                continue
            at = chosen.columns.index(name) if isinstance(chosen.columns, list) else ""
            message = f"{key}: {name!r} is {what}, which cannot be a predictor"
            yield protocol.problem(f"{key}.columns.{at}", message, f"{leave}, or {other}")
        seen.update(names)


def _steps(protocol: Protocol, typed: Typed, predictors: set[str]) -> Iterator[Problem]:
    numeric = tuple(f"{k}." for k, s in all_steps(protocol.spec) if s.kind in ("cap", "spline"))
    for key, name, _ in step_columns(protocol.spec):
        if name not in typed.types:
            continue
        if name not in predictors:
            message = f"{key}: {name!r} is in no predictor set"
            yield protocol.problem(key, message, "add it to a set, or take it out of the step")
        elif key.startswith(numeric) and typed.types[name] not in (*NUMBERS, "ordinal"):
            message = f"{key}: the step needs numbers, and {name!r} is {typed.types[name]}"
            yield protocol.problem(key, message, "take it out of the step")
