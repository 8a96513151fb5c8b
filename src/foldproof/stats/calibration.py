"""Calibration-in-the-large and the calibration slope, unpenalised, for many resamples at once."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy.special import logit

from foldproof.stats.ranking import ranking
from foldproof.stats.scored import Draws, Scored, mean, ratio

# Risks are kept this far from 0 and 1 before their logit is taken.
CLIP = 1e-8
# The log-likelihood is smooth in the logit, so each row's weight can be spread over its ORDER
# nearest grid points. With this spacing, in units of 1 / slope, estimates agree to about 1e-7.
ORDER = 8
SPACING = 0.35
ITERATIONS = 100


def intercept(scored: Scored) -> Callable[[Draws], np.ndarray]:
    """The intercept of a logistic regression with the logit of the risk as offset."""
    likelihood = scored.prepared(_Likelihood)

    def compute(draws: Draws) -> np.ndarray:
        rate = draws.get(mean, observed)
        return likelihood.solve(draws, (rate > 0) & (rate < 1), free_slope=False)[0]

    return compute


def slope(scored: Scored) -> Callable[[Draws], np.ndarray]:
    """The slope of a logistic regression on the logit of the risk. NaN under separation."""
    likelihood = scored.prepared(_Likelihood)
    clipped = scored.risk.min() < CLIP or scored.risk.max() > 1 - CLIP

    def compute(draws: Draws) -> np.ndarray:
        order = draws.get(ranking, CLIP) if clipped else draws.get(ranking)
        return likelihood.solve(draws, order.overlap, free_slope=True)[1]

    return compute


def observed(scored: Scored) -> np.ndarray:
    return scored.outcome


class _Likelihood:
    """All that the log-likelihood needs: the events' totals, and the weight at each logit."""

    def __init__(self, scored: Scored) -> None:
        logits = logit(np.clip(scored.risk, CLIP, 1 - CLIP))
        self.centre = logits.mean()
        self.x = logits - self.centre
        self.events = scored.totals(scored.outcome, scored.outcome * self.x)
        # A copy without the cache, which would otherwise hold this object in a cycle.
        self.rows = Scored("binary", scored.outcome, None, None, 2, scored.units, scored.unit_count)
        self.grids: dict[float, tuple[np.ndarray, Any]] = {}

    def solve(self, draws: Draws, estimable: np.ndarray, *, free_slope: bool) -> np.ndarray:
        """Intercepts and slopes. Steep fits are done again on a grid fine enough for them."""
        fits = np.full((2, len(estimable)), np.nan)
        events = self.events @ draws.weights
        pending = np.flatnonzero(estimable)
        steepest = 2.0
        while len(pending):
            exact = self.rows.units is None or self._grid_size(steepest) > len(self.x) / 2
            points, matrix = self._grid(np.inf if exact else steepest)
            whole = len(pending) == len(estimable)
            totals = matrix @ (draws.weights if whole else draws.weights[:, pending])
            start = np.array([self.centre, 1.0])
            limit = np.inf if exact else steepest
            fits[:, pending] = _newton(points, totals, events[:, pending], start, free_slope, limit)
            pending = pending[:0] if exact else pending[np.isnan(fits[0, pending])]
            steepest *= 4
        fits[0] -= fits[1] * self.centre
        return fits

    def _grid_size(self, steepest: float) -> float:
        return np.ptp(self.x) * steepest / SPACING + ORDER

    def _grid(self, steepest: float) -> tuple[np.ndarray, Any]:
        if steepest not in self.grids:
            if np.isinf(steepest):
                points, bins = np.unique(self.x, return_inverse=True)
                self.grids[steepest] = points, self.rows.tally(bins, len(points))
            else:
                self.grids[steepest] = self._spread(SPACING / steepest)
        return self.grids[steepest]

    def _spread(self, spacing: float) -> tuple[np.ndarray, Any]:
        """Lagrange interpolation's weights, as a tally over the grid."""
        position = (self.x - self.x.min()) / spacing
        cell = position.astype(np.intp)
        size = cell.max() + ORDER
        matrix = sum(
            self.rows.tally(cell + node, size, np.polyval(basis, position - cell))
            for node, basis in enumerate(_lagrange_bases())
        )
        return self.x.min() + (np.arange(size) - (ORDER // 2 - 1)) * spacing, matrix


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
