"""What the imputation steps share; and the median and chained ones."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils._param_validation import Interval

from foldproof.preprocessing.base import Transformer, column_blocks
from foldproof.preprocessing.chained import ChainedImputer
from foldproof.preprocessing.terms import CATEGORICAL, Types, column_type

COUNT = [Interval(Integral, 1, None, closed="left")]


class Imputer(Transformer):
    """Keeps every column, gives categories a level seen in training, and fills each row alone.

    A column with no observed value is filled with 0. No imputer reads `y`.
    """

    types: Types

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> None:
        self._validate_params()
        self._types = np.array([column_type(column, self.types) for column in self.sources_])
        self._categorical = np.isin(self._types, CATEGORICAL)
        self._train(X.to_numpy(np.float64))

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        X = self._outputs(X)
        values = X.to_numpy(np.float64, copy=True)
        self._fill(values)
        return pd.DataFrame(values, X.index, X.columns, copy=False)

    def _train(self, values: np.ndarray) -> None:
        raise NotImplementedError

    def _fill(self, values: np.ndarray) -> None:
        """Fill the gaps in place."""
        raise NotImplementedError

    def _typical(self, values: np.ndarray) -> np.ndarray:
        """Each column's median, or its commonest level."""
        typical = np.zeros(values.shape[1])
        for block, columns in column_blocks(values):
            ordered, seen = np.sort(columns), (~np.isnan(columns)).sum(axis=1)
            low, high = (ordered[np.arange(len(seen)), k // 2] for k in (seen - 1, seen))
            typical[block] = np.where(seen, (low + high) / 2, 0)
            for j in np.flatnonzero(self._categorical[block] & (seen > 0)):
                levels, counts = np.unique(ordered[j, : seen[j]], return_counts=True)
                typical[block][j] = levels[counts.argmax()]
        return typical


class MedianImputer(Imputer):
    """The training median, or the commonest level."""

    _parameter_constraints: dict[str, Any] = {}

    def __init__(self, types: Types) -> None:
        self.types = types

    def _train(self, values: np.ndarray) -> None:
        self.statistics_ = self._typical(values)

    def _fill(self, values: np.ndarray) -> None:
        np.copyto(values, self.statistics_, where=np.isnan(values))


class ChainedStep(Imputer):
    """`ChainedImputer`, told which columns are categories. It is `engine_` once fitted."""

    _parameter_constraints = ChainedImputer._parameter_constraints

    def __init__(
        self,
        types: Types,
        *,
        max_iter: int = 10,
        tol: float = 1e-3,
        bounded: bool = True,
        sample_posterior: bool = False,
        random_state: int = 0,
    ) -> None:
        self.types = types
        self.max_iter = max_iter
        self.tol = tol
        self.bounded = bounded
        self.sample_posterior = sample_posterior
        self.random_state = random_state

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> None:
        self.engine_ = self._engine(X).fit(X)

    def fit_transform(self, X: pd.DataFrame, y: ArrayLike | None = None) -> pd.DataFrame:
        # Fitting has already filled these rows.
        self._pass_through(X)
        self.engine_ = self._engine(X)
        return pd.DataFrame(self.engine_.fit_transform(X), X.index, X.columns, copy=False)

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        X = self._outputs(X)
        return pd.DataFrame(self.engine_.transform(X), X.index, X.columns, copy=False)

    def _engine(self, X: pd.DataFrame) -> ChainedImputer:
        types = [column_type(column, self.types) for column in X.columns]
        return ChainedImputer(
            self.max_iter,
            tol=self.tol,
            categorical=[j for j, kind in enumerate(types) if kind in ("binary", "nominal")],
            ordinal=[j for j, kind in enumerate(types) if kind == "ordinal"],
            bounded=self.bounded,
            sample_posterior=self.sample_posterior,
            random_state=self.random_state,
        )


def some_rows(values: np.ndarray, most: int, seed: int) -> np.ndarray:
    """Every row, or a seeded sample of `most` in their own order."""
    if len(values) <= most:
        return values
    return values[np.sort(np.random.default_rng(seed).choice(len(values), most, replace=False))]
