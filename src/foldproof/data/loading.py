"""From a spec and its data to the rows of a study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from foldproof.data import derived, roles, sources
from foldproof.data.assembly import assemble
from foldproof.data.binding import Typed, headers, renamed, type_columns
from foldproof.data.checks import absent_columns, unfit_columns
from foldproof.data.cohort import Cohort
from foldproof.data.columns import CATEGORIES, drop_missing_words
from foldproof.data.fingerprint import fingerprint
from foldproof.data.reading import read_table
from foldproof.data.sources import Source
from foldproof.data.table import Table
from foldproof.errors import InputError, Problem, suggest
from foldproof.spec.data import Column, ColumnType
from foldproof.spec.study import Protocol


def load_cohort(
    protocol: Protocol, file: Source | Table | None = None, *, simulate: bool = False
) -> Cohort:
    """Raises InputError with every problem that the spec and the data have together."""
    spec = protocol.spec
    if simulate and file is not None:
        raise InputError(Problem("--simulate reads no data file", "give --data or --simulate"))
    lineage = derived.lineage(protocol)
    table = sources.simulated_table(protocol) if simulate else sources.main_table(protocol, file)
    declared = roles.declared_columns(spec)
    if simulate:
        update: dict[str, object] = {"name_in_file": None, "missing": []}
        declared = {name: column.model_copy(update=update) for name, column in declared.items()}
    named = list(roles.mentions(spec))
    found = _find(table, (m.column for m in named if m.column not in lineage), declared)
    values = fingerprint(table.frame)
    table = renamed(table, found)
    known = dict.fromkeys([*table.frame, *lineage])
    sets = roles.predictor_sets(spec, known, lineage)
    predictors = {name for names in sets.values() for name in names}
    used = predictors.union(mention.column for mention in named if mention.used)
    typed = type_columns(protocol, table, declared, used, lineage)
    problems = [*absent_columns(protocol, table, known), *typed.problems]
    problems += unfit_columns(protocol, typed, sets)
    for name in (name for name in lineage if name in table.frame and not simulate):
        message = f"data.derived.{name}: the file already has a column of that name"
        problems.append(protocol.problem(f"data.derived.{name}", message, "choose another name"))
    if problems:
        raise InputError(*problems)

    parts = {"": replace(table, frame=pd.DataFrame(typed.columns, copy=False))}
    needed = {*predictors, spec.outcome.column, *(c.column for c in spec.eligibility if c.column)}
    for draw, (name, split) in enumerate(spec.splits.items(), 1):
        if split.kind == "external":
            if simulate:
                other = sources.simulated_table(protocol, draw)
            else:
                other = sources.external_table(protocol, name, split.file)
            like = {c: _like(typed, c, declared.get(c)) for c in typed.columns if c in used}
            parts[name] = _conform(protocol, other, like, needed)
    cohort = assemble(protocol, parts, typed.types, sets)
    return replace(cohort, fingerprint=values, lineage=lineage, simulated=simulate)


def load_new_rows(
    protocol: Protocol,
    file: Source,
    columns: Iterable[str],
    types: Mapping[str, ColumnType],
    levels: Mapping[str, Sequence[str]],
) -> Table:
    """`columns`, typed as in the study, with the id if there is one. New levels come last."""
    data, columns = protocol.spec.data, list(columns)
    like = dict(data.columns)
    for name in columns:
        update = {"type": types[name], "levels": list(levels.get(name, ())) or None}
        like[name] = like.get(name, Column(type="text")).model_copy(update=update)
    if data.id:
        like.setdefault(data.id, Column(type="text"))
    needed = _with_sources(protocol, columns)
    like = {name: column for name, column in like.items() if name in needed or name == data.id}
    return _conform(protocol, read_table(file, data.read), like, columns)


def _find(table: Table, names: Iterable[str], declared: dict[str, Column]) -> dict[str, str]:
    found = headers(table, names, declared)
    for name, header in found.items():
        if name in declared and (levels := declared[name].levels):
            drop_missing_words(table, header, levels)
    return found


def _with_sources(protocol: Protocol, names: Iterable[str]) -> list[str]:
    lineage = derived.lineage(protocol)
    return list(dict.fromkeys(x for name in names for x in (name, *lineage.get(name, ()))))


def _like(typed: Typed, name: str, declared: Column | None) -> Column:
    kind = typed.types[name]
    levels = typed.columns[name].cat.categories.tolist() if kind in CATEGORIES else None
    return (declared or Column(type=kind)).model_copy(update={"levels": levels})


def _conform(
    protocol: Protocol, table: Table, like: dict[str, Column], needed: Iterable[str]
) -> Table:
    """Another table's columns, typed as the study's are. Only the `needed` must be there."""
    lineage = derived.lineage(protocol)
    needed = _with_sources(protocol, needed)
    wanted = dict.fromkeys([*like, *needed])
    found = _find(table, (name for name in wanted if name not in lineage), like)
    spare = [header for header in table.frame if header not in found.values()]
    table = renamed(table, found)
    drawn = [n for n in lineage if n in table.frame and table.file == sources.SIMULATED]
    table.frame = table.frame[[*found, *drawn]]
    typed = type_columns(protocol, table, like, wanted, (n for n in lineage if n in wanted))
    absent = [
        Problem(f"there is no column called {name!r}", _remedy(name, spare), table.file, 1)
        for name in needed
        if name not in found and name not in lineage
    ]
    if absent or typed.problems:
        raise InputError(*absent, *typed.problems)
    return replace(table, frame=pd.DataFrame(typed.columns, copy=False))


def _remedy(name: str, spare: list[str]) -> str:
    near = suggest(name, spare)
    return near if near.endswith("?") else "add it, with empty cells if it was not measured"
