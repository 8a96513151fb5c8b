"""Class rebalancing, through imbalanced-learn."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from foldproof.preprocessing.base import Transformer
from foldproof.preprocessing.scale import centre_and_scale
from foldproof.preprocessing.terms import (
    CATEGORICAL,
    Types,
    by_predictor,
    column_type,
    require_complete,
)

GENERATED = -1
_NEIGHBOURS = 5


class Resample(Transformer):
    """Gives every class as many rows. Copies keep their source's index; generated rows have -1.

    SMOTE measures distance on standardised numbers and takes categories from the neighbours. It
    copies rows where there is nothing to interpolate: a class of one row, or no numeric column.
    `transform` changes nothing, since only training rows are resampled.
    """

    needs_outcome = True

    def __init__(self, method: str, types: Types, seed: int) -> None:
        self.method = method
        self.types = types
        self.seed = seed

    def _learn(self, X: pd.DataFrame, y: np.ndarray) -> None:
        pass

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X

    def fit_resample(self, X: pd.DataFrame, y: ArrayLike) -> tuple[pd.DataFrame, np.ndarray]:
        from imblearn.over_sampling import RandomOverSampler
        from imblearn.under_sampling import RandomUnderSampler

        self.fit(X, y)
        outcome = np.asarray(y)
        if len(np.unique(outcome)) < 2:
            return X, outcome
        numbers = [c for c in X.columns if column_type(c, self.types) not in CATEGORICAL]
        if self.method == "smote" and numbers:
            return self._smote(X, outcome, numbers)
        kind = RandomUnderSampler if self.method == "undersample" else RandomOverSampler
        rows = kind(random_state=self.seed).fit_resample(np.arange(len(X))[:, None], outcome)[0]
        return X.iloc[rows[:, 0]], outcome[rows[:, 0]]

    def _smote(
        self, X: pd.DataFrame, y: np.ndarray, numbers: list[str]
    ) -> tuple[pd.DataFrame, np.ndarray]:
        from imblearn.over_sampling import SMOTE, SMOTENC

        require_complete(X, "SMOTE")
        centres, scales = centre_and_scale(X[numbers].to_numpy())
        # A predictor's indicators travel as one code, so that a new row has exactly one level.
        groups = list(by_predictor(X.columns.drop(numbers), self.types).values())
        coded = [np.unique(X[g].to_numpy(), axis=0, return_inverse=True) for g in groups]
        space = np.column_stack([(X[numbers] - centres) / scales, *(codes for _, codes in coded)])
        categories = list(range(len(numbers), space.shape[1]))

        classes, counts = np.unique(y, return_counts=True)
        random = np.random.RandomState(self.seed)
        frames, outcomes = [X], [y]
        for label, count in zip(classes, counts, strict=True):
            if not (wanted := counts.max() - count):
                continue
            outcomes.append(np.full(wanted, label))
            if count == 1:
                frames.append(X.iloc[np.flatnonzero(y == label).repeat(wanted)])
                continue
            options = {
                "sampling_strategy": {label: counts.max()},
                "k_neighbors": int(min(_NEIGHBOURS, count - 1)),
                "random_state": random,
            }
            sampler = SMOTENC(categories, **options) if groups else SMOTE(**options)
            new = sampler.fit_resample(space, y)[0][len(X) :]
            made = dict(zip(numbers, (new[:, : len(numbers)] * scales + centres).T, strict=True))
            for group, (patterns, _), j in zip(groups, coded, categories, strict=True):
                made |= zip(group, patterns[new[:, j].astype(int)].T, strict=True)
            frames.append(pd.DataFrame(made, np.full(wanted, GENERATED), X.columns))
        return pd.concat(frames), np.concatenate(outcomes)
