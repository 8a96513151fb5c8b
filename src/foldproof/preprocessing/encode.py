"""Indicator columns for categories."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from foldproof.preprocessing.base import Transformer
from foldproof.preprocessing.terms import LEVEL


class OneHot(Transformer):
    """Turns level codes into columns `name=level`. A missing code is missing in all of them."""

    def __init__(self, levels: Mapping[str, Sequence[str]]) -> None:
        self.levels = levels

    @property
    def learns(self) -> bool:
        return False

    def _nominal(self, X: pd.DataFrame) -> list[str]:
        return [name for name in X.columns.tolist() if name in self.levels]

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> None:
        self._codes: dict[str, int] = {}
        expansions: dict[str, list[str]] = {}
        for column in self._nominal(X):
            names = [f"{column}{LEVEL}{level}" for level in self.levels[column]]
            expansions[column] = names
            self._codes |= {name: k for k, name in enumerate(names)}
        self._expand(expansions)
        self.formulas_ = {name: f"({{0}} == {code})" for name, code in self._codes.items()}

    def _compute(self, X: pd.DataFrame) -> dict[str, np.ndarray]:
        made = {}
        for column in self._nominal(X):
            codes = X[column].to_numpy()
            if ((codes != np.clip(np.rint(codes), 0, None)) & ~np.isnan(codes)).any():
                raise ValueError(f"an earlier step changed the codes of the category {column}")
        for name, code in self._codes.items():
            codes = X[self.sources_[name][0]].to_numpy()
            unknown = np.isnan(codes)
            made[name] = (
                np.where(unknown, np.nan, codes == code) if unknown.any() else codes == code
            )
        return made
