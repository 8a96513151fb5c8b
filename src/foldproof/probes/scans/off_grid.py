"""Rows whose values fall between the steps in which the other rows were recorded.

Weka's SMOTE draws a gap for each attribute, so its rows lie on no line. They leave every grid at
once, at values that follow no other grid, and never leave the range of their class's real rows.
Imputed, converted and unrounded values each lack one of these marks.
"""

from dataclasses import dataclass

import numpy as np

from foldproof.probes.scans.columns import Column, Scanned
from foldproof.probes.scans.precision import FULL, decimals

FEWEST_ROWS = 10
GLANCE = 5_000
# In a personal column two people seldom tie, so an interpolated value seldom lands on the grid.
RARE_TIES = 0.1
MOSTLY = 0.7


@dataclass(frozen=True)
class Grid:
    column: Column
    off: np.ndarray
    ties: float


def off_grid_rows(data: Scanned) -> np.ndarray:
    none = np.zeros(len(data.rows), dtype=bool)
    classes = data.by_class()
    glance = np.concatenate([rows[: GLANCE // len(classes)] for rows in classes])
    grids, rounded, unrounded = [], 0, 0
    for column in data.columns:
        few = column.take(glance)
        if column.labels or len(few.levels) < FEWEST_ROWS or few.is_id:
            continue
        values = few.values[~np.isnan(few.values)]
        if grid := _grid(column, values):
            grids.append(grid)
        elif _ties(values) < RARE_TIES:
            repeats = len(few.levels) < 0.8 * len(values)
            rounded, unrounded = rounded + repeats, unrounded + (not repeats)
    if len(grids) < 2:
        return none
    suspects = np.any([grid.off for grid in grids], axis=0)
    if not _together(grids, suspects) or not _inside(grids, suspects, classes):
        return none
    # An imputer needs something to go on: a personal column that stays as it was recorded.
    # Only oversampling also leaves one class alone.
    shares = [suspects[rows].mean() for rows in classes if len(rows) >= 2 * FEWEST_ROWS]
    selective = len(shares) > 1 and min(shares) <= min(0.03, max(shares) / 10)
    plausible = rounded <= len(grids) / 3 if selective else rounded + unrounded == 0
    return suspects if plausible else none


def _ties(values: np.ndarray) -> float:
    counts = np.unique(values, return_counts=True)[1]
    return float((counts * (counts - 1)).sum() / max(len(values) * (len(values) - 1), 1))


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
    if counts[places + 1] > len(off) / 4 or not _scattered(off, int(needed.max())):
        return None
    present = ~np.isnan(column.values)
    mask = np.zeros(len(present), dtype=bool)
    mask[present] = decimals(column.values[present]) >= least
    return Grid(column, mask, _ties(values[needed <= places]))


def _scattered(values: np.ndarray, places: int) -> bool:
    """Not a few means, nor the steps of another unit or of an average of neighbours."""
    levels = np.unique(values.round(FULL - 1))
    if len(levels) < max(FEWEST_ROWS, len(values) / 3):
        return False
    blur = max(10.0**-places, 1e-7 * np.abs(levels).max())
    gaps = np.sort(np.diff(levels))
    gaps = gaps[gaps > 2 * blur][:30]
    if len(gaps) < 5 or gaps[0] < 20 * blur:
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


def _inside(grids: list[Grid], suspects: np.ndarray, classes: list[np.ndarray]) -> bool:
    """Real rows that were merely not rounded would pass the others' extremes now and then."""
    outside, expected = 0, 0.0
    for rows in classes:
        real, made = rows[~suspects[rows]], rows[suspects[rows]]
        for grid in grids:
            known, new = grid.column.take(real), grid.column.values[made[grid.off[made]]]
            if len(known.levels) and len(new):
                low, high = known.levels[[0, -1]]
                outside += int((new < low).any()) + int((new > high).any())
                expected += 2 * len(new) / (len(new) + len(real))
    return outside <= expected / 4 and expected >= 1
