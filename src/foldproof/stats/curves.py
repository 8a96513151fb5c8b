"""The points of ROC, precision-recall, calibration and decision curves."""

from collections.abc import Callable

import numpy as np

from foldproof.stats.labels import net_benefit
from foldproof.stats.scored import Draws, Scored, ratio
from foldproof.stats.smoothing import loess
from foldproof.stats.thresholds import operating_points

MOST_POINTS = 300
GROUPS = 10
SMOOTH_POINTS = 60

Points = tuple[np.ndarray, np.ndarray]


def discrimination_curves(outcome: np.ndarray, risk: np.ndarray) -> dict[str, Points]:
    _, true, false = operating_points(outcome, risk)
    if not (true[-1] and false[-1]):
        return {}
    recall, precision = np.append(0, true / true[-1]), true / (true + false)
    return {
        "roc": _thinned(np.append(0, false / false[-1]), recall),
        "precision_recall": _thinned(recall, np.append(precision[0], precision)),
    }


def _thinned(x: np.ndarray, y: np.ndarray) -> Points:
    """Points evenly spaced along the curve, so that its bends survive."""
    if len(x) <= MOST_POINTS:
        return x, y
    along = np.append(0, np.cumsum(np.abs(np.diff(x)) + np.abs(np.diff(y))))
    reached = np.searchsorted(along, np.linspace(0, along[-1], MOST_POINTS // 2))
    # With the point before each, a long straight stretch keeps both of its ends.
    keep = np.unique(np.clip([*reached, *(reached - 1), len(x)], 0, len(x) - 1))
    return x[keep], y[keep]


def group_edges(risk: np.ndarray) -> tuple[float, ...]:
    """The upper ends of equal-frequency groups. Tied risks stay together."""
    shares = np.arange(1, GROUPS) / GROUPS
    edges = np.unique(np.quantile(risk, shares, method="inverted_cdf"))
    return tuple(edges[edges < risk.max()])


def calibration_groups(scored: Scored, edges: tuple[float, ...]) -> Callable[[Draws], Points]:
    """Each group's mean prediction and mean outcome."""
    group, size = np.searchsorted(edges, scored.risk), len(edges) + 1
    matrices = [scored.tally(group, size, values) for values in (None, scored.risk, scored.outcome)]

    def compute(draws: Draws) -> Points:
        rows, predicted, observed = (matrix @ draws.weights for matrix in matrices)
        return ratio(predicted, rows), ratio(observed, rows)

    return compute


def smooth_grid(risk: np.ndarray) -> np.ndarray:
    """Half of the points follow the rows, and half the range."""
    shares = np.linspace(0, 1, SMOOTH_POINTS // 2)
    return np.union1d(np.quantile(risk, shares), np.linspace(risk.min(), risk.max(), len(shares)))


def smooth_curve(draws: Draws, grid: np.ndarray) -> np.ndarray:
    curve = draws.get(loess)
    return curve.at(np.clip(grid, curve.vertices[0], curve.vertices[-1]))


def decision_thresholds(outcome: np.ndarray) -> tuple[float, ...]:
    finer = np.arange(1, 10 if outcome.mean() < 0.05 else 1) / 1000
    return (*finer, *np.arange(1, 100) / 100)


def decision_curves(scored: Scored, thresholds: tuple[float, ...]) -> Callable[[Draws], Points]:
    """The net benefit of the model, and of treating everyone."""
    size = len(thresholds) + 1
    band = np.searchsorted(thresholds, scored.risk, side="right")
    matrix = scored.tally(scored.outcome * size + band, 2 * size)
    at = np.array(thresholds)[:, None]

    def compute(draws: Draws) -> Points:
        totals = (matrix @ draws.weights).reshape(2, size, -1)
        false, true = np.cumsum(totals[:, ::-1], axis=1)[:, ::-1]
        rows = true[0] + false[0]
        return net_benefit(true[1:], false[1:], rows, at), net_benefit(true[0], false[0], rows, at)

    return compute
