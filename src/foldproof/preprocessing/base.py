"""What every preprocessing step offers the runner."""

from collections.abc import Iterator
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator


class Transformer(BaseEstimator):
    """Takes and gives a float DataFrame, and keeps its index.

    Once fitted, `sources_` maps each output column to the input columns that it stands for, and
    `formulas_` gives each new or changed one as a NumPy expression in `{0}`, `{1}`: its sources.
    """

    needs_outcome = False

    @property
    def learns(self) -> bool:
        """Whether the rows that it is fitted on shape its output."""
        return True

    def fit(self, X: pd.DataFrame, y: ArrayLike | None = None) -> Self:
        self._pass_through(X)
        self._learn(X, np.asarray(y))
        return self

    def fit_transform(self, X: pd.DataFrame, y: ArrayLike | None = None) -> pd.DataFrame:
        return self.fit(X, y).transform(X)

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        if not (made := self._compute(X)):
            return self._outputs(X).astype(np.float64)
        values = np.empty((len(X), len(self.sources_)), order="F")
        old = dict(zip(X.columns.tolist(), X.to_numpy().T, strict=True))
        for j, column in enumerate(self.sources_):
            values[:, j] = made[column] if column in made else old[column]
        return pd.DataFrame(values, X.index, list(self.sources_), copy=False)

    def _outputs(self, X: pd.DataFrame) -> pd.DataFrame:
        """The columns of `X` that this step gives, in its order."""
        names = list(self.sources_)
        return X.copy(deep=False) if X.columns.tolist() == names else X[names]

    def _pass_through(self, X: pd.DataFrame) -> None:
        self.sources_: dict[str, tuple[str, ...]] = {name: (name,) for name in X.columns.tolist()}
        self.formulas_: dict[str, str] = {}

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> None:
        raise NotImplementedError

    def _compute(self, X: pd.DataFrame) -> dict[str, np.ndarray]:
        """The new and changed columns."""
        raise NotImplementedError

    def _expand(self, expansions: dict[str, list[str]]) -> None:
        """Put each column's expansions in its place."""
        sources: dict[str, tuple[str, ...]] = {}
        for column in self.sources_:
            for name in expansions.get(column, [column]):
                if name in sources:
                    raise ValueError(f"two model columns would be called `{name}`; rename one")
                sources[name] = (column,)
        self.sources_ = sources


def column_blocks(values: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Columns as contiguous rows, as many at a time as stay in cache."""
    step = max(1, 100_000 // max(len(values), 1))
    for start in range(0, values.shape[1], step):
        block = slice(start, start + step)
        yield block, np.ascontiguousarray(values[:, block].T)


def minus(value: float) -> str:
    """`{0} - value` as it would be written, with every digit kept."""
    return f"{{0}} {'+' if value < 0 else '-'} {abs(float(value))!r}"
