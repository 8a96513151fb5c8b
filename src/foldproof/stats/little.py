"""Little's test that values are missing completely at random."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

# A larger table is tested on a seeded sample of its rows and columns.
MOST_ROWS = 20_000
MOST_COLUMNS = 100
# The least variance in any direction of the standardised columns, so that aliased ones invert.
FLOOR = 1e-4
# EM stops at convergence or after about this many operations, whichever is first.
WORK = 4e8


class Little(NamedTuple):
    statistic: float
    df: int
    p: float
    patterns: int
    rows: int
    columns: int


@dataclass
class _Patterns:
    """The patterns that miss the same number of columns, so that they invert as one stack."""

    rows: np.ndarray
    # Each row's pattern; and each pattern's missing columns, row count and cells in a covariance.
    pattern: np.ndarray
    missing: np.ndarray
    counts: np.ndarray
    cells: np.ndarray


def sample_positions(count: int, most: int, seed: int) -> np.ndarray:
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, most, replace=False))


def little_test(values: np.ndarray) -> Little | None:
    """None where there is nothing to test. Empty and constant columns are left out."""
    values = np.where(np.isfinite(values), values, np.nan)
    values = values[:, np.fmax.reduce(values, axis=0) > np.fmin.reduce(values, axis=0)]
    values = values[~np.isnan(values).all(axis=1)]
    absent = np.isnan(values)
    if not absent.any():
        return None
    packed = np.ascontiguousarray(np.packbits(absent, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, pattern, counts = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    df = int((~absent[first]).sum()) - values.shape[1]
    if df <= 0:
        return None
    standard = np.nan_to_num((values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0))
    stacks = _stacks(absent[first], pattern, counts)
    moments = _estimate(standard, absent, stacks)
    precision = _precision(moments[1:])
    completed, _ = _complete(np.where(absent, 0, standard - moments[0]), precision, stacks)
    # With its missing part at the conditional mean, a vector's full quadratic form equals that of
    # its observed part.
    sums = np.column_stack([np.bincount(pattern, column) for column in completed.T])
    statistic = float((((sums @ precision) * sums).sum(axis=1) / counts).sum())
    return Little(statistic, df, float(chdtrc(df, statistic)), len(counts), *values.shape)


def _stacks(absent: np.ndarray, pattern: np.ndarray, counts: np.ndarray) -> list[_Patterns]:
    sizes, stacks = absent.sum(axis=1), []
    for size in np.unique(sizes[sizes > 0]):
        members = np.flatnonzero(sizes == size)
        rows = np.flatnonzero(sizes[pattern] == size)
        missing = np.nonzero(absent[members])[1].reshape(-1, size)
        cells = (missing[:, :, None] * absent.shape[1] + missing[:, None, :]).astype(np.int16)
        within = np.searchsorted(members, pattern[rows])
        stacks.append(_Patterns(rows, within, missing, counts[members], cells))
    return stacks


def _precision(covariance: np.ndarray) -> np.ndarray:
    variances, directions = np.linalg.eigh(covariance)
    return (directions / np.maximum(variances, FLOOR)) @ directions.T


def _complete(
    centred: np.ndarray, precision: np.ndarray, stacks: list[_Patterns]
) -> tuple[np.ndarray, np.ndarray]:
    """Fills the zeros at missing cells with conditional means; sums the conditional covariances."""
    pull = centred @ precision
    unexplained = np.zeros(precision.size)
    for stack in stacks:
        conditional = np.linalg.inv(precision.ravel()[stack.cells])
        where = stack.rows[:, None], stack.missing[stack.pattern]
        centred[where] = -(conditional[stack.pattern] @ pull[where][..., None])[..., 0]
        conditional *= stack.counts[:, None, None]
        unexplained += np.bincount(stack.cells.ravel(), conditional.ravel(), precision.size)
    return centred, unexplained.reshape(precision.shape)


def _estimate(values: np.ndarray, absent: np.ndarray, stacks: list[_Patterns]) -> np.ndarray:
    """The mean above the covariance, by maximum likelihood: EM with squared extrapolation."""

    def step(moments: np.ndarray) -> np.ndarray:
        centred = np.where(absent, 0, values - moments[0])
        completed, unexplained = _complete(centred, _precision(moments[1:]), stacks)
        shift = completed.mean(axis=0)
        scatter = (completed.T @ completed + unexplained) / len(values)
        return np.vstack([moments[0] + shift, scatter - np.outer(shift, shift)])

    covariance = values.T @ values / len(values)
    np.fill_diagonal(covariance, 1)
    moments = np.vstack([np.zeros(len(covariance)), covariance])
    cost = 5 * values.size + sum(5 * stack.cells.size for stack in stacks)
    for _ in range(int(np.clip(WORK / (3 * cost), 3, 300))):
        once = step(moments)
        twice = step(once)
        change, bend = once - moments, twice - 2 * once + moments
        if np.abs(change).max() < 1e-8:
            return twice
        stride = np.clip(np.linalg.norm(change) / (np.linalg.norm(bend) + 1e-300), 1, 16)
        leap = moments + 2 * stride * change + stride**2 * bend
        # A leap must not leave the covariances.
        while stride > 1.05 and np.linalg.eigvalsh(leap[1:])[0] < -FLOOR:
            stride = (stride + 1) / 2
            leap = moments + 2 * stride * change + stride**2 * bend
        moments = step(leap)
    return moments
