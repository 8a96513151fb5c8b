"""Statistics that are means of one value a row: losses, and the fit of a continuous prediction."""

import numpy as np

from foldproof.stats.scored import Draws, Scored, mean, ratio


def brier(draws: Draws) -> np.ndarray:
    return draws.get(mean, _brier)


def log_loss(draws: Draws) -> np.ndarray:
    return draws.get(mean, _surprise)


def oe_ratio(draws: Draws) -> np.ndarray:
    return ratio(draws.get(mean, _observed), draws.get(mean, _risk))


def rmse(draws: Draws) -> np.ndarray:
    return np.sqrt(draws.get(mean, _squared_error))


def mae(draws: Draws) -> np.ndarray:
    return draws.get(mean, _absolute_error)


def r2(draws: Draws) -> np.ndarray:
    return 1 - ratio(draws.get(mean, _squared_error), _variance(draws, _outcome, _outcome_squared))


def mean_error(draws: Draws) -> np.ndarray:
    return draws.get(mean, _error)


def linear_slope(draws: Draws) -> np.ndarray:
    product = draws.get(mean, _product) - draws.get(mean, _outcome) * draws.get(mean, _prediction)
    return ratio(product, _variance(draws, _prediction, _prediction_squared))


def _variance(draws: Draws, values: object, squares: object) -> np.ndarray:
    """Exactly zero for a constant, whatever rounding leaves."""
    square = draws.get(mean, squares)
    variance = square - draws.get(mean, values) ** 2
    return np.where(variance > 1e-12 * square, variance, 0)


def _brier(scored: Scored) -> np.ndarray:
    if scored.kind == "binary":
        return _squared_error(scored)
    probabilities = scored.probabilities
    assert probabilities is not None
    return np.einsum("ij,ij->i", probabilities, probabilities) - 2 * _of_outcome(scored) + 1


def _surprise(scored: Scored) -> np.ndarray:
    return -np.log(np.maximum(_of_outcome(scored), np.finfo(float).eps))


def _of_outcome(scored: Scored) -> np.ndarray:
    assert scored.probabilities is not None
    return scored.probabilities[np.arange(len(scored.outcome)), scored.outcome]


def _observed(scored: Scored) -> np.ndarray:
    return scored.outcome


def _risk(scored: Scored) -> np.ndarray:
    return scored.risk


def _error(scored: Scored) -> np.ndarray:
    return scored.outcome - scored.risk


def _squared_error(scored: Scored) -> np.ndarray:
    return _error(scored) ** 2


def _absolute_error(scored: Scored) -> np.ndarray:
    return np.abs(_error(scored))


# Centred, so that variances keep their precision whatever the outcome's origin.
def _outcome(scored: Scored) -> np.ndarray:
    return scored.outcome - scored.outcome.mean()


def _prediction(scored: Scored) -> np.ndarray:
    return scored.risk - scored.risk.mean()


def _outcome_squared(scored: Scored) -> np.ndarray:
    return _outcome(scored) ** 2


def _prediction_squared(scored: Scored) -> np.ndarray:
    return _prediction(scored) ** 2


def _product(scored: Scored) -> np.ndarray:
    return _outcome(scored) * _prediction(scored)
