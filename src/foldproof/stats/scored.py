"""Predictions beside their outcomes, and statistics of them under many weightings at once.

A bootstrap resample only changes how often each unit (a row, or a group of rows) counts. So each
statistic is written once, as a function of a few totals that are linear in those counts: a
*summary* prepares a sparse matrix, and one matrix product gives the totals of every resample.
The observed sample is the special case of one unit that counts once.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

T = TypeVar("T")
# Units by resamples: how often each unit counts.
Weights = np.ndarray
ONCE = np.ones((1, 1))


@dataclass(eq=False)
class Scored:
    kind: str
    outcome: np.ndarray
    # Class codes or values; None for a model that gives only risks.
    predicted: np.ndarray | None
    # Rows by classes; None for a model that gives only labels.
    probabilities: np.ndarray | None
    classes: int = 0
    # Each row's unit, coded from 0. None for the observed sample.
    units: np.ndarray | None = None
    unit_count: int = 1
    _prepared: dict[tuple, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(
        cls, kind: str, outcome: Any, predicted: Any, probabilities: Any, classes: int = 0
    ) -> "Scored":
        """From a caller's arrays, in which NaN marks what the model does not give."""
        predicted, probabilities = _given(predicted), _given(probabilities)
        if kind == "continuous":
            return cls(kind, np.asarray(outcome, dtype=float), predicted, None)
        outcome = np.asarray(outcome).astype(np.intp)
        classes = max(classes, 2, int(outcome.max()) + 1)
        if predicted is not None:
            predicted = predicted.astype(np.intp)
            classes = max(classes, int(predicted.max()) + 1)
        if probabilities is not None:
            if probabilities.ndim == 1:
                probabilities = np.column_stack([1 - probabilities, probabilities])
            classes = probabilities.shape[1]
        return cls(kind, outcome, predicted, probabilities, classes)

    @property
    def risk(self) -> np.ndarray:
        """What calibration judges: the event's probability, or the predicted value."""
        risk = self.predicted if self.kind == "continuous" else self.probabilities
        assert risk is not None
        return risk if risk.ndim == 1 else risk[:, 1]

    def prepared(self, make: Callable[..., T], *arguments: Any) -> T:
        key = (make, *arguments)
        if key not in self._prepared:
            self._prepared[key] = make(self, *arguments)
        return self._prepared[key]

    def tally(self, bins: np.ndarray, size: int, values: np.ndarray | None = None) -> Any:
        """The matrix that turns weights into each bin's total of `values` (or count of rows)."""
        if self.units is None:
            return np.bincount(bins, values, size).astype(float)[:, None]
        if size * self.unit_count <= 4 * len(bins):
            cells = np.bincount(bins * self.unit_count + self.units, values, size * self.unit_count)
            return cells.astype(float).reshape(size, -1)
        values = np.ones(len(bins)) if values is None else values.astype(float)
        return sparse.csc_array((values, (bins, self.units)), shape=(size, self.unit_count))

    def totals(self, *values: np.ndarray) -> np.ndarray:
        """The matrix that turns weights into the total of each of `values`."""
        if self.units is None:
            return np.array([[column.sum()] for column in values], dtype=float)
        return np.array([np.bincount(self.units, column, self.unit_count) for column in values])


def _given(values: Any) -> np.ndarray | None:
    if values is None:
        return None
    array = np.asarray(values, dtype=float)
    if np.isfinite(array).all():
        return array if array.size else None
    if not np.isnan(array).all():
        raise ValueError("some predictions are missing or infinite")
    return None


def one_vs_rest(scored: Scored, level: int) -> Scored:
    predicted, probabilities = scored.predicted, scored.probabilities
    if predicted is not None:
        predicted = (predicted == level).astype(np.intp)
    if probabilities is not None:
        probabilities = np.stack([1 - probabilities[:, level], probabilities[:, level]]).T
    outcome = (scored.outcome == level).astype(np.intp)
    return Scored("binary", outcome, predicted, probabilities, 2, scored.units, scored.unit_count)


def classes_present(scored: Scored) -> np.ndarray:
    return np.flatnonzero(np.bincount(scored.outcome))


class Draws:
    """Scored rows under a block of weightings. Every statistic has one value for each."""

    def __init__(self, scored: Scored, weights: Weights = ONCE) -> None:
        self.scored = scored
        self.weights = weights
        self._summaries: dict[tuple, Any] = {}
        self._levels: dict[int, Draws] = {}

    def get(self, summary: Callable[..., Callable[["Draws"], T]], *arguments: Any) -> T:
        """A summary is prepared once for the rows, and computed once for the block."""
        key = (summary, *arguments)
        if key not in self._summaries:
            self._summaries[key] = self.scored.prepared(summary, *arguments)(self)
        return self._summaries[key]

    def against_rest(self, level: int | None) -> "Draws":
        """One class against the others; None leaves the outcome as it is."""
        if level is None or (self.scored.kind == "binary" and level == 1):
            return self
        if level not in self._levels:
            self._levels[level] = Draws(self.scored.prepared(one_vs_rest, level), self.weights)
        return self._levels[level]


def mean(scored: Scored, values: Callable[[Scored], np.ndarray]) -> Callable[[Draws], np.ndarray]:
    """The summary that is the mean of one value a row."""
    matrix = scored.totals(values(scored), np.ones(len(scored.outcome)))
    return lambda draws: ratio(*(matrix @ draws.weights))


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """NaN where the denominator is zero."""
    return above / np.where(below == 0, np.nan, below)
