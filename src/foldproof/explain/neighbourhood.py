"""lime's perturbed rows, drawn once for a seed and used for every case.

lime draws each column's quartile or level from the reference rows alone. The case decides only
which draws count as matching it, so cases can share the draws and the model's predictions.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from lime.discretize import QuartileDiscretizer
from lime.lime_tabular import LimeTabularExplainer

_MISSING = -1


class _Quartiles(QuartileDiscretizer):
    def undiscretize(self, data: np.ndarray) -> np.ndarray:
        self.drawn = data.copy()
        return super().undiscretize(data)

    def get_undiscretize_values(self, feature: int, values: np.ndarray) -> np.ndarray:
        drawn = super().get_undiscretize_values(feature, values)
        # For a quartile of one value, lime returns that value's z-score in place of the value.
        low, high = np.array(self.mins[feature])[values], np.array(self.maxs[feature])[values]
        return np.where(low == high, low, drawn)


class Neighbourhood:
    """Draws rows like the reference's, and says which bin each value of a row is in.

    lime cannot take missing values. In a column that has some, being missing is one more bin,
    drawn as often as it occurs in the reference.
    """

    def __init__(self, reference: pd.DataFrame, categorical: Mapping[str, Sequence[str]]) -> None:
        self.names = list(reference.columns)
        self._levels = {j: categorical[c] for j, c in enumerate(self.names) if c in categorical}
        values = reference.to_numpy(np.float64, copy=True)
        self._gaps = np.isnan(values).mean(axis=0)
        for j in np.flatnonzero(self._gaps):
            # Repeating the observed values keeps their distribution.
            seen = values[~np.isnan(values[:, j]), j]
            values[:, j] = np.resize(np.random.default_rng(0).permutation(seen), len(values))
        self._random = np.random.RandomState(0)
        self._row = values[0]
        self._quartiles = _Quartiles(values, self._levels, self.names, random_state=self._random)
        self.explainer = LimeTabularExplainer(
            values,
            feature_names=self.names,
            categorical_features=list(self._levels),
            discretizer=self._quartiles,
            random_state=self._random,
        )

    def draw(self, seed: int, samples: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows that lime would put after the case itself, and their bins."""
        self._random.seed(seed)
        rows = self.explainer._LimeTabularExplainer__data_inverse(self._row, samples)[1][1:]
        bins = self._quartiles.drawn
        if self._gaps.any():
            blank = self._random.random_sample(rows.shape) < self._gaps
            rows[blank], bins[blank] = np.nan, _MISSING
        return rows, bins

    def bins(self, case: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(case), _MISSING, self._quartiles.discretize(case))

    def term(self, j: int, bin_: int) -> str:
        if bin_ == _MISSING:
            return f"{self.names[j]} is missing"
        if j in self._levels:
            levels = self._levels[j]
            return f"{self.names[j]}={levels[bin_] if bin_ < len(levels) else '(a new level)'}"
        return self._quartiles.names[j][bin_]
