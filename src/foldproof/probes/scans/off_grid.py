"""Rows whose values fall between the steps in which the other rows were recorded.

Weka's SMOTE draws a gap for each attribute, so its rows lie on no line. They leave every grid at
once, at values that follow no other grid, and never leave the range of their class's real rows.
Imputed, converted and unrounded values each lack one of these marks.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from foldproof.probes.scans.columns import Column, Scanned
from foldproof.probes.scans.precision import FULL, decimals

FEWEST_ROWS = 10
# In a personal column two people seldom tie, so an interpolated value seldom lands on the grid.
RARE_TIES = 0.1
MOSTLY = 0.7
# Interpolation keeps about 0.8 of a spread; a mean of five neighbours keeps about half.
# The second bar holds where some column could have served an imputer.
LEAST_SPREAD = (0.6, 0.7)

# For each class, its real rows and its suspects.
Sides = list[tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Grid:
    column: Column
    off: np.ndarray
    ties: float


def off_grid_rows(data: Scanned, interpolated: np.ndarray) -> np.ndarray:
    """Where most in each class are known to be interpolated, the rest need no further proof."""
    none = np.zeros(len(data.rows), dtype=bool)
    grids, rounded, unrounded = _survey(data)
    if len(grids) < 2:
        return none
    suspects = np.any([grid.off for grid in grids], axis=0)
    shares = [suspects[rows].mean() for rows in data.classes]
    slight = min(0.05, max(shares) / 8)
    spared = [rows for rows, share in zip(data.classes, shares, strict=True) if share <= slight]
    for rows in spared:
        suspects[rows] = False
    if all(suspects[rows].sum() <= 2 * interpolated[rows].sum() for rows in data.classes):
        return suspects
    # An imputer needs something to go on: a personal column that stays as it was recorded.
    # Only oversampling also leaves a class alone.
    selective = any(len(rows) >= 2 * FEWEST_ROWS for rows in spared)
    if (rounded and not selective) or rounded + unrounded * (not selective) > len(grids) / 3:
        return none
    sides = [(rows[~suspects[rows]], rows[suspects[rows]]) for rows in data.classes]
    if not (_together(grids, suspects) and _inside(grids, sides)):
        return none
    return suspects if _spread_kept(grids, sides) >= LEAST_SPREAD[rounded > 0] else none


def _survey(data: Scanned) -> tuple[list[Grid], int, int]:
    """The grids that some rows leave; and how many other personal columns are rounded, and not."""
    grids, rounded, unrounded = [], 0, 0
    for column in data.columns:
        few = column.take(data.glance)
        if column.labels or len(few.levels) < FEWEST_ROWS or few.is_id:
            continue
        values = few.values[~np.isnan(few.values)]
        if grid := _grid(column, values) or _scaled_grid(column, values):
            grids.append(grid)
        elif few.ties < RARE_TIES:
            coarse = bool(np.median(decimals(values)) <= 3) or len(few.levels) < len(values) / 2
            rounded, unrounded = rounded + coarse, unrounded + (not coarse)
    agreeing = _agreeing(grids)
    return agreeing, rounded, unrounded + len(grids) - len(agreeing)


def _grid(column: Column, values: np.ndarray) -> Grid | None:
    """The column's grid, if many values need few decimals and many others need far more."""
    needed = decimals(values)
    counts = np.bincount(needed, minlength=FULL + 1)
    # Distinct values, because a generated value may be handed down to many rows.
    distinct = np.bincount(needed[np.unique(values, return_index=True)[1]], minlength=FULL + 1)
    places = None
    for candidate in range(FULL - 1):
        # Each further decimal is ten times as common among values that follow no grid.
        finer = counts[candidate + 2 :]
        chance = max(counts[candidate + 1] / 5, finer.sum() / 50)
        if counts[candidate] >= 3 + 2 * chance and distinct[candidate + 2 :].sum() >= FEWEST_ROWS:
            places = candidate
    if places is None:
        return None
    # A real value may have a decimal or two more than most; a generated one has nearly all.
    least = max(places + 2, int(np.median(needed[needed > places])) - 2)
    off = values[needed >= least]
    if counts[places + 1] > len(off) / 4 or not _scattered(off, 10.0**-places, int(needed.max())):
        return None
    present = ~np.isnan(column.values)
    mask = np.zeros(len(present), dtype=bool)
    mask[present] = decimals(column.values[present]) >= least
    return Grid(column, mask, Column("", values[needed <= places]).ties)


