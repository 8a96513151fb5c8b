"""Bayesian ridge regression from cross-products alone, as scikit-learn's `BayesianRidge`."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dsyevd

# BayesianRidge's defaults: its gamma priors, and when it stops.
_PRIOR = 1e-6
_TOLERANCE = 1e-3
_MOST_STEPS = 300
_EPSILON = np.finfo(float).eps


@dataclass(frozen=True)
class Equation:
    """Predicts a block of columns as `rows @ weights`, where a row's last entry is 1."""

    weights: np.ndarray
    # The residual standard deviations, drawn from their posterior along with the weights.
    noise: np.ndarray


def fit_equation(
    products: np.ndarray, floor: np.ndarray, block: slice, random: np.random.Generator | None
) -> Equation:
    """Regress the columns of `block` on all others. With `random`, draw from the posterior.

    `products` are the cross-products of the rows where the block is observed, a column of ones
    last. A column whose sum of squares is under its `floor` is constant in those rows.
    """
    rows = products[-1, -1]
    means = products[-1, :-1] / rows
    centred = products[:-1, :-1] - products[-1, :-1] * means[:, None]
    varies = centred.diagonal() > floor[:-1]
    inputs = varies.copy()
    inputs[block] = False
    others = centred[inputs]
    among = others[:, inputs]
    all_sizes, basis = _decompose(among)
    # Along a direction in which these rows do not vary, the products hold only rounding error.
    # Fitting that error would send the penalty to zero and the slopes to infinity.
    real = all_sizes > 1e-3 * floor[:-1][inputs] @ np.square(basis)
    sizes, directions = all_sizes[real], basis[:, real]

    weights = np.zeros((len(products), block.stop - block.start))
    noise = np.zeros(weights.shape[1])
    for k, target in enumerate(range(block.start, block.stop)):
        weights[-1, k] = means[target]
        if not varies[target]:
            continue
        reach = others[:, target] @ directions
        slopes, penalty, errors, used = _solve(
            sizes, directions, reach, centred[target, target], rows
        )
        # Refining once against the products themselves restores the digits that rotation lost.
        unexplained = others[:, target] - among @ slopes - penalty * slopes
        slopes += directions @ (unexplained @ directions / (sizes + penalty))
        if random is not None:
            noise[k] = np.sqrt(errors / random.chisquare(max(rows - used - 1, 1)))
            spread = noise[k] / np.sqrt(all_sizes + penalty)
            slopes += basis @ (spread * random.standard_normal(len(basis)))
            weights[-1, k] += noise[k] / np.sqrt(rows) * random.standard_normal()
        weights[:-1, k][inputs] = slopes
        weights[-1, k] -= means[inputs] @ slopes
    return Equation(weights, noise)


def _decompose(products: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues and eigenvectors, accurate whatever the columns' units."""
    squares = products.diagonal()
    if not len(squares):
        return squares, products
    if squares.max() < 1e9 * squares.min():
        sizes, directions, _ = dsyevd(products.T)
        return np.maximum(sizes, 0), directions
    # Rounding in the largest column would swamp the smallest. Take a root of the products
    # without their units, and decompose that, largest column first.
    order = np.argsort(-squares)
    lengths = np.sqrt(squares)
    sizes, directions, _ = dsyevd(products / lengths / lengths[:, None])
    root = (directions * np.sqrt(np.maximum(sizes, 0))).T * lengths
    _, singular, rotation = np.linalg.svd(root[:, order])
    return singular**2, rotation.T[np.argsort(order)]


def _solve(
    sizes: np.ndarray, directions: np.ndarray, reach: np.ndarray, squares: float, rows: float
) -> tuple[np.ndarray, float, float, float]:
    """MacKay's updates. Gives the slopes, penalty, residual squares and parameters used."""
    penalty = squares / rows + _EPSILON
    previous = None
    for _ in range(_MOST_STEPS):
        shrunk = 1 / (sizes + penalty)
        rotated = reach * shrunk
        length = rotated.dot(rotated)
        errors = max(squares - rotated.dot(reach) - penalty * length, 0)
        used = sizes.dot(shrunk)
        weight_precision = (used + 2 * _PRIOR) / (length + 2 * _PRIOR)
        noise_precision = (max(rows - used, 0) + 2 * _PRIOR) / (errors + 2 * _PRIOR)
        penalty = weight_precision / noise_precision
        slopes = directions.dot(rotated)
        if previous is not None and abs(slopes - previous).sum() < _TOLERANCE:
            break
        previous = slopes
    return directions.dot(reach / (sizes + penalty)), penalty, errors, used
