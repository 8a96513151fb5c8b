"""The outcome column of a predictions file: its kind, its classes, and which is the event."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from foldproof.data.columns import drop_missing_words, infer_type, read_column
from foldproof.data.labels import loose_key, match
from foldproof.data.table import Table, setting
from foldproof.errors import InputError, Problem
from foldproof.record.record import Target
from foldproof.spec.data import Column, OutcomeKind
from foldproof.text import listed

NUMBER = Column.model_validate({"type": "number"})
MOST_CLASSES = 100
# Whole numbers with no more values than this could be classes.
FEW_VALUES = 10
# The non-event and the event, where nobody would read them the other way round.
PLAIN_PAIRS = (("0", "1"), ("no", "yes"), ("n", "y"), ("f", "t"), ("negative", "positive"))


def categories(table: Table, name: str, levels: Sequence[str] = ()) -> pd.Series:
    return read_column(
        table, name, Column.model_validate({"type": "nominal", "levels": list(levels) or None})
    )[0]


def numbers(table: Table, name: str) -> np.ndarray:
    try:
        return read_column(table, name, NUMBER)[0].to_numpy(dtype=float)
    except InputError as error:
        raise InputError(*map(_without_a_spec, error.problems)) from None


def _without_a_spec(problem: Problem) -> Problem:
    """The reader's advice to declare a column cannot be followed here."""
    if "`type:" not in problem.remedy and "`data.columns" not in problem.remedy:
        return problem
    return replace(problem, remedy="correct it; if it means missing, list it in --missing")


def read_outcome(
    table: Table,
    name: str,
    kind: OutcomeKind | None,
    classes: Sequence[str],
    positive: str | None,
    *,
    risks_sum_to_one: bool,
) -> tuple[Target, np.ndarray]:
    """The target, and each row's class code or value; NaN where it is missing."""

    def refuse(message: str, remedy: str) -> InputError:
        return InputError(Problem(f"the outcome {name!r} {message}", remedy, table.file))

    drop_missing_words(table, name, list(classes))
    distinct = table.frame[name].dropna().unique()
    if len(distinct) < 2:
        raise refuse(f"has {'one value' if len(distinct) else 'no values'}", "check --outcome")
    settled = kind or classes or positive or risks_sum_to_one or len(distinct) == 2
    if not settled and infer_type(table, name) == "number":
        if len(distinct) <= FEW_VALUES and not np.nanmax(numbers(table, name) % 1):
            remedy = f"give --kind; if one is a code for missing, list it in {setting('missing')}"
            raise refuse(f"has {len(distinct)} whole numbers, which could be classes", remedy)
        kind = "continuous"
    if kind == "continuous":
        if classes or positive:
            raise refuse(
                "is continuous, so it has no classes", "leave out --classes and --positive"
            )
        return Target(name, kind), numbers(table, name)

    if len(set(map(loose_key, classes))) < len(classes):
        raise refuse("has a class listed twice", "list each once in --classes")
    values = categories(table, name, classes)
    levels = list(values.cat.categories)
    codes = values.cat.codes.to_numpy()
    if classes and len(levels) > len(classes):
        message = f"the outcome {name!r} has a value that is not in --classes"
        remedy = f"list every class, or list a code for missing in {setting('missing')}"
        raise InputError(table.problem(codes >= len(classes), message, remedy))
    if not 2 <= len(levels) <= MOST_CLASSES:
        raise refuse(f"has {len(levels):,} classes", f"give a column with 2 to {MOST_CLASSES}")
    kind = kind or ("binary" if len(levels) == 2 or positive else "multiclass")
    if (kind == "binary") != (len(levels) == 2) or (positive and kind != "binary"):
        remedy = f"check --kind and --positive; list any code for missing in {setting('missing')}"
        raise refuse(f"has {len(levels)} classes: {listed(levels)}", remedy)
    as_code = {label: code for code, label in table.value_labels.get(name, {}).items()}
    if kind == "ordinal" and not (classes or as_code or table.frame[name].dtype.kind == "f"):
        raise refuse("is ordinal, but its classes have no order", "list them in --classes")
    if kind == "binary":
        event = _event(levels, [as_code.get(x, x) for x in levels], positive, bool(classes))
        if event is None:
            doubt = f"not {positive!r}" if positive else "and either could be the event"
            remedy = "name the class whose risk was predicted in --positive"
            raise refuse(f"is {levels[0]!r} or {levels[1]!r}, {doubt}", remedy)
        if event == 0:
            levels, codes = levels[::-1], np.where(codes < 0, -1, 1 - codes)
    return Target(name, kind, tuple(levels)), np.where(codes < 0, np.nan, codes)


def _event(levels: list[str], codes: list[str], positive: str | None, ordered: bool) -> int | None:
    for names in (levels, codes):
        if positive:
            if (found := match([positive], names)[0]) >= 0:
                return found
        elif ordered:
            return 1
        else:
            keys = [loose_key(name) for name in names]
            for pair in PLAIN_PAIRS:
                if set(keys) == set(pair):
                    return keys.index(pair[1])
    return None
