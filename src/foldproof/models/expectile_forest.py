"""A random forest for ordered classes, whose trees minimise asymmetric squared loss."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, RealNotInt, StrOptions
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from foldproof.models.expectile_kernels import MOST_CLASSES, MOST_ROWS
from foldproof.models.expectile_tree import ExpectileTree, Growth, rank_columns

_TEMPERATURES = (1e-3, 1e3)
_ROWS_PER_TASK = 16_384
_FLOATS = [np.float64, np.float32]


class ExpectileForestClassifier(ClassifierMixin, BaseEstimator):
    """An expectile random forest.

    Classes are coded 0 to K-1 in their order. Each tree takes the exact split of least asymmetric
    squared loss, and each leaf holds its rows' expectile. A row gets the class whose centroid, the
    mean prediction of its training rows, is nearest to the mean over the trees.

    Parameters
    ----------
    tau : the expectile level. Above 0.5, predicting too low a class costs more than too high.
    n_estimators : the number of trees.
    max_depth : the greatest depth, or None for no limit.
    min_samples_split : the fewest bootstrap draws that a node needs to be split.
    max_features : columns tried at each split: "sqrt", "log2", a count, a share, or None for all.
    bootstrap : whether each tree sees a bootstrap sample, or all rows.
    class_order : the labels from lowest to highest. Unless given, the order of an ordered
        categorical `y`, or else the sorted labels.
    random_state : seeds the samples and the columns tried.
    n_jobs : the number of threads. It never changes the result.

    Attributes
    ----------
    classes_ : the labels seen, sorted, as the columns of `predict_proba` are.
    codes_, centroids_ : each of those classes' place in the order, and its centroid.
    temperature_ : the scale of the softmax in `predict_proba`, fitted out of bag.
    feature_importances_ : each column's share of the loss that all splits removed.
    trees_ : the fitted trees.
    """

    _parameter_constraints = {
        "tau": [Interval(Real, 0, 1, closed="neither")],
        "n_estimators": [Interval(Integral, 1, None, closed="left")],
        "max_depth": [Interval(Integral, 1, None, closed="left"), None],
        "min_samples_split": [Interval(Integral, 2, None, closed="left")],
        "max_features": [
            Interval(Integral, 1, None, closed="left"),
            Interval(RealNotInt, 0, 1, closed="right"),
            StrOptions({"sqrt", "log2"}),
            None,
        ],
        "bootstrap": ["boolean"],
        "class_order": ["array-like", None],
        "random_state": ["random_state"],
        "n_jobs": [Integral, None],
    }

    def __init__(
        self,
        tau: float = 0.5,
        *,
        n_estimators: int = 100,
        max_depth: int | None = None,
        min_samples_split: int = 2,
        max_features: int | float | str | None = "sqrt",
        bootstrap: bool = True,
        class_order: Sequence[Any] | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.tau = tau
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.class_order = class_order
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        values, labels, growth = self._prepare(X, y)
        ranks, codes = rank_columns(values), self.codes_.astype(np.int16)[labels]

        def grow(seed: int, counts: np.ndarray) -> ExpectileTree:
            return ExpectileTree.grow(values, ranks, codes, counts, growth, seed)

        return self._assemble(grow, self._seeds(), values, labels)

    def fit_from(self, larger: "ExpectileForestClassifier", X: ArrayLike, y: ArrayLike) -> Self:
        """The result of `fit`, cut from a forest already fitted to the same rows.

        `larger` may have more trees, a greater depth and a smaller `min_samples_split`. Its other
        settings, and its integer `random_state`, must be the same as this one's.
        """
        values, labels, growth = self._prepare(X, y)
        seeds = self._seeds()
        grown = dict(zip(seeds, larger.trees_, strict=False))
        return self._assemble(lambda seed, _: grown[seed].pruned(growth), seeds, values, labels)

    def predict_expectile(self, X: ArrayLike) -> np.ndarray:
        """The mean of the trees' expectiles, on the scale of the class codes."""
        check_is_fitted(self)
        values = validate_data(self, X, reset=False, dtype=_FLOATS)

        def total(block: np.ndarray) -> np.ndarray:
            block, totals = np.ascontiguousarray(block, dtype=np.float64), np.zeros(len(block))
            for tree in self.trees_:
                tree.add_predictions(block, totals)
            return totals

        threads = effective_n_jobs(self.n_jobs)
        tasks = threads * (len(values) // (threads * _ROWS_PER_TASK) + 1)
        totals = self._map(total, np.array_split(values, tasks))
        return np.concatenate(list(totals)) / len(self.trees_)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of the nearest centroid; a tie goes to the higher class."""
        expectiles = self.predict_expectile(X)
        nearest = _least_distance(expectiles, self.centroids_) + 1e-12
        chosen = np.zeros(len(expectiles), dtype=int)
        for k in np.argsort(self.codes_):
            np.putmask(chosen, np.abs(expectiles - self.centroids_[k]) <= nearest, k)
        return self.classes_[chosen]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """A softmax of minus the distances to the centroids, over the temperature."""
        distances = np.abs(self.predict_expectile(X) - self.centroids_[:, None])
        return softmax(distances / -self.temperature_, axis=0).T

    def _prepare(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray, Growth]:
        self._validate_params()
        order, dtype = self.class_order, getattr(y, "dtype", None)
        if order is None and isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
            order = dtype.categories
        values, y = validate_data(self, X, y, dtype=_FLOATS)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        known = pd.Index(self.classes_ if order is None else order)
        if not known.is_unique:
            raise ValueError("class_order names a class twice")
        self.codes_ = known.get_indexer(self.classes_)
        if (self.codes_ < 0).any():
            raise ValueError(f"class_order lacks {self.classes_[self.codes_ < 0].tolist()}")
        if len(values) > MOST_ROWS or len(known) > MOST_CLASSES:
            raise ValueError(f"the limits are {MOST_ROWS:,} rows and {MOST_CLASSES:,} classes")
        depth = min(self.max_depth or MOST_ROWS, MOST_ROWS)
        tried = self._columns_tried(values.shape[1])
        growth = Growth(len(known), float(self.tau), int(depth), int(self.min_samples_split), tried)
        return values, labels.astype(np.int16), growth

    def _columns_tried(self, columns: int) -> int:
        wanted: Any = self.max_features
        if isinstance(wanted, str):
            wanted = np.sqrt(columns) if wanted == "sqrt" else np.log2(columns)
        elif not isinstance(wanted, Integral):
            wanted = columns * (wanted or 1)
        return max(1, min(int(wanted), columns))

    def _seeds(self) -> list[int]:
        random = check_random_state(self.random_state)
        return random.randint(2**62, size=self.n_estimators, dtype=np.int64).tolist()

    def _draw_rows(self, seed: int, rows: int) -> np.ndarray:
        """How often each row is in one tree's sample."""
        if not self.bootstrap:
            return np.ones(rows, dtype=np.int64)
        return np.bincount(np.random.default_rng(seed).integers(rows, size=rows), minlength=rows)

    def _assemble(
        self,
        make_tree: Callable[[int, np.ndarray], ExpectileTree],
        seeds: list[int],
        X: np.ndarray,
        labels: np.ndarray,
    ) -> Self:
        def make(seed: int) -> tuple[ExpectileTree, np.ndarray, np.ndarray]:
            counts = self._draw_rows(seed, len(X)).astype(np.int32)
            tree = make_tree(seed, counts)
            return tree, tree.add_predictions(X, np.zeros(len(X))), counts == 0

        self.trees_ = []
        total, out_total, out_trees = np.zeros((3, len(X)))
        gains = np.zeros(X.shape[1])
        # Sums run in the trees' order, whichever thread finishes first.
        for tree, predicted, out in self._map(make, seeds):
            self.trees_.append(tree)
            total += predicted
            out_total += np.multiply(predicted, out, out=predicted)
            out_trees += out
            gains += np.bincount(tree.nodes["feature"], tree.facts["gain"], len(gains))
        fitted = np.divide(total, len(seeds), out=total)
        self.centroids_ = np.bincount(labels, fitted) / np.bincount(labels)
        self.feature_importances_ = gains / (gains.sum() or 1)
        if (out := out_trees > 0).any():
            fitted, labels = out_total[out] / out_trees[out], labels[out]
        self.temperature_ = _fit_temperature(fitted, self.centroids_, labels)
        return self

    def _map(self, function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        if (threads := effective_n_jobs(self.n_jobs)) == 1:
            yield from map(function, items)
        else:
            with ThreadPoolExecutor(threads) as pool:
                yield from pool.map(function, items)


def _least_distance(expectiles: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return reduce(np.minimum, (np.abs(expectiles - centroid) for centroid in centroids))


def _fit_temperature(expectiles: np.ndarray, centroids: np.ndarray, labels: np.ndarray) -> float:
    """The temperature of least log loss. It works a class at a time, to spare memory."""
    least = _least_distance(expectiles, centroids)
    own = (np.abs(expectiles - centroids[labels]) - least).mean()

    def log_loss(log_temperature: float) -> float:
        sharpness = np.exp(-log_temperature)
        odds = sum(np.exp(sharpness * (least - np.abs(expectiles - each))) for each in centroids)
        return own * sharpness + np.log(odds).mean()

    return float(np.exp(minimize_scalar(log_loss, bounds=np.log(_TEMPERATURES)).x))
