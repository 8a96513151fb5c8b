"""From a spec and its data to the rows of a study."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from foldproof.data import derived, roles, selection, sources
from foldproof.data.binding import Typed, headers, renamed, type_columns
from foldproof.data.checks import absent_columns, unfit_columns
from foldproof.data.cohort import Cohort
from foldproof.data.columns import CATEGORIES, drop_missing_words
from foldproof.data.fingerprint import fingerprint
from foldproof.data.labels import factorize, label_key, spread
from foldproof.data.reading import read_table
from foldproof.data.sources import Source
from foldproof.data.table import Table, listed
from foldproof.data.times import Clock
from foldproof.errors import InputError, Problem, suggest
from foldproof.spec.data import Column, ColumnType
from foldproof.spec.study import Protocol

T = TypeVar("T")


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
    cohort = _select(protocol, parts, typed.types, sets)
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


def _stacked(parts: list[Table]) -> pd.DataFrame:
    if len(parts) == 1:
        return parts[0].frame
    columns = {}
    for name, own in parts[0].frame.items():
        pieces = [part.frame.get(name, own[:0].reindex(part.frame.index)) for part in parts]
        if isinstance(own.dtype, pd.CategoricalDtype):
            columns[name] = pd.Series(pd.api.types.union_categoricals(pieces))
        else:
            columns[name] = pd.concat(pieces, ignore_index=True)
    return pd.DataFrame(columns, copy=False)


def _select(
    protocol: Protocol,
    parts: dict[str, Table],
    types: dict[str, ColumnType],
    sets: dict[str, tuple[str, ...]],
) -> Cohort:
    """`parts` holds the main table under "", then each external sample's."""
    spec, main = protocol.spec, parts[""]
    table = _stacked(list(parts.values()))
    origin = np.repeat(np.arange(len(parts)), [len(part.frame) for part in parts.values()])
    problems: list[Problem] = []

    def attempt(work: Callable[[], T]) -> T | None:
        try:
            return work()
        except InputError as error:
            problems.extend(error.problems)
            return None

    predictors = {name for names in sets.values() for name in names}
    tests = [
        (criterion.reason, passed)
        for i, criterion in enumerate(spec.eligibility)
        if (passed := attempt(partial(selection.meets, protocol, i, table, predictors))) is not None
    ]
    outcome = attempt(lambda: selection.outcome_values(protocol, table))
    synthetic = attempt(lambda: selection.synthetic_rows(protocol, table, len(main.frame)))
    time = spec.data.time
    clock = attempt(lambda: Clock(protocol, table[time], types[time])) if time else None
    aside = {name: origin == i for i, name in enumerate(parts) if name}
    for name, split in spec.splits.items():
        if split.kind == "later" and clock:
            later = attempt(partial(clock.later, f"splits.{name}", split))
            aside[name] = (origin == 0) & (False if later is None else later)
    if problems or outcome is None:
        raise InputError(*problems)

    # These steps show in the flow only where they exclude someone.
    further = [("No outcome", ~np.isnan(outcome))]
    if synthetic is not None and spec.data.synthetic and spec.data.synthetic.exclude:
        further.append(("Generated rows", ~synthetic))
    if clock and any(split.kind == "later" for split in spec.splits.values()):
        further.append(
            (f"No {time}, so neither earlier nor later", ~np.isnan(clock.times) | (origin > 0))
        )
    kept, flow = selection.participant_flow(tests + further)
    flow = flow[(flow.index <= len(tests)) | (flow["excluded"] > 0)].reset_index(drop=True)
    if spec.outcome.kind != "continuous":
        stray = outcome == selection.UNDECLARED
        for i, part in enumerate(parts.values()):
            if (rows := (stray & kept)[origin == i]).any():
                problems.append(_undeclared_class(protocol, part, rows))
        outcome[stray] = np.nan
    cohort = Cohort(
        table=table,
        types=types,
        outcome=outcome,
        eligible=np.flatnonzero(kept),
        flow=flow,
        predictors=sets,
        file=main.file,
        fingerprint="",
        reading=". ".join((f"{n}: " if n else "") + p.description for n, p in parts.items()),
        lines=np.concatenate([part.lines for part in parts.values()]),
        groups=_groups(table[spec.data.group]) if spec.data.group else None,
        times=clock.times if clock else None,
        synthetic=synthetic,
        set_aside={name: np.flatnonzero(rows & kept) for name, rows in aside.items()},
    )
    if problems := problems or _too_few(protocol, cohort):
        raise InputError(*problems)
    return cohort


def _groups(values: pd.Series) -> np.ndarray:
    if values.dtype != "str":
        return pd.factorize(values)[0]
    codes, labels = factorize(values)
    order: dict[str, int] = {}
    return spread(codes, (order.setdefault(label_key(x), len(order)) for x in labels), -1)


def _undeclared_class(protocol: Protocol, table: Table, rows: np.ndarray) -> Problem:
    outcome = protocol.spec.outcome
    labels = factorize(table.frame[outcome.column][rows])[1]
    # Many different values are not classes, and may be participants' own.
    what = listed(map(repr, labels)) if len(labels) <= 10 else f"{len(labels):,} values"
    return table.problem(
        rows,
        f"the outcome {outcome.column!r} holds {what}, not among its classes",
        f"`outcome.classes` lists {listed(outcome.classes, 10)}: correct either,"
        f" or list the value in `data.columns.{outcome.column}.missing`",
    )


def _too_few(protocol: Protocol, cohort: Cohort) -> list[Problem]:
    if not len(cohort.eligible):
        reason = cohort.flow["reason"][cohort.flow["remaining"].idxmin()]
        message = f"no row is left after the exclusion {reason!r}"
        return [protocol.problem("eligibility", message, "check the criteria and the outcome")]
    problems = [
        protocol.problem(f"splits.{name}", f"splits.{name} has no eligible row", "check its rows")
        for name, rows in cohort.set_aside.items()
        if not len(rows)
    ]
    outcomes = cohort.outcome[cohort.development]
    if not len(outcomes):
        message = "every eligible row is in a later sample"
        problems.append(protocol.problem("splits", message, "leave earlier rows to train on"))
    elif outcomes.min() == outcomes.max():
        message = "every development row has the same outcome"
        problems.append(protocol.problem("outcome", message, "check the column and the criteria"))
    return problems
