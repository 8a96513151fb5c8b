"""Capping of extreme values."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from foldproof.preprocessing.base import Transformer


class Cap(Transformer):
    """Clips columns at stated `limits`, or else at their training `quantiles`."""

    def __init__(
        self,
        columns: Sequence[str],
        quantiles: tuple[float, float] = (0.01, 0.99),
        limits: tuple[float | None, float | None] | None = None,
    ) -> None:
        self.columns = columns
        self.quantiles = quantiles
        self.limits = limits

    @property
    def learns(self) -> bool:
        return self.limits is None

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> None:
        self.limits_: dict[str, tuple[float | None, float | None]] = {}
        for column in X.columns.intersection(list(self.columns)):
            if self.limits is None and X[column].isna().all():
                continue
            low, high = self.limits or X[column].quantile(list(self.quantiles)).tolist()
            self.limits_[column] = low, high
            self.formulas_[column] = f"np.clip({{0}}, {low!r}, {high!r})"

    def _compute(self, X: pd.DataFrame) -> dict[str, np.ndarray]:
        return {c: np.clip(X[c].to_numpy(), *limits) for c, limits in self.limits_.items()}
