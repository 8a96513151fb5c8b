"""Applies a replay's change to a source table, in place, keeping each column's type."""

from __future__ import annotations

from typing import Any

from .calls import Run
from .values import is_a, is_pandas, kind, matrix, np

# A numeric column with no more distinct values than this is taken for a set of codes.
MOST_CODES = 12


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
            gentle = plan["edit"] == "nudge" or name in plan["keys"]
            changed, values = _pushed(column, cells, rows, gentle, position)
        if not len(changed):
            continue
        if kind(table) == "frame":
            table.iloc[changed, position] = values
        elif kind(table) == "series":
            table.iloc[changed] = values
        else:
            column[changed] = values
        run.journal.emit("edited", column=name, rows=len(changed))


def _pushed(column: Any, cells: Any, rows: Any, gentle: bool, position: int) -> tuple[Any, Any]:
    """Move values into one tail, with one past each extreme. Gaps stay gaps."""
    numbers = matrix(column)[:, 0]
    rows = rows[np.isfinite(numbers[rows])]
    known = np.sort(numbers[np.isfinite(numbers)])
    levels, counts = np.unique(known, return_counts=True)
    numeric = getattr(column.dtype, "kind", "O") in "fiu"
    if len(rows) == 0 or len(levels) < 2 or getattr(column.dtype, "kind", "O") in "Mm":
        return rows[:0], None
    if not numeric and len(levels) > len(known) / 5:
        # Names, dates and free text. Numbers that were read as text are moved like numbers.
        numbers = np.array([_number(cell) for cell in cells])
        rows = rows[np.isfinite(numbers[rows])]
        if len(rows) == 0:
            return rows, None
        return rows, cells[np.full(len(rows), rows[np.argmax(numbers[rows])])]
    if gentle or not numeric or len(levels) <= MOST_CODES:
        return _recoded(cells, numbers, rows, levels, counts, numeric)
    # Zero and negative codes often stand for a gap, so the commonest lowest value stays too.
    if counts[0] > 3 * np.median(counts) and levels[0] <= 0:
        rows = rows[numbers[rows] != levels[0]]
    draws = np.random.default_rng(position)
    tail = known[-max(len(known) // 10, 2) :] if position % 3 else known[: max(len(known) // 10, 2)]
    values = draws.choice(
        tail[tail != levels[0]] if (tail != levels[0]).any() else levels[1:3], len(rows)
    )
    spread = levels[-1] - levels[0]
    whole = bool((known == np.round(known)).all())
    step = np.ceil(spread / 20) if whole else spread / 20
    low = levels[0] - step if levels[0] < 0 or levels[0] > step else levels[0]
    values[:2] = [levels[-1] + step, low][: len(values)]
    dtype = getattr(column.dtype, "numpy_dtype", column.dtype)
    if dtype.kind in "iu":
        values = np.clip(values, np.iinfo(dtype).min, np.iinfo(dtype).max)
    return rows, values.astype(dtype)


def _number(cell: Any) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return float("nan")


def _recoded(cells: Any, numbers: Any, rows: Any, levels: Any, counts: Any, numeric: bool) -> Any:
    """Give rows one level that they already have, and leave one row of every level as it was."""
    present, firsts = np.unique(numbers[rows], return_index=True)
    frequency = counts[np.searchsorted(levels, present)]
    if numeric and len(levels) > MOST_CODES:
        chosen = len(present) - 1
    else:
        # The runner-up has the best chance of becoming the mode.
        chosen = int(np.argmax(np.where(frequency == counts.max(), 0, frequency)))
    changed = np.delete(rows, firsts)
    return changed, cells[np.full(len(changed), rows[firsts[chosen]])]
