"""Changes that show. Each keeps a column's type, its vocabulary and where it is missing.

A function here returns a whole changed column. A replay then takes any of its cells, so that a
cell's new value does not depend on which others were taken, and a failure can be shrunk.
"""

from typing import Any, Literal

import numpy as np
import pandas as pd

How = Literal["high", "low", "scatter", "blank", "planted"]

# A column with no more values than this is taken for codes, and is given no new value.
MOST_LEVELS = 20
TAIL = 0.1


def changed(
    column: pd.Series, rows: np.ndarray, how: How, seed: int, *, beyond: bool = True
) -> pd.Series:
    """The column with the cells at these positions changed.

    Shuffling rows moves no mean or quantile, so `high` and `low` push them into one tail, with
    one just past each extreme unless `beyond` is off. `scatter` gives each another observed
    value. `blank` empties cells, and only in a column that has empty ones already.
    """
    codes, values = _ranked(column)
    known = codes >= 0
    rows = rows[known[rows]]
    if len(values) < 2 or not len(rows):
        return column
    if how == "blank":
        return column if known.all() else _taken(column, rows, np.flatnonzero(~known)[:1])
    random = np.random.default_rng(seed)
    if how == "scatter":
        wanted = (codes[rows] + random.integers(1, len(values), len(rows))) % len(values)
    else:
        depth = random.integers(0, max(1, int(len(values) * TAIL)), len(rows))
        wanted = len(values) - 1 - depth if how == "high" else depth
    if len(values) <= MOST_LEVELS or not _is_ordered(column):
        return _recoded(column, codes, rows, wanted)
    result = _taken(column, rows, _first_rows(codes)[wanted])
    if beyond and _is_number(column):
        extremes = _past_extremes(np.asarray(values, dtype=float), column.dtype)
        for row, value in zip(rows, extremes if how == "high" else extremes[::-1], strict=False):
            result.array[row] = value
    return result


def planted(outcome: pd.Series, rows: np.ndarray, signal: pd.Series) -> pd.Series:
    """The outcomes of these rows dealt out again in a predictor's order.

    A selection often survives random changes. It seldom survives a rejected column turning good.
    """
    rows = rows[outcome.notna().to_numpy()[rows]]
    by_outcome = rows[np.argsort(_ranked(outcome)[0][rows], kind="stable")]
    by_signal = rows[np.argsort(_ranked(signal)[0][rows], kind="stable")]
    return _taken(outcome, by_signal, by_outcome)


def with_cells(column: pd.Series, source: pd.Series, rows: np.ndarray) -> pd.Series:
    """The column with the cells at these positions taken from its changed copy."""
    result = column.copy()
    result.iloc[rows] = source.array[rows]
    return result


def differing(before: pd.Series, after: pd.Series) -> np.ndarray:
    """The positions at which two copies of a column differ."""
    if before.dtype == after.dtype == float:
        first, second = before.to_numpy(), after.to_numpy()
        return np.flatnonzero((first != second) & ~(np.isnan(first) & np.isnan(second)))
    codes, _ = pd.factorize(pd.concat([before, after], ignore_index=True))
    return np.flatnonzero(codes[: len(before)] != codes[len(before) :])


def is_identifier(column: pd.Series) -> bool:
    """Whole numbers or single words that never repeat. Rows may be looked up by them."""
    if column.dtype.kind in "fMm" or not column.is_unique:
        return False
    return column.dtype.kind in "iu" or not column.astype(str).str.contains(" ").any()


def _is_number(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def _is_ordered(column: pd.Series) -> bool:
    return column.dtype.kind in "iufMm"


def _ranked(column: pd.Series) -> tuple[np.ndarray, Any]:
    try:
        return pd.factorize(column.to_numpy() if column.dtype == float else column, sort=True)
    except TypeError:  # Values of mixed types have no order.
        return pd.factorize(column)


def _first_rows(codes: np.ndarray) -> np.ndarray:
    levels, first = np.unique(codes, return_index=True)
    return first[levels >= 0]


def _taken(column: pd.Series, rows: np.ndarray, donors: np.ndarray) -> pd.Series:
    positions = np.arange(len(column))
    positions[rows] = donors
    return pd.Series(column.array.take(positions), column.index, column.dtype, column.name, False)


def _recoded(
    column: pd.Series, codes: np.ndarray, rows: np.ndarray, wanted: np.ndarray
) -> pd.Series:
    # A vocabulary learned before the split is no leak, so each level first appears where it did.
    first = _first_rows(codes)
    free = (rows != first[codes[rows]]) & (rows > first[wanted])
    if len(first) > len(column) / 2:  # Free text has no vocabulary of whole cells.
        free[:] = True
    return _taken(column, rows[free], first[wanted[free]])


def _past_extremes(ordered: np.ndarray, dtype: Any) -> list[np.generic]:
    """Just above the largest value and just below the least, never across zero or one."""
    least, most = ordered[0], ordered[-1]
    whole = bool((ordered % 1 == 0).all())
    step = 1.0 if whole else (most - least) / 20
    above = most if most <= 0 < most + step or most <= 1 < most + step else most + step
    below = least if least - step <= 0 <= least else least - step
    number = np.dtype(getattr(dtype, "numpy_dtype", dtype))
    if number.kind in "iu":
        limits = np.iinfo(number)
        above, below = min(above, limits.max), max(below, limits.min)
    return [number.type(above), number.type(below)]
