"""Tests of a column against the outcome's classes, for the descriptive table."""

from typing import NamedTuple

import numpy as np
from scipy import stats

DRAWS = 9_999
# A table with very many cells gets fewer draws, down to 199.
MOST_DRAWN_CELLS = 5_000_000


class Association(NamedTuple):
    test: str
    statistic: float
    p: float


def kruskal_wallis(samples: list[np.ndarray]) -> Association | None:
    """None where fewer than two groups have values, or all values are equal."""
    samples = [sample for sample in samples if len(sample)]
    if len(samples) < 2 or min(s.min() for s in samples) == max(s.max() for s in samples):
        return None
    return Association("Kruskal-Wallis", *stats.kruskal(*samples))


def chi_square(counts: np.ndarray, seed: int) -> Association | None:
    """Pearson's test, uncorrected; by Monte Carlo with fixed margins if a cell expects under 5."""
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return None
    statistic, p, _, expected = stats.chi2_contingency(counts, correction=False)
    if expected.min() >= 5:
        return Association("chi-square", statistic, p)
    draws = int(np.clip(MOST_DRAWN_CELLS // counts.size, 199, DRAWS))
    tables = stats.random_table(counts.sum(axis=1), counts.sum(axis=0), seed=seed)
    as_extreme = 0
    for batch in np.array_split(np.arange(draws), 10):
        drawn = ((tables.rvs(len(batch)) - expected) ** 2 / expected).sum(axis=(1, 2))
        as_extreme += (drawn >= statistic * (1 - 1e-10)).sum()
    return Association("chi-square, Monte Carlo", statistic, (as_extreme + 1) / (draws + 1))
