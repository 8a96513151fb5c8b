"""A random forest's probabilities, for the millions of rows that explanations ask about."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.ensemble import RandomForestClassifier


def fast_proba(estimator: Any) -> Callable[[ArrayLike], np.ndarray]:
    """A function equal to the fitted `estimator.predict_proba`; compiled for a random forest."""
    if type(estimator) is RandomForestClassifier and estimator.n_outputs_ == 1:
        return _PackedForest(estimator)
    return estimator.predict_proba


class _PackedForest:
    def __init__(self, forest: RandomForestClassifier) -> None:
        self.forest = forest
        nodes, values = zip(*(_pack(tree.tree_) for tree in forest.estimators_), strict=True)
        self.starts = np.cumsum([0, *map(len, nodes[:-1])])
        self.nodes, self.values = np.concatenate(nodes), np.concatenate(values)

    def __call__(self, X: ArrayLike) -> np.ndarray:
        from foldproof.models.tree_kernels import sum_leaves

        # scikit-learn compares in single precision too.
        rows = np.ascontiguousarray(X, dtype=np.float32)
        if rows.shape[1:] != (self.forest.n_features_in_,) or not np.isfinite(rows).all():
            return self.forest.predict_proba(X)
        totals = np.zeros((len(rows), self.values.shape[1]))
        sum_leaves(self.nodes, self.values, self.starts, rows, totals)
        return totals / len(self.starts)


def _pack(tree: Any) -> tuple[np.ndarray, np.ndarray]:
    """A scikit-learn tree's nodes and class shares, renumbered so that siblings are adjacent."""
    from foldproof.models.tree_kernels import NODE

    inner = np.flatnonzero(tree.children_left >= 0)
    order = np.r_[0, np.column_stack([tree.children_left, tree.children_right])[inner].ravel()]
    place = np.argsort(order)
    nodes = np.zeros(len(order), NODE)
    nodes["threshold"], nodes["left"] = np.inf, np.arange(len(order))
    nodes["threshold"][place[inner]] = tree.threshold[inner]
    nodes["feature"][place[inner]] = tree.feature[inner]
    nodes["left"][place[inner]] = place[tree.children_left[inner]]
    return nodes, tree.value[order, 0]
