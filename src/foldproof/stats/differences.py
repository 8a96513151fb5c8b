"""DeLong's variance of the AUC, and paired tests of the difference between two models."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from foldproof.stats.bootstrap import summarise
from foldproof.stats.pooling import rubin_moments


class Test(NamedTuple):
    estimate: float
    low: float
    high: float
    statistic: float
    p: float


def wald(estimate: float, error: float, df: float = np.inf) -> Test:
    """With no spread there is no statistic, and a p-value only if there is no difference."""
    half = stdtrit(df, 0.975) * error
    if error < 1e-14:
        return Test(estimate, estimate, estimate, np.nan, 1.0 if estimate == 0 else np.nan)
    statistic = estimate / error
    p = 2 * stdtr(df, -abs(statistic))
    return Test(estimate, estimate - half, estimate + half, statistic, p)


def placements(outcome: np.ndarray, risk: np.ndarray) -> np.ndarray:
    """For each row, the share of the other class that it is rightly ordered with."""
    levels, level = np.unique(risk, return_inverse=True)
    events = outcome == 1
    cases, controls = (
        np.bincount(level[rows], minlength=len(levels)) for rows in (events, ~events)
    )
    controls_below = (np.cumsum(controls) - controls / 2) / max(controls.sum(), 1)
    cases_below = (np.cumsum(cases) - cases / 2) / max(cases.sum(), 1)
    return np.where(events, controls_below[level], 1 - cases_below[level])


def delong(outcome: np.ndarray, placed: np.ndarray) -> tuple[float, float]:
    """The AUC and its standard error; given two models' difference in placements, of theirs."""
    cases, controls = placed[outcome == 1], placed[outcome != 1]
    if min(len(cases), len(controls)) < 2:
        return (cases.mean() if len(cases) and len(controls) else np.nan), np.nan
    variance = cases.var(ddof=1) / len(cases) + controls.var(ddof=1) / len(controls)
    return cases.mean(), np.sqrt(variance)


def delong_test(outcome: np.ndarray, risk: np.ndarray, reference: np.ndarray) -> Test:
    return wald(*delong(outcome, placements(outcome, risk) - placements(outcome, reference)))


def paired_t(differences: np.ndarray, test_to_training: float = 0) -> Test:
    """Over folds. A fold's rows over its training rows, if given, make it Nadeau and Bengio's."""
    count = len(differences)
    error = np.sqrt(differences.var(ddof=1) * (1 / count + test_to_training))
    return wald(differences.mean(), error, count - 1)


def bootstrap_test(differences: np.ndarray) -> Test:
    """From the difference between two outputs of `resample`, stacked over imputations."""
    interval = summarise(differences)
    estimate, error = float(interval.estimate), float(interval.error)
    if np.isnan(error):
        return Test(estimate, np.nan, np.nan, np.nan, np.nan)
    if len(differences) > 1:
        variances = np.nanvar(differences[:, 1:], axis=1, ddof=1)
        return wald(estimate, error, float(rubin_moments(differences[:, 0], variances)[2]))
    draws = differences[0, 1:]
    draws = draws[~np.isnan(draws)]
    p = min(1, 2 * (min((draws <= 0).sum(), (draws >= 0).sum()) + 1) / (len(draws) + 1))
    return Test(estimate, float(interval.low), float(interval.high), np.nan, p)
