"""Puts typed tables together as a cohort: its outcomes, eligible rows and samples."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from foldproof.data import selection
from foldproof.data.cohort import Cohort
from foldproof.data.labels import factorize, label_key, spread
from foldproof.data.table import Table
from foldproof.data.times import Clock
from foldproof.errors import InputError, Problem
from foldproof.spec.data import ColumnType
from foldproof.spec.study import Protocol
from foldproof.text import listed

T = TypeVar("T")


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


def assemble(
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
