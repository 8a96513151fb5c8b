"""Iterative imputation by random forests."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from foldproof.preprocessing.impute import COUNT, Imputer, some_rows
from foldproof.preprocessing.terms import Types


class ForestImputer(Imputer):
    """Fills each column from the others with a small forest, round after round.

    The defaults cost about a hundredth of scikit-learn's. Forests learn from at most `max_rows`
    rows. A column that is complete in training gets one forest, in case a later row lacks it.
    """

    _parameter_constraints = {
        "n_estimators": COUNT,
        "max_iter": COUNT,
        "max_rows": COUNT,
        **{
            name: DecisionTreeRegressor._parameter_constraints[name]
            for name in ("max_depth", "max_features", "min_samples_leaf")
        },
    }

    def __init__(
        self,
        types: Types,
        *,
        n_estimators: int = 20,
        max_depth: int | None = 10,
        max_features: int | float | str | None = "sqrt",
        min_samples_leaf: int = 5,
        max_iter: int = 3,
        max_rows: int = 20_000,
        random_state: int = 0,
    ) -> None:
        self.types = types
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.max_features = max_features
        self.min_samples_leaf = min_samples_leaf
        self.max_iter = max_iter
        self.max_rows = max_rows
        self.random_state = random_state

    def _train(self, values: np.ndarray) -> None:
        self._start = self._typical(values)
        values = some_rows(values, self.max_rows, self.random_state)
        missing = np.isnan(values)
        filled, counts = np.where(missing, self._start, values), missing.sum(axis=0)
        order = [j for j in np.argsort(counts, kind="stable") if counts[j] < len(values)]
        if len(order) < 2:
            order = []
        random = np.random.RandomState(self.random_state)
        rounds: list[dict[int, _Forest]] = [{} for _ in range(self.max_iter)]
        for forests in rounds:
            for j in filter(counts.__getitem__, order):
                forests[j] = self._grow(filled[~missing[:, j]], j, random)
                filled[missing[:, j], j] = forests[j].predict(filled[missing[:, j]])
        spare = {j: self._grow(filled, j, random) for j in order if not counts[j]}
        self._sequence = [item for forests in rounds for item in (spare | forests).items()]

    def _grow(self, rows: np.ndarray, j: int, random: np.random.RandomState) -> "_Forest":
        limits = {
            "max_depth": self.max_depth,
            "max_features": self.max_features,
            "min_samples_leaf": self.min_samples_leaf,
        }
        return _Forest(rows, j, self._categorical[j], self.n_estimators, limits, random)

    def _fill(self, values: np.ndarray) -> None:
        missing = np.isnan(values)
        np.copyto(values, self._start, where=missing)
        for j, forest in self._sequence:
            if len(rows := np.flatnonzero(missing[:, j])):
                values[rows, j] = forest.predict(values[rows])


class _Forest:
    """Bagged scikit-learn trees for column `j`.

    Its own forests check and clone for each tree, which for trees this small is much of the cost.
    """

    def __init__(
        self,
        rows: np.ndarray,
        j: int,
        categorical: bool,
        trees: int,
        limits: dict[str, Any],
        random: np.random.RandomState,
    ) -> None:
        self.j = j
        self.levels, codes = np.unique(rows[:, j], return_inverse=True)
        self.votes = categorical and len(self.levels) > 2
        self.snaps = categorical
        # With two levels, squared error and Gini impurity choose the same splits.
        kind = DecisionTreeClassifier if self.votes else DecisionTreeRegressor
        inputs = np.asfortranarray(self._inputs(rows))
        targets = codes if categorical else rows[:, j]
        self.trees = []
        with config_context(skip_parameter_validation=True):
            for _ in range(trees):
                counts = np.bincount(random.randint(len(rows), size=len(rows)), minlength=len(rows))
                tree = kind(random_state=random, **limits)
                tree.fit(inputs, targets, counts.astype(np.float64), check_input=False)
                self.trees.append(tree.tree_)

    def predict(self, rows: np.ndarray) -> np.ndarray:
        inputs = self._inputs(rows)
        mean = np.mean([tree.predict(inputs) for tree in self.trees], axis=0)
        if self.votes:
            return self.levels[mean.argmax(axis=1)]
        return self.levels[(mean[:, 0] > 0.5).astype(int)] if self.snaps else mean[:, 0]

    def _inputs(self, rows: np.ndarray) -> np.ndarray:
        return np.delete(rows, self.j, axis=1).astype(np.float32)
