"""Standardisation."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from foldproof.preprocessing.base import Transformer, column_blocks, minus
from foldproof.preprocessing.terms import Types, predictors_of


def centre_and_scale(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's observed mean and standard deviation; a scale of 1 where it does not vary."""
    centres, scales = np.zeros(values.shape[1]), np.ones(values.shape[1])

    def measure(at: slice | int, seen: np.ndarray) -> None:
        varies = seen.min(axis=-1) < seen.max(axis=-1)
        centres[at] = np.where(varies, seen.mean(axis=-1), seen[..., 0])
        scales[at] = np.where(varies, seen.std(axis=-1), 1)

    for block, columns in column_blocks(values):
        if columns.size and not np.isnan(columns).any():
            measure(block, columns)
            continue
        for j, column in enumerate(columns, block.start):
            if len(seen := column[~np.isnan(column)]):
                measure(j, seen)
    return centres, scales


class Scale(Transformer):
    """Scales the named predictors with their expansions, or else every column."""

    def __init__(self, columns: Sequence[str] | None, types: Types) -> None:
        self.columns = columns
        self.types = types

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> None:
        chosen = list(self.sources_)
        if self.columns is not None:
            named = set(self.columns)
            known = named | set(self.types)
            chosen = [c for c in chosen if named.issuperset(predictors_of(c, known))]
            X = X[chosen]
        centres, scales = centre_and_scale(X.to_numpy(np.float64))
        self.centres_ = dict(zip(chosen, centres.tolist(), strict=True))
        self.scales_ = dict(zip(chosen, scales.tolist(), strict=True))
        self.formulas_ = {c: f"({minus(self.centres_[c])}) / {self.scales_[c]!r}" for c in chosen}

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        X = self._outputs(X)
        values = X.to_numpy(np.float64) - [self.centres_.get(c, 0.0) for c in self.sources_]
        values /= [self.scales_.get(c, 1.0) for c in self.sources_]
        return pd.DataFrame(values, X.index, X.columns, copy=False)
