"""Applies a replay's change to a source table, in place, keeping each column's type."""

from __future__ import annotations

import math
from typing import Any

from .calls import Run
from .values import is_a, is_pandas, kind, matrix, np

# A numeric column with no more distinct values than this is taken for a set of codes.
MOST_CODES = 12
# A key or a text with more levels than this names people, not categories.
MOST_LEVELS = 120
# Text that a script will go on to treat as missing.
GAPS = ("", " ", "?", ".", "-", "NA", "N/A")


def column_of(table: Any, position: int) -> Any:
    if kind(table) == "frame":
        return table.iloc[:, position]
    if kind(table) == "series" or is_a(table, "ndarray") and table.ndim == 1:
        return table
    return table[:, position] if is_a(table, "ndarray") and table.ndim == 2 else None


def edit(run: Run, table: Any, names: list[str], first: int) -> None:
    assert run.replay
    plan, size = run.replay, table.shape[0]
    rows, donors = run.side("edited") - first, run.side("donors") - first
    inside = (rows >= 0) & (rows < size)
    if plan["edit"] == "swap":
        inside &= (donors >= 0) & (donors < size)
        donors = donors[inside]
    rows, wanted = rows[inside], set(plan["columns"])
    for position, name in enumerate(names):
        column = column_of(table, position) if name in wanted and len(rows) else None
        if column is None:
            continue
        cells = column.array if is_pandas(column) else column
        if plan["edit"] == "swap":
            changed, values = rows, cells[donors]
        else:
            gentle, key = plan["edit"] == "nudge", name in plan["keys"]
            changed, values = _pushed(column, cells, rows, gentle, key, position)
        if not len(changed):
            continue
        if kind(table) == "frame":
            table.iloc[changed, position] = values
        elif kind(table) == "series":
            table.iloc[changed] = values
        else:
            column[changed] = values
        run.journal.emit("edited", column=name, rows=len(changed))


def _pushed(
    column: Any, cells: Any, rows: Any, gentle: bool, key: bool, seed: int
) -> tuple[Any, Any]:
    """New values for some of the rows. Gaps stay gaps, and ids and dates as they are."""
    numbers, sort = matrix(column)[:, 0], getattr(column.dtype, "kind", "O")
    rows, known = rows[np.isfinite(numbers[rows])], np.sort(numbers[np.isfinite(numbers)])
    levels, counts = np.unique(known, return_counts=True)
    if sort not in "fiub":
        rows = rows[[cell not in GAPS for cell in cells[rows]]]
    if len(rows) == 0 or len(levels) < 2 or sort in "Mm":
        return rows[:0], None
    if sort not in "fiub" and len(levels) > MOST_LEVELS:
        # Names, dates and free text stay. Numbers that were read as text move like numbers.
        rows = rows[[is_number(cell) and not key for cell in cells[rows]]]
        return rows, [max(cells[rows], key=float, default=None)] * len(rows)
    whole = bool((known == np.round(known)).all())
    if key and whole and len(levels) > MOST_LEVELS:
        return rows[:0], None
    if sort not in "fiu" or len(levels) <= MOST_CODES:
        return _recoded(cells, numbers, rows, levels, counts)
    if key and len(levels) <= MOST_LEVELS:
        rows = _leaving_every_level(numbers, rows, levels, counts)
    # A common zero or negative code often stands for a gap.
    if counts[0] > 3 * np.median(counts) and levels[0] <= 0:
        rows, known = rows[numbers[rows] != levels[0]], known[known != levels[0]]
    # Into one tail, which differs between columns, and with a few values just past each extreme.
    size = max(len(known) // (2 if gentle else 10), 2)
    tail = known[-size:] if seed % 3 else known[:size]
    values = np.random.default_rng(seed).choice(tail, len(rows))
    if not (gentle or key):
        step = (levels[-1] - levels[0]) / 20
        step = np.ceil(step) if whole else step
        low = known[0] - step if known[0] < 0 or known[0] > step else known[0]
        # Runs of rows, so that the extremes of patients' means move too.
        run = max(len(rows) // 20, 1)
        values[-run:], values[:run] = low, levels[-1] + step
    dtype = getattr(column.dtype, "numpy_dtype", column.dtype)
    if dtype.kind in "iu":
        values = np.clip(values, np.iinfo(dtype).min, np.iinfo(dtype).max)
    return rows, values.astype(dtype)


def is_number(cell: Any) -> bool:
    try:
        return math.isfinite(float(cell))
    except (TypeError, ValueError):
        return False


def _recoded(cells: Any, numbers: Any, rows: Any, levels: Any, counts: Any) -> tuple[Any, Any]:
    """Give the rows one of their own levels: the runner-up, which may then become the mode."""
    frequency = counts[np.searchsorted(levels, numbers[rows])]
    donor = rows[np.argmax(np.where(frequency == counts.max(), 0, frequency))]
    changed = _leaving_every_level(numbers, rows, levels, counts)
    return changed, cells[np.full(len(changed), donor)]


def _leaving_every_level(numbers: Any, rows: Any, levels: Any, counts: Any) -> Any:
    present, firsts, ours = np.unique(numbers[rows], return_index=True, return_counts=True)
    return np.delete(rows, firsts[ours == counts[np.searchsorted(levels, present)]])