def _scaled_grid(column: Column, values: np.ndarray) -> Grid | None:
    """The grid of a column that was scaled afterwards, from gaps between its commonest values."""
    levels, counts = np.unique(values, return_counts=True)
    common = np.sort(levels[np.argsort(-counts, kind="stable")[: min(12, (counts > 2).sum())]])
    gaps = np.diff(common)
    gaps = gaps[gaps > np.ptp(levels) / 2_000]
    if not len(gaps) or decimals(common).max() < 5:
        return None

    def off_grid(values: np.ndarray, step: float) -> np.ndarray:
        tenths = 10 * (values - levels[counts.argmax()]) / step
        return np.abs(tenths - np.rint(tenths)) > 0.01

    step = min(gaps, key=lambda step: (off_grid(values, step).sum(), -step))
    off = off_grid(values, step)
    if off.mean() > 0.95 or not _scattered(values[off], step, int(decimals(levels).max())):
        return None
    return Grid(column, off_grid(column.values, step), Column("", values[~off]).ties)


def _agreeing(grids: list[Grid]) -> list[Grid]:
    """Less any column in which real rows are off the grid too, which the others then deny."""
    grids = list(grids)
    while len(grids) > 2:
        votes = np.sum([grid.off for grid in grids], axis=0)
        alone = [(votes[grid.off] == 1).mean() for grid in grids]
        if max(alone) <= 0.02 + 2 * np.median(alone):
            break
        grids.pop(int(np.argmax(alone)))
    return grids


def _scattered(values: np.ndarray, step: float, places: int) -> bool:
    """Not a few means, nor the steps of another unit or of an average of neighbours."""
    levels = np.unique(values.round(FULL - 1))
    if len(levels) < max(FEWEST_ROWS, len(values) / 3):
        return False
    blur = max(10.0**-places, 1e-7 * np.abs(levels).max())
    gaps = np.sort(np.diff(levels))
    gaps = gaps[gaps > 2 * blur][:30]
    if len(gaps) < 5 or gaps[0] < max(20 * blur, step / 500):
        return True
    steps = gaps / gaps[0]
    return bool((np.abs(steps - np.rint(steps)) < 0.06).mean() < 0.8)


def _together(grids: list[Grid], suspects: np.ndarray) -> bool:
    """Rows leave the grids all at once, where imputation fills a cell here and there."""
    off = np.array([grid.off[suspects] for grid in grids])
    personal = np.array([grid.ties < RARE_TIES for grid in grids])
    if personal.sum() >= 2:
        return bool(np.median(off[personal].mean(axis=1)) >= MOSTLY)
    return bool((off.sum(axis=0) >= 2).mean() >= MOSTLY) and len(grids) >= 3


def _inside(grids: list[Grid], sides: Sides) -> bool:
    """Real rows that were merely not rounded would pass the others' extremes now and then."""
    outside, expected = 0, 0.0
    for real, made in sides:
        for grid in grids:
            known, new = grid.column.take(real), grid.column.values[made[grid.off[made]]]
            if len(known.levels) and len(new):
                low, high = known.levels[[0, -1]]
                outside += int((new < low).any()) + int((new > high).any())
                expected += 2 * len(new) / (len(new) + len(real))
    return outside <= expected / 4 and expected >= 1


def _spread_kept(grids: list[Grid], sides: Sides) -> float:
    """Imputed values huddle near their mean, or follow from each other."""
    sides = [(real[:2_000], made[:2_000]) for real, made in sides if min(len(real), len(made)) > 2]
    if not sides:
        return 0.0
    width = min(sum(len(side[k]) - 1 for side in sides) for k in (0, 1)) // 3
    columns = [grid.column for grid in sorted(grids, key=lambda g: g.ties)[: max(width, 1)]]
    real, made = (_free_spreads(columns, [side[k] for side in sides]) for k in (0, 1))
    return float(np.median(made / np.maximum(real, 1e-300)))


def _free_spreads(columns: list[Column], classes: list[np.ndarray]) -> np.ndarray:
    """Each column's spread within classes, once the earlier columns are known."""
    blocks = [pd.DataFrame([column.values[rows] for column in columns]).T for rows in classes]
    centred = np.nan_to_num(np.vstack([block - block.mean() for block in blocks]))
    left = np.abs(np.diag(np.linalg.qr(centred, mode="r")))
    return left / np.sqrt(len(centred) - len(classes) - np.arange(len(columns)))
