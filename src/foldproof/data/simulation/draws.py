"""What the simulators share."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

# The spec's seed, and which sample of the population this is.
Seed = tuple[int, int]


def normal_scores(values: np.ndarray) -> np.ndarray:
    """The same order, spread exactly as a standard normal sample."""
    return ndtri((values.argsort().argsort() + 0.5) / len(values))


def classes_by_rank(score: np.ndarray, shares: Sequence[float] | np.ndarray) -> np.ndarray:
    """Class codes that rise with the score, in the given proportions."""
    ends = np.cumsum(shares) / np.sum(shares) * len(score)
    return np.searchsorted(ends, score.argsort().argsort() + 0.5)


def leaning(rng: np.random.Generator, towards: np.ndarray, correlation: float) -> np.ndarray:
    """A standard normal draw that is correlated with another."""
    return correlation * towards + np.sqrt(1 - correlation**2) * rng.normal(size=len(towards))
