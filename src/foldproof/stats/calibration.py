"""Calibration-in-the-large and the calibration slope, unpenalised, for many resamples at once."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.special import logit

from foldproof.stats.scored import Draws, Scored, ratio

# Risks are kept this far from 0 and 1 before their logit is taken.
CLIP = 1e-8
# The log-likelihood is smooth in the logit, so each row's weight can be spread over its ORDER
# nearest grid points. With this spacing, in units of 1 / slope, estimates agree to about 1e-7.
ORDER = 8
SPACING = 0.35
ITERATIONS = 100
# A resample's extreme is sought among this many units. It misses them all with a chance of 1e-28.
CANDIDATES = 64


def intercept(draws: Draws) -> np.ndarray:
    """The intercept of a logistic regression with the logit of the risk as offset."""
    (lowest_event, _), (lowest_other, _) = draws.get(_ranges)
    return _fit(draws, np.isfinite(lowest_event) & np.isfinite(lowest_other), free_slope=False)[0]


def slope(draws: Draws) -> np.ndarray:
    """The slope of a logistic regression on the logit of the risk. NaN under separation."""
    (lowest_event, highest_event), (lowest_other, highest_other) = draws.get(_ranges)
    overlap = (lowest_event < highest_other) & (lowest_other < highest_event)
    return _fit(draws, overlap, free_slope=True)[1]


def _logits(scored: Scored) -> tuple[np.ndarray, float]:
    """Centred, with their centre."""
    logits = logit(np.clip(scored.risk, CLIP, 1 - CLIP))
    return logits - logits.mean(), logits.mean()


def _ranges(scored: Scored) -> Callable[[Draws], np.ndarray]:
    """The lowest and highest logit among the events, and among the others."""
    x, _ = scored.prepared(_logits)
    units = np.zeros(len(x), dtype=np.intp) if scored.units is None else scored.units
    least = np.full((2, 2, scored.unit_count), np.inf)
    for side, sign in enumerate((1, -1)):
        for part, rows in enumerate((scored.outcome == 1, scored.outcome != 1)):
            np.minimum.at(least[part, side], units[rows], sign * x[rows])
    candidates = np.argsort(least, axis=-1)[..., :CANDIDATES]
    values = np.take_along_axis(least, candidates, axis=-1)[..., None]
    signs = np.array([[1], [-1]])
    return lambda draws: signs * np.where(draws.weights[candidates] > 0, values, np.inf).min(axis=2)


def _events(scored: Scored) -> Callable[[Draws], np.ndarray]:
    matrix = scored.totals(scored.outcome, scored.outcome * scored.prepared(_logits)[0])
    return lambda draws: matrix @ draws.weights


def _grid(scored: Scored, steepest: float) -> Callable[[Draws], tuple[np.ndarray, np.ndarray]]:
    """Points on the logit scale, and the weight at each: the rows' own, or an even grid."""
    x, _ = scored.prepared(_logits)
    if np.isinf(steepest):
        points, bins = np.unique(x, return_inverse=True)
        matrix = scored.tally(bins, len(points))
    else:
        position = (x - x.min()) * steepest / SPACING
        cell = position.astype(np.intp)
        size = cell.max() + ORDER
        points = x.min() + (np.arange(size) - (ORDER // 2 - 1)) * SPACING / steepest
        matrix = sum(
            scored.tally(cell + node, size, np.polyval(basis, position - cell))
            for node, basis in enumerate(_lagrange_bases())
        )
    return lambda draws: (points, matrix @ draws.weights)


def _fit(draws: Draws, estimable: np.ndarray, *, free_slope: bool) -> np.ndarray:
    """Intercepts and slopes. Steep fits are done again on a grid fine enough for them."""
    x, centre = draws.scored.prepared(_logits)
    events = draws.get(_events)
    fits = np.full((2, len(estimable)), np.nan)
    pending, steepest = np.flatnonzero(estimable), 2.0
    while len(pending):
        if draws.scored.units is None or np.ptp(x) * steepest / SPACING > len(x) / 2:
            steepest = np.inf
        points, totals = draws.get(_grid, steepest)
        start = np.array([centre, 1.0])
        fits[:, pending] = _newton(
            points, totals[:, pending], events[:, pending], start, free_slope, steepest
        )
        pending = pending[np.isnan(fits[0, pending]) & np.isfinite(steepest)]
        steepest *= 4
    fits[0] -= fits[1] * centre
    return fits


@cache
def _lagrange_bases() -> np.ndarray:
    return np.linalg.inv(np.vander(np.arange(ORDER) - (ORDER // 2 - 1.0))).T


def _newton(
    x: np.ndarray,
    totals: np.ndarray,
    events: np.ndarray,
    start: np.ndarray,
    free_slope: bool,
    steepest: float,
) -> np.ndarray:
    """Maximises each column's likelihood. NaN where the slope passes `steepest`, or never rests."""
    powers = np.stack([np.ones_like(x), x, x * x])
    result = np.full(events.shape, np.nan)
    active = np.arange(events.shape[1])
    fit = np.repeat(start[:, None], len(active), axis=1)
    step = np.zeros_like(fit)
    best = np.full(len(active), -np.inf)
    for _ in range(ITERATIONS):
        trial = fit + step
        eta = powers[:2].T @ trial
        odds = np.exp(np.clip(eta, -300, 300))
        loss = np.maximum(np.log1p(odds), eta)
        value = (trial * events).sum(axis=0) - np.einsum("ij,ij->j", totals, loss)
        rest = 1 / (1 + odds)
        expected = totals * (odds * rest)
        score = events - powers[:2] @ expected
        h0, h1, h2 = powers @ (expected * rest)
        if free_slope:
            adjugate = np.stack([h2 * score[0] - h1 * score[1], h0 * score[1] - h1 * score[0]])
            proposal = ratio(adjugate, h0 * h2 - h1 * h1)
        else:
            proposal = np.stack([ratio(score[0], h0), np.zeros_like(h0)])
        better = (value >= best - 1e-9 * (1 + np.abs(value))) & np.isfinite(proposal).all(axis=0)
        fit, best = np.where(better, trial, fit), np.where(better, value, best)
        # Far from the maximum a full step overshoots, so no logit moves by more than it is large.
        reach = np.abs(powers[:2, [0, -1]].T @ proposal).max(axis=0)
        allowed = 5 + np.abs(powers[:2, [0, -1]].T @ fit).max(axis=0)
        step = np.where(better, proposal * allowed / np.maximum(reach, allowed), step / 2)
        done = better & (reach < 1e-5 * allowed)
        result[:, active[done]] = (fit + step)[:, done]
        going = ~done & (np.abs(fit[1]) <= steepest)
        if not going.any():
            break
        if not going.all():
            active, best = active[going], best[going]
            fit, step, events, totals = (a[:, going] for a in (fit, step, events, totals))
    return np.where(np.abs(result[1]) <= steepest, result, np.nan)
