"""The smooth calibration curve and the integrated calibration index (ICI).

The smoother is loess as R computes it by default: local quadratics with tricube weights and a span
of 0.75, fitted at the ends and the eighths of the predictions and joined by cubics. Resamples keep
the observed sample's fitting points and bandwidths.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from foldproof.stats.scored import Draws, Scored, ratio

SPAN = 0.75
CELLS = 8
# How many bandwidths away a local slope is still trusted.
REACH = 10
EXTRA_CELLS = 4
# Resamples measure the distance from the curve at about this many points, not at every row.
POINTS = 200


@dataclass
class Curve:
    vertices: np.ndarray
    # Vertices by resamples.
    values: np.ndarray
    slopes: np.ndarray
    bandwidths: np.ndarray
    limits: tuple[float, float]

    def at(self, x: np.ndarray) -> np.ndarray:
        if len(self.vertices) == 1:
            return np.repeat(self.values, len(x), axis=0)
        cell = np.clip(np.searchsorted(self.vertices, x) - 1, 0, len(self.vertices) - 2)
        width = np.diff(self.vertices)[:, None]
        rise = np.diff(self.values, axis=0)
        far = _too_wide(width, self.bandwidths)
        left = np.where(far, rise, self.slopes[:-1] * width)
        right = np.where(far, rise, self.slopes[1:] * width)
        t = (x - self.vertices[cell])[:, None] / width[cell]
        curve = (left + right - 2 * rise)[cell] * t + (3 * rise - 2 * left - right)[cell]
        return np.clip((curve * t + left[cell]) * t + self.values[cell], *self.limits)


def loess(scored: Scored) -> Callable[[Draws], Curve]:
    x, y = scored.risk, scored.outcome
    ordered = np.sort(x)
    distinct = ordered[np.append(True, np.diff(ordered) > 0)]
    # With so few values there is nothing to smooth: the curve joins their observed means.
    discrete = len(distinct) <= CELLS
    vertices = distinct if discrete else _vertices(ordered)
    moments, widths = [], []
    for vertex in vertices:
        distance = np.abs(x - vertex)
        width = 0.0 if discrete else _bandwidth(ordered, vertex)
        if width > distance.min():
            u = (x - vertex) / width
            near = np.maximum(1 - np.abs(u * u * u), 0)
            terms = [near * near * near]
        else:
            u, width = np.zeros(len(x)), 0.0
            terms = [(distance == distance.min()).astype(float)]
        for _ in range(4):
            terms.append(terms[-1] * u)
        moments.append(scored.totals(*terms, *(term * y for term in terms[:3])))
        widths.append(width)
    matrix, bandwidths = np.concatenate(moments), np.array(widths)[:, None]
    limits = (-np.inf, np.inf) if scored.kind == "continuous" else (0.0, 1.0)

    def compute(draws: Draws) -> Curve:
        totals = (matrix @ draws.weights).reshape(len(vertices), 8, -1)
        values, slopes = _local_quadratic(*totals.transpose(1, 0, 2))
        return Curve(
            vertices, values, slopes / np.where(bandwidths, bandwidths, 1), bandwidths, limits
        )

    return compute


def _vertices(ordered: np.ndarray) -> np.ndarray:
    cuts = np.array([0, len(ordered)])
    while len(cuts) <= CELLS:
        cuts = np.sort(np.append(cuts, (cuts[:-1] + cuts[1:] + 1) // 2))
    margin = 0.005 * (ordered[-1] - ordered[0])
    vertices = np.unique([ordered[0] - margin, *ordered[cuts[1:-1] - 1], ordered[-1] + margin])
    far = _too_wide(np.diff(vertices), np.array([_bandwidth(ordered, v) for v in vertices]))
    extra = np.linspace(vertices[:-1][far], vertices[1:][far], EXTRA_CELLS + 1)[1:-1]
    return np.union1d(vertices, extra)


def _bandwidth(ordered: np.ndarray, vertex: float) -> float:
    """The least distance within which the span's share of the rows lies."""
    last = max(int(len(ordered) * SPAN), 1) - 1
    return np.maximum(vertex - ordered[: len(ordered) - last], ordered[last:] - vertex).min()


def _too_wide(widths: np.ndarray, bandwidths: np.ndarray) -> np.ndarray:
    """The slope within a narrow crowd of tiny risks would fling a cubic across a wide cell.

    Such a cell gets more fitting points, and what is still too wide gets a straight line.
    """
    return widths > REACH * np.minimum(bandwidths[:-1], bandwidths[1:])


def _local_quadratic(*totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Value and slope at 0, by orthogonal polynomials; a term the rows cannot fix is left out."""
    m1, m2, m3, m4, y0, y1, y2 = (ratio(total, totals[0]) for total in totals[1:])
    spread = m2 - m1 * m1
    spread = np.where(spread > 1e-10, spread, np.inf)
    linear = (y1 - m1 * y0) / spread
    lean = (m3 - m1 * m2) / spread
    bend = m4 - m2 * m2 - lean * (m3 - m1 * m2)
    quadratic = (y2 - m2 * y0 - lean * (y1 - m1 * y0)) / np.where(bend > 1e-10, bend, np.inf)
    slope = linear - quadratic * lean
    return y0 - slope * m1 - quadratic * m2, slope


def ici(scored: Scored) -> Callable[[Draws], np.ndarray]:
    """The mean distance between the predictions and the smooth curve."""
    x = scored.risk
    if scored.units is None:
        return lambda draws: np.abs(draws.get(loess).at(x) - x[:, None]).mean(axis=0)
    shares = np.linspace(0, 1, POINTS // 2)
    edges = np.union1d(np.quantile(x, shares), x.min() + shares * np.ptp(x))
    bins = np.searchsorted(edges, x)
    bins = (np.cumsum(np.bincount(bins) > 0) - 1)[bins]
    points = np.bincount(bins, x) / np.bincount(bins)
    matrix = scored.tally(bins, len(points))

    def compute(draws: Draws) -> np.ndarray:
        counts = matrix @ draws.weights
        distance = np.abs(draws.get(loess).at(points) - points[:, None])
        return ratio(np.where(counts > 0, counts * distance, 0).sum(axis=0), counts.sum(axis=0))

    return compute
