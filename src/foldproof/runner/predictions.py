"""A model's predictions for some rows, and their scores."""

from dataclasses import dataclass, replace

import numpy as np

from foldproof.runner.building import Builder
from foldproof.stats.metrics import point_metrics


@dataclass(frozen=True)
class Predictions:
    rows: np.ndarray
    outcome: np.ndarray | None
    # Class codes or values; NaN for a binary model with no threshold.
    predicted: np.ndarray
    # None for a continuous outcome, or a model that gives labels alone.
    probabilities: np.ndarray | None
    # The recorded steps that these predictions came from.
    after: tuple[str, ...]

    @property
    def observed(self) -> np.ndarray:
        assert self.outcome is not None, "only new rows lack outcomes, and they are never scored"
        return self.outcome

    @property
    def values(self) -> np.ndarray:
        """What a vote averages and a stack learns from, a column for each class."""
        return self.predicted[:, None] if self.probabilities is None else self.probabilities

    def at(self, positions: np.ndarray) -> "Predictions":
        risks = None if self.probabilities is None else self.probabilities[positions]
        parts = (self.rows, self.observed, self.predicted)
        rows, outcome, predicted = (part[positions] for part in parts)
        return Predictions(rows, outcome, predicted, risks, self.after)

    def with_values(self, values: np.ndarray, after: tuple[str, ...]) -> "Predictions":
        if self.probabilities is None:
            return replace(self, predicted=values[:, 0], after=after)
        return replace(self, predicted=values.argmax(axis=1), probabilities=values, after=after)

    def at_threshold(self, threshold: float | None) -> "Predictions":
        """Binary risks become labels only at a threshold that someone stated or chose."""
        if self.probabilities is None or self.probabilities.shape[1] != 2:
            return self
        risk = self.probabilities[:, 1]
        labels = np.full(len(risk), np.nan) if threshold is None else risk >= threshold
        return replace(self, predicted=labels.astype(float))

    def scores(self, builder: Builder, names: list[str] | None = None) -> dict[str, float]:
        if builder.rehearsal or names == []:
            return dict.fromkeys(names or (), 0.0)
        kind = builder.schema.target.kind
        return point_metrics(kind, self.observed, self.predicted, self.probabilities, names)
