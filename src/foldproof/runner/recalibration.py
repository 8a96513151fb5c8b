"""Maps a classifier's scores to probabilities, one class against the rest."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression


@dataclass(frozen=True)
class _Sigmoid:
    slope: float
    intercept: float

    def predict(self, scores: np.ndarray) -> np.ndarray:
        return expit(self.slope * scores + self.intercept)


def _platt(scores: np.ndarray, event: np.ndarray) -> _Sigmoid:
    """Platt's smoothed targets keep the fit finite when the classes separate or one is absent."""
    events, others = event.sum(), (~event).sum()
    target = np.where(event, (events + 1) / (events + 2), 1 / (others + 2))
    if np.ptp(scores) == 0:
        return _Sigmoid(0, np.log(target.mean() / (1 - target.mean())))
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(
        np.tile(scores, 2)[:, None],
        np.repeat([1, 0], len(scores)),
        sample_weight=np.concatenate([target, 1 - target]),
    )
    return _Sigmoid(model.coef_[0, 0], model.intercept_[0])


class Recalibration:
    """As CalibratedClassifierCV does, but it also copes with a class absent from the fold."""

    def __init__(self, method: str, scores: np.ndarray, y: np.ndarray, classes: np.ndarray) -> None:
        # A two-class model gives one column of scores, for its second class.
        self.curves: list[Any] = [
            _platt(column, y == code)
            if method == "sigmoid"
            else IsotonicRegression(out_of_bounds="clip").fit(column, y == code)
            for column, code in zip(scores.T, classes[-scores.shape[1] :], strict=True)
        ]

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        pairs = zip(self.curves, scores.T, strict=True)
        risks = np.column_stack([curve.predict(column) for curve, column in pairs])
        if risks.shape[1] == 1:
            return np.hstack([1 - risks, risks])
        risks[risks.sum(axis=1) == 0] = 1
        return risks / risks.sum(axis=1, keepdims=True)
