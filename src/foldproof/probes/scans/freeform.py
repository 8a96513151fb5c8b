"""Formulas with no index: a table of levels, a curve, and cut-offs joined by "and" and "or"."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foldproof.probes.scans.folds import Sample

SMALLEST_LEAF = 3
# Past its first few cuts, a tree is dropped unless it gains this share of what clean cuts would.
FREE_CUTS, PROMISING = 3, 0.4


@dataclass
class Lookup:
    answers: np.ndarray

    def predict(self, cells: np.ndarray) -> np.ndarray:
        return self.answers[cells]


def fit_lookup(cells: np.ndarray, sample: Sample, count: int) -> Lookup:
    """Each of `count` cells gives its mean or its commonest class; an empty one, that of all."""
    y, weights = sample.outcome, sample.weights
    if sample.continuous:
        sizes = np.bincount(cells, minlength=count)
        means = np.bincount(cells, y, count) / np.maximum(sizes, 1)
        return Lookup(np.where(sizes > 0, means, y.mean()))
    width = y.max() + 1
    votes = np.bincount(cells * width + y, weights, count * width).reshape(count, width)
    return Lookup((votes + 1e-9 * votes.sum(axis=0)).argmax(axis=1))


@dataclass
class Curve:
    x: np.ndarray
    y: np.ndarray

    def predict(self, values: np.ndarray) -> np.ndarray:
        return np.interp(values, self.x, self.y)


def fit_curve(values: np.ndarray, sample: Sample) -> Curve | None:
    """Any function of one number, unless the outcomes of neighbouring values lie far apart."""
    order = np.argsort(values)
    y = sample.outcome[order]
    return Curve(values[order], y) if np.mean(np.diff(y) ** 2) < 0.05 * y.var() else None


@dataclass
class Tree:
    # In order: the leaf that is cut, the column and the cut-off. Rows above it form a new leaf.
    cuts: list[tuple[int, int, float]]
    answers: Lookup

    def predict(self, values: np.ndarray) -> np.ndarray:
        leaves = np.zeros(len(values), dtype=int)
        for new, (leaf, column, cut) in enumerate(self.cuts, 1):
            leaves[(leaves == leaf) & (values[:, column] > cut)] = new
        return self.answers.predict(leaves)

    def sides(self, values: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each cut, the values that it divides and the side on which each falls."""
        for count, (leaf, column, cut) in enumerate(self.cuts):
            reached = Tree(self.cuts[:count], Lookup(np.arange(count + 1))).predict(values) == leaf
            yield values[reached, column], values[reached, column] > cut


def fit_tree(values: np.ndarray, sample: Sample) -> Tree | None:
    """A classification tree of few leaves, best cut first. None when it soon shows no promise."""
    y = sample.outcome
    votes = (y == np.unique(y)[:, None]) * sample.weights
    orders = np.argsort(values, axis=0).T
    leaves = np.zeros(len(y), dtype=int)
    first = left = votes.sum() - (votes.sum(axis=1) ** 2).sum() / votes.sum()
    offers = [_best_cut(values, votes, orders)]
    cuts: list[tuple[int, int, float]] = []
    while len(cuts) < len(votes) + 5:
        leaf = int(np.argmax([offer[0] for offer in offers]))
        gain, column, cut = offers[leaf]
        if gain <= 1e-9:
            break
        cuts.append((leaf, column, cut))
        leaves[(leaves == leaf) & (values[:, column] > cut)] = len(cuts)
        left -= gain
        clean = first * min((len(cuts) - FREE_CUTS) / (len(votes) - 1), 1)
        if first - left < PROMISING * clean:
            return None
        inside = [orders[leaves[orders] == k].reshape(len(orders), -1) for k in (leaf, len(cuts))]
        offers[leaf] = _best_cut(values, votes, inside[0])
        offers.append(_best_cut(values, votes, inside[1]))
    return Tree(cuts, fit_lookup(leaves, sample, len(cuts) + 1))


def _best_cut(
    values: np.ndarray, votes: np.ndarray, orders: np.ndarray
) -> tuple[float, int, float]:
    """The fall in Gini impurity, the column and the cut-off. `orders` sorts one leaf's rows."""
    if orders.shape[1] < 2 * SMALLEST_LEAF:
        return 0.0, 0, 0.0
    below = votes[:, orders].cumsum(axis=2)
    above = below[:, :, -1:] - below
    sides = np.stack([below, above])
    purity = ((sides**2).sum(axis=1) / np.maximum(sides.sum(axis=1), 1e-12)).sum(axis=0)
    gains = purity[:, :-1] - purity[:, -1:]
    ordered = values[orders, np.arange(len(orders))[:, None]]
    gains[ordered[:, 1:] == ordered[:, :-1]] = 0
    gains[:, : SMALLEST_LEAF - 1] = gains[:, 1 - SMALLEST_LEAF :] = 0
    column, at = np.unravel_index(gains.argmax(), gains.shape)
    return float(gains[column, at]), int(column), float(ordered[column, at : at + 2].mean())
