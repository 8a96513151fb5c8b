"""Standardisation."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from foldproof.preprocessing.base import Transformer, minus
from foldproof.preprocessing.terms import Types, predictors_of


def centre_and_scale(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's observed mean and standard deviation; a scale of 1 where it does not vary."""
    centres, scales = np.zeros(values.shape[1]), np.ones(values.shape[1])
    for j, column in enumerate(values.T):
        if len(seen := column[~np.isnan(column)]):
            varies = seen.min() < seen.max()
            centres[j], scales[j] = (seen.mean(), seen.std()) if varies else (seen[0], 1)
    return centres, scales


class Scale(Transformer):
    """Scales the named predictors with their expansions, or else every column."""

    def __init__(self, columns: Sequence[str] | None, types: Types) -> None:
        self.columns = columns
        self.types = types

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> None:
        chosen = list(X.columns)
        if self.columns is not None:
            named = set(self.columns)
            known = named | set(self.types)
            chosen = [c for c in chosen if named.issuperset(predictors_of(c, known))]
        centres, scales = centre_and_scale(X[chosen].to_numpy(np.float64))
        self.centres_ = dict(zip(chosen, centres.tolist(), strict=True))
        self.scales_ = dict(zip(chosen, scales.tolist(), strict=True))
        self.formulas_ = {c: f"({minus(self.centres_[c])}) / {self.scales_[c]!r}" for c in chosen}

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        columns = list(self.sources_)
        values = X[columns].to_numpy(np.float64) - [self.centres_.get(c, 0.0) for c in columns]
        values /= [self.scales_.get(c, 1.0) for c in columns]
        return pd.DataFrame(values, X.index, columns, copy=False)
