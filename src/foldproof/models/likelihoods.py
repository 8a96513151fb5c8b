"""Logistic likelihoods, and Newton's method to maximise them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve, pinvh
from scipy.special import expit, logit

_ROWS_PER_BLOCK = 8192
_MOST_STEPS = 100


class Likelihood(Protocol):
    """`Z` holds a column of ones and then the terms; `y` is coded from 0; `w` weighs the rows."""

    def start(self, shares: np.ndarray, width: int) -> np.ndarray:
        """The parameters of the model with no terms."""

    def predictors(self, parameters: np.ndarray, Z: np.ndarray) -> np.ndarray:
        """The linear predictors, one column for each class but the first."""

    def probabilities(self, predictors: np.ndarray) -> np.ndarray: ...

    def derivatives(
        self, predictors: np.ndarray, Z: np.ndarray, y: np.ndarray, w: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The gradient of the log likelihood, and the information matrix."""

    def scores(self, predictors: np.ndarray, Z: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Each row's own gradient."""


class Multinomial:
    """Each class against the first. Parameters run class by class, the intercept leading."""

    def start(self, shares: np.ndarray, width: int) -> np.ndarray:
        parameters = np.zeros((len(shares) - 1, width))
        parameters[:, 0] = np.log(shares[1:] / shares[0])
        return parameters.ravel()

    def predictors(self, parameters: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return Z @ parameters.reshape(-1, Z.shape[1]).T

    def probabilities(self, predictors: np.ndarray) -> np.ndarray:
        # Classes by rows, since NumPy is slow to reduce along a short last axis.
        odds = np.vstack([np.zeros(len(predictors)), predictors.T])
        odds = np.exp(odds - odds.max(axis=0))
        return (odds / odds.sum(axis=0)).T

    def derivatives(
        self, predictors: np.ndarray, Z: np.ndarray, y: np.ndarray, w: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        risks = self.probabilities(predictors)[:, 1:]
        others, width = risks.shape[1], Z.shape[1]
        information = np.empty((others, width, others, width))
        for a in range(others):
            for b in range(a + 1):
                curvature = w * risks[:, a] * (1 - risks[:, a] if a == b else risks[:, b])
                root = Z * np.sqrt(curvature)[:, None]
                block = root.T @ root
                information[a, :, b] = information[b, :, a] = block if a == b else -block
        gradient = (self._residuals(risks, y) * w[:, None]).T @ Z
        return gradient.ravel(), information.reshape(gradient.size, gradient.size)

    def scores(self, predictors: np.ndarray, Z: np.ndarray, y: np.ndarray) -> np.ndarray:
        residuals = self._residuals(self.probabilities(predictors)[:, 1:], y)
        return (residuals[:, :, None] * Z[:, None, :]).reshape(len(Z), -1)

    def _residuals(self, risks: np.ndarray, y: np.ndarray) -> np.ndarray:
        return (y[:, None] == np.arange(1, risks.shape[1] + 1)) - risks


class ProportionalOdds:
    """logit P(class >= k) = intercept k + slopes. The intercepts lead the parameters."""

    def start(self, shares: np.ndarray, width: int) -> np.ndarray:
        return np.concatenate([logit(1 - np.cumsum(shares)[:-1]), np.zeros(width - 1)])

    def predictors(self, parameters: np.ndarray, Z: np.ndarray) -> np.ndarray:
        cuts = len(parameters) - Z.shape[1] + 1
        return (Z[:, 1:] @ parameters[cuts:])[:, None] + parameters[:cuts]

    def probabilities(self, predictors: np.ndarray) -> np.ndarray:
        edges = self._edges(predictors)
        upper, lower = edges[:, :-1], edges[:, 1:]
        # expit(upper) - expit(lower), in a form that keeps its precision in both tails.
        return expit(upper) * expit(-lower) * -np.expm1(np.minimum(lower - upper, 0))

    def derivatives(
        self, predictors: np.ndarray, Z: np.ndarray, y: np.ndarray, w: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        (upper, lower), (at_upper, at_lower), gap = self._sides(predictors, Z, y)
        information = np.zeros((at_upper.shape[1],) * 2)
        for design, curvature in (
            (at_upper, expit(upper) * expit(-upper)),
            (at_lower, expit(lower) * expit(-lower)),
            (at_upper - at_lower, gap * (1 + gap)),
        ):
            root = design * np.sqrt(w * curvature)[:, None]
            information += root.T @ root
        gradient = (w * (expit(-upper) + gap)) @ at_upper - (w * (expit(lower) + gap)) @ at_lower
        return gradient, information

    def scores(self, predictors: np.ndarray, Z: np.ndarray, y: np.ndarray) -> np.ndarray:
        (upper, lower), (at_upper, at_lower), gap = self._sides(predictors, Z, y)
        return (expit(-upper) + gap)[:, None] * at_upper - (expit(lower) + gap)[:, None] * at_lower

    def _edges(self, predictors: np.ndarray) -> np.ndarray:
        return np.pad(predictors, ((0, 0), (1, 1)), constant_values=(np.inf, -np.inf))

    def _sides(
        self, predictors: np.ndarray, Z: np.ndarray, y: np.ndarray
    ) -> tuple[list[np.ndarray], list[np.ndarray], np.ndarray]:
        """The predictors on either side of each row's class, their designs, and their pull."""
        edges, cuts = self._edges(predictors), np.arange(1, predictors.shape[1] + 1)
        sides = [edges[np.arange(len(y)), k] for k in (y, y + 1)]
        designs = [np.hstack([k[:, None] == cuts, Z[:, 1:]]) for k in (y, y + 1)]
        with np.errstate(over="ignore"):
            return sides, designs, 1 / np.expm1(sides[0] - sides[1])


@dataclass(frozen=True)
class Maximum:
    parameters: np.ndarray
    covariance: np.ndarray
    log_likelihood: float
    separated: bool


def maximise(
    model: Likelihood, Z: np.ndarray, y: np.ndarray, weights: np.ndarray | None
) -> Maximum:
    """The maximum likelihood fit. Weighted rows get the sandwich covariance."""
    w = np.ones(len(y)) if weights is None else weights

    def evaluate(parameters: np.ndarray) -> tuple[np.ndarray, float]:
        predictors = model.predictors(parameters, Z)
        with np.errstate(divide="ignore"):
            return predictors, w @ np.log(model.probabilities(predictors)[np.arange(len(y)), y])

    parameters = model.start(np.bincount(y, w) / w.sum(), Z.shape[1])
    predictors, height = evaluate(parameters)
    for _ in range(_MOST_STEPS):
        gradient, information = np.zeros(len(parameters)), np.zeros((len(parameters),) * 2)
        for rows in _blocks(len(y)):
            slope, curvature = model.derivatives(predictors[rows], Z[rows], y[rows], w[rows])
            gradient += slope
            information += curvature
        step = _solve(information, gradient)
        for halvings in range(40):
            trial = parameters + step / 2**halvings
            moved, reached = evaluate(trial)
            if reached >= height - 1e-12 * abs(height):
                break
        else:
            break
        parameters, predictors, height = trial, moved, reached
        if gradient @ step < 1e-9:
            break
    # At a true maximum the steps vanish. Under separation the likelihood levels off while each
    # step still moves some row's log odds by about one.
    separated = bool(np.abs(model.predictors(step, Z)).max() > 0.1)

    covariance = _solve(information, np.eye(len(parameters)))
    if weights is not None:
        spread = np.zeros_like(covariance)
        for rows in _blocks(len(y)):
            scores = model.scores(predictors[rows], Z[rows], y[rows]) * w[rows, None]
            spread += scores.T @ scores
        covariance = covariance @ spread @ covariance
    return Maximum(parameters, covariance, float(height), separated)


def _blocks(rows: int) -> Iterator[slice]:
    return (slice(start, start + _ROWS_PER_BLOCK) for start in range(0, rows, _ROWS_PER_BLOCK))


def _solve(information: np.ndarray, right: np.ndarray) -> np.ndarray:
    try:
        return cho_solve(cho_factor(information), right)
    except LinAlgError:
        # Separation has flattened the likelihood in some direction, down to rounding error.
        return pinvh(information) @ right
