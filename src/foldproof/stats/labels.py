"""Statistics of a confusion matrix."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from foldproof.stats.scored import Draws, Scored, classes_present, ratio


@dataclass
class Confusion:
    # Observed by predicted by resample.
    counts: np.ndarray
    # The classes of the observed sample, over which averages run.
    present: np.ndarray

    def __post_init__(self) -> None:
        self.right = np.einsum("iij->ij", self.counts)
        self.observed = self.counts.sum(axis=1)
        self.called = self.counts.sum(axis=0)
        self.total = self.observed.sum(axis=0)

    @property
    def accuracy(self) -> np.ndarray:
        return ratio(self.right.sum(axis=0), self.total)

    @property
    def recall(self) -> np.ndarray:
        return ratio(self.right, self.observed)

    @property
    def predictive_value(self) -> np.ndarray:
        return ratio(self.right, self.called)

    @property
    def precision(self) -> np.ndarray:
        """Zero for a class that occurs and is never predicted."""
        return np.where(self.observed > 0, self.right / np.maximum(self.called, 1), np.nan)

    @property
    def f1(self) -> np.ndarray:
        return ratio(2 * self.right, np.where(self.observed > 0, self.observed + self.called, 0))

    def macro(self, by_class: np.ndarray) -> np.ndarray:
        return by_class[self.present].mean(axis=0)

    def weighted(self, by_class: np.ndarray) -> np.ndarray:
        return ratio(np.nansum(by_class * self.observed, axis=0), self.total)

    @property
    def _distance(self) -> np.ndarray:
        codes = np.arange(len(self.counts))
        return np.abs(codes[:, None] - codes)

    @property
    def mean_distance(self) -> np.ndarray:
        return ratio(np.tensordot(self._distance, self.counts), self.total)

    @property
    def non_adjacent(self) -> np.ndarray:
        return self.counts[self._distance > 1].sum(axis=0)

    @property
    def quadratic_kappa(self) -> np.ndarray:
        penalty = self._distance**2
        chance = (self.observed * (penalty @ self.called)).sum(axis=0)
        return 1 - ratio(np.tensordot(penalty, self.counts) * self.total, chance)

    def net_benefit(self, threshold: float) -> np.ndarray:
        return net_benefit(self.counts[1, 1], self.counts[0, 1], self.total, threshold)


def net_benefit(
    true: np.ndarray, false: np.ndarray, total: np.ndarray, threshold: float | np.ndarray
) -> np.ndarray:
    return ratio(true - false * threshold / (1 - threshold), total)


def confusion(scored: Scored, threshold: float | None = None) -> Callable[[Draws], Confusion]:
    """Of the model's own labels or, given a threshold, of risks at or above it."""
    predicted = scored.predicted if threshold is None else scored.risk >= threshold
    size = scored.classes
    matrix = scored.tally(scored.outcome * size + predicted, size * size)
    present = scored.prepared(classes_present)
    return lambda draws: Confusion((matrix @ draws.weights).reshape(size, size, -1), present)
