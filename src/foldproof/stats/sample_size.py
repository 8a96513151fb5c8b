"""Riley and colleagues' minimum sample sizes, for developing a model and for validating one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import ceil, log, sqrt

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtri, expit, logit, ndtr, ndtri, stdtrit, xlogy

SHRINKAGE = 0.9
# The most optimism in R², and the margin of error in an overall risk.
MARGIN = 0.05
# With nothing else known, a model is taken to explain this share of what could be explained.
CONVENTIONAL_SHARE = 0.15
# Standard errors that give 95% intervals 0.2 wide (O/E, slope) and 0.1 wide (AUC, R²).
WIDE, NARROW = 0.051, 0.0255
# Rows that estimate a residual standard deviation to within 10%.
FOR_RESIDUAL_SD = 234


@dataclass(frozen=True)
class Expectation:
    """The performance expected before the study: an R² (Cox-Snell for classes), or an AUC."""

    r2: float | None = None
    auc: float | None = None

    def explained(self, shares: np.ndarray, all_shares: np.ndarray) -> float:
        """Cox-Snell R² between two classes, with the same Nagelkerke R² as among all."""
        if self.r2 is None and self.auc is not None:
            return _r2_of_separation(sqrt(2) * ndtri(self.auc), shares[1])
        share = CONVENTIONAL_SHARE if self.r2 is None else self.r2 / largest_r2(all_shares)
        return share * largest_r2(shares)


def largest_r2(shares: np.ndarray) -> float:
    return float(1 - np.exp(2 * xlogy(shares, shares).sum()))


def _for_shrinkage(parameters: int, r2: float, shrinkage: float) -> float:
    return parameters / ((shrinkage - 1) * log(1 - r2 / shrinkage))


def development_classes(shares: np.ndarray, parameters: int, expected: Expectation) -> int:
    """Riley's three criteria for two classes, and Pate's extension of them to more."""
    needs, explained = [], []
    for pair in map(np.array, combinations(shares, 2)):
        r2 = expected.explained(pair / pair.sum(), shares)
        needs.append(_for_shrinkage(parameters, r2, SHRINKAGE) / pair.sum())
        explained.append(r2 / largest_r2(pair / pair.sum()))
    most = largest_r2(shares)
    r2 = min(float(np.mean(explained)), 1 - 2 * MARGIN) * most
    needs.append(_for_shrinkage((len(shares) - 1) * parameters, r2, r2 / (r2 + MARGIN * most)))
    level = 0.05 if len(shares) == 2 else 0.05 / len(shares)
    needs.append(chdtri(1, level) * (shares * (1 - shares)).max() / MARGIN**2)
    return ceil(max(needs))


def development_continuous(parameters: int, r2: float, variation: float | None = None) -> int:
    """`variation` is the outcome's SD over its mean, where a 10% margin in the mean has sense."""

    def enough(rows: int) -> bool:
        apparent = (r2 * (rows - parameters - 1) + parameters) / (rows - 1)
        shrinkage = 1 + (parameters - 2) / (rows * log(1 - apparent))
        margin = stdtrit(rows - parameters - 1, 0.975) * (variation or 0) * sqrt((1 - r2) / rows)
        return shrinkage >= SHRINKAGE and margin <= 0.1

    optimism = ceil(1 + parameters * (1 - r2) / MARGIN)
    return _fewest(enough, max(optimism, FOR_RESIDUAL_SD + parameters))


def validation_classes(shares: np.ndarray, expected: Expectation) -> int:
    """The most that any class needs, against the rest, for its O/E, slope and AUC."""
    events = shares[1:] if len(shares) == 2 else shares
    return max(
        _validation_binary(share, expected.explained(np.array([1 - share, share]), shares))
        for share in events
    )


def _validation_binary(prevalence: float, r2: float) -> int:
    separation = brentq(lambda d: _r2_of_separation(d, prevalence) - r2, 1e-6, 20)
    auc = ndtr(separation / sqrt(2))
    logits, weights = _logits(separation, prevalence)
    information = weights * expit(logits) * expit(-logits)
    a, ab, b = (information @ logits**power for power in range(3))

    def auc_is_precise(rows: int) -> bool:
        spread = 1 + (rows / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
        return auc * (1 - auc) * spread / (rows**2 * prevalence * (1 - prevalence)) <= NARROW**2

    for_ratio = (1 - prevalence) / (prevalence * WIDE**2)
    for_slope = a / (WIDE**2 * (a * b - ab**2))
    return _fewest(auc_is_precise, ceil(max(for_ratio, for_slope)))


def validation_continuous(r2: float) -> int:
    """Archer's criteria for R², the calibration slope and the residual variance."""
    for_r2 = 4 * r2 * (1 - r2) ** 2 / NARROW**2
    return ceil(max(for_r2, (1 - r2) / (WIDE**2 * r2) + 1, FOR_RESIDUAL_SD + 1))


@cache
def _quadrature() -> tuple[np.ndarray, np.ndarray]:
    z, weights = np.polynomial.hermite_e.hermegauss(120)
    return z, weights / weights.sum()


def _logits(separation: float, prevalence: float) -> tuple[np.ndarray, np.ndarray]:
    """Quadrature over calibrated logits that are normal, with one variance, in both classes."""
    z, weights = _quadrature()
    spread = separation * np.concatenate([z - separation / 2, z + separation / 2])
    return logit(prevalence) + spread, np.outer([1 - prevalence, prevalence], weights).ravel()


def _r2_of_separation(separation: float, prevalence: float) -> float:
    logits, weights = _logits(separation, prevalence)
    risks = expit(np.array([logits, -logits]))
    left = 1 - largest_r2(np.array([prevalence, 1 - prevalence]))
    return float(1 - left / np.exp(2 * xlogy(risks, risks).sum(axis=0) @ weights))


def _fewest(enough: Callable[[int], bool], start: int) -> int:
    low, high = start - 1, start
    while not enough(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if enough(middle) else (middle, high)
    return high
