"""Tells classes that a definition cuts from natural groups, which merely lie apart."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from foldproof.probes.scans.columns import Column

FEW_LEVELS = 12
# In standard deviations: few honest predictors part two classes so far.
APART = 2.0


def is_cut(index: np.ndarray, classes: np.ndarray) -> bool:
    """A definition cuts through the thick of the rows; natural groups thin out between them."""
    gaps = np.diff(np.unique(index))
    if len(gaps) < FEW_LEVELS:
        return True
    step = np.quantile(gaps, 0.1)
    verdicts = []
    for below, above in _neighbouring(index, classes):
        spreads = np.array([below.std(), above.std()])
        edge = (below[-2] + above[1]) / 2
        reach = np.array([edge - below.mean(), above.mean() - edge])
        # Half a bell lies 1.3 of its standard deviations from the cut, and an even spread 1.7.
        thick = (reach <= 1.9 * spreads).any()
        # The rows next to the cut stand as close together as those inside one of the classes.
        few = max(2, min(len(below), len(above)) // 8)
        across = above[few - 1] - below[-few]
        within = max(np.median(g[2 * few - 1 :] - g[: 1 - 2 * few]) for g in (below, above))
        verdicts.append(thick and across <= 2 * within + step)
    return 2 * sum(verdicts) > len(verdicts)


def is_copy(values: np.ndarray, classes: np.ndarray) -> bool:
    """One column in which the classes lie further apart than any measurement puts them."""
    return all(
        above.mean() - below.mean() >= 8 * max(below.std(), above.std())
        or 0 in (np.ptp(below), np.ptp(above))
        or min(len(below), len(above)) >= 200
        for below, above in _neighbouring(values, classes)
    )


def one_of_several(column: Column, columns: list[Column], classes: np.ndarray) -> bool:
    """Whether the classes lie apart in this column and in others too, as clusters do.

    A blurred copy of the outcome stands alone, or keeps the outcome's zero.
    """
    known = ~np.isnan(column.values)
    if column.labels or is_cut(column.values[known], classes[known]):
        return False
    for group in _groups(column.values, classes):
        if not np.ptp(group) or abs(group.mean()) <= 4 * group.std() / np.sqrt(len(group)):
            return False
    return any(
        above.mean() - below.mean() >= APART * max(below.std(), above.std())
        for other in columns
        if other is not column and not other.labels and len(other.levels) > FEW_LEVELS
        for below, above in _neighbouring(other.values, classes)
    )


def touch(columns: list[Column], classes: np.ndarray) -> bool:
    """Whether as many rows have their nearest neighbour in another class as along a cut."""
    from scipy.spatial import KDTree

    points, first = np.unique(
        np.column_stack([c.values for c in columns]), axis=0, return_index=True
    )
    points = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[0]
    nearest = KDTree(points).query(points, [2])[1][:, 0]
    across = np.count_nonzero(classes[first] != classes[first][nearest])
    fine = max(sum(len(column.levels) > FEW_LEVELS for column in columns), 1)
    return bool(across >= np.sort(np.bincount(classes[first]))[-2] ** (1 - 1 / fine) // 4)


def _groups(values: np.ndarray, classes: np.ndarray) -> list[np.ndarray]:
    groups = (np.sort(values[(classes == k) & ~np.isnan(values)]) for k in np.unique(classes))
    return sorted((group for group in groups if len(group) >= 5), key=np.median)


def _neighbouring(index: np.ndarray, classes: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    return pairwise(_groups(index, classes))
