"""Tests of a column against the outcome's classes, for the descriptive table."""

from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.special import gammaln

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
    return Association("chi-square, Monte Carlo", statistic, monte_carlo(counts, seed)[0])


def monte_carlo(counts: np.ndarray, seed: int, *, fisher: bool = False) -> tuple[float, int]:
    """The p-value among random tables with these margins, and how many were drawn.

    Tables are ordered by Pearson's statistic or, for Fisher's test, by how rare they are.
    """
    expected = stats.contingency.expected_freq(counts)

    def extremity(tables: np.ndarray) -> np.ndarray:
        terms = gammaln(tables + 1) if fisher else (tables - expected) ** 2 / expected
        return terms.sum(axis=(-2, -1))

    least = extremity(counts) - (1e-7 if fisher else 1e-10 * extremity(counts))
    draws = int(np.clip(MOST_DRAWN_CELLS // counts.size, 199, DRAWS))
    tables = stats.random_table(counts.sum(axis=1), counts.sum(axis=0), seed=seed)
    batches = np.array_split(np.arange(draws), 10)
    as_extreme = sum((extremity(tables.rvs(len(batch))) >= least).sum() for batch in batches)
    return (as_extreme + 1) / (draws + 1), draws
