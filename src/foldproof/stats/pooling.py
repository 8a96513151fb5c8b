"""Combining estimates: over imputations by Rubin's rules, over centres by random effects."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit, stdtrit


@dataclass(frozen=True)
class Scale:
    """A scale on which an estimate is nearer to normal. Standard errors follow the delta method."""

    name: str

    def forward(self, value: np.ndarray, error: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.name == "logit":
                return logit(value), error / (value * (1 - value))
            return (np.log(value), error / value) if self.name == "log" else (value, error)

    def back(self, value: np.ndarray) -> np.ndarray:
        if self.name == "logit":
            return expit(value)
        with np.errstate(over="ignore"):
            return np.exp(value) if self.name == "log" else value

    @property
    def limits(self) -> tuple[float, float]:
        return {"logit": (0, 1), "log": (0, np.inf)}.get(self.name, (-np.inf, np.inf))


def rubin_moments(
    estimates: np.ndarray, variances: np.ndarray, df: float | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The pooled estimate, its standard error and Barnard and Rubin's degrees of freedom."""
    count = len(estimates)
    between = estimates.var(axis=0, ddof=1) * (1 + 1 / count) if count > 1 else 0.0
    total = variances.mean(axis=0) + between
    lost = between / np.where(total > 0, total, 1)
    inverse_df = lost**2 / max(count - 1, 1)
    with np.errstate(divide="ignore"):
        if df is not None and np.isfinite(df):
            complete = df if count == 1 else df * (df + 1) / (df + 3) * (1 - lost)
            inverse_df = inverse_df + 1 / np.asarray(complete, dtype=float)
        return estimates.mean(axis=0), np.sqrt(total), 1 / inverse_df


def rubin(
    estimates: np.ndarray, covariances: np.ndarray, df: float | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Estimates and 95% limits from M fits, with `df` residual degrees of freedom in each.

    One fit gives the usual Wald interval: normal if `df` is None or infinite, else Student's.
    """
    variances = np.diagonal(np.asarray(covariances, dtype=float), axis1=1, axis2=2)
    estimate, error, freedom = rubin_moments(np.asarray(estimates, dtype=float), variances, df)
    half = stdtrit(freedom, 0.975) * error
    return estimate, estimate - half, estimate + half


@dataclass(frozen=True)
class RandomEffects:
    estimate: float
    low: float
    high: float
    # Where a new centre's value should lie; NaN with fewer than three centres.
    predicted_low: float
    predicted_high: float
    tau2: float
    i2: float


def random_effects(values: np.ndarray, errors: np.ndarray, scale: Scale) -> RandomEffects:
    """REML with Hartung and Knapp's interval, never narrower than the classical one.

    `values` and `errors` are on `scale`, and so is tau2; the limits are transformed back.
    """
    count, variances = len(values), errors**2

    def centre(weights: np.ndarray) -> tuple[float, float]:
        mean = weights @ values / weights.sum()
        return mean, weights @ (values - mean) ** 2

    def deviance(tau2: float) -> float:
        weights = 1 / (variances + tau2)
        return centre(weights)[1] + np.log(weights.sum()) - np.log(weights).sum()

    most = 2 * np.ptp(values) ** 2 + variances.min()
    best = minimize_scalar(deviance, bounds=(0, most), options={"xatol": 1e-10 * most}).x
    tau2 = float(best) if deviance(best) < deviance(0) else 0.0
    weights = 1 / (variances + tau2)
    mean, scatter = centre(weights)
    variance = max(scatter / (count - 1), 1) / weights.sum()
    half = stdtrit(count - 1, 0.975) * np.sqrt(variance)
    reach = stdtrit(count - 2, 0.975) * np.sqrt(variance + tau2) if count > 2 else np.nan
    fixed = 1 / variances
    typical = (count - 1) * fixed.sum() / (fixed.sum() ** 2 - fixed @ fixed)
    estimate, low, high, lowest, highest = scale.back(
        mean + np.array([0, -half, half, -reach, reach])
    )
    return RandomEffects(estimate, low, high, lowest, highest, tau2, tau2 / (tau2 + typical))
