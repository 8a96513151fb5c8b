"""Judge an imputer by hiding values that are known."""

import numpy as np
import pandas as pd
from sklearn.base import clone

from foldproof.preprocessing.base import Transformer
from foldproof.preprocessing.terms import CATEGORICAL, Types, column_type

_SHARE = 0.1


def reconstruction_scores(
    imputer: Transformer, X: pd.DataFrame, types: Types, seed: int
) -> dict[str, float]:
    """Hide a tenth of each incomplete column's observed values, refit, and score their return.

    Errors are divided by the column's standard deviation, and each score is a mean over columns:
    NaN if there is none of its kind. Where nothing is missing, every column takes part.
    """
    truth = X.to_numpy(np.float64)
    missing = np.isnan(truth)
    random = np.random.default_rng(seed)
    hidden = np.zeros_like(missing)
    for j in np.flatnonzero(missing.any(axis=0) | ~missing.any()):
        if len(seen := np.flatnonzero(~missing[:, j])) > 1:
            hidden[random.choice(seen, max(1, round(_SHARE * len(seen))), replace=False), j] = True
    restored = clone(imputer).fit_transform(X.mask(hidden)).to_numpy()

    scores: dict[str, list[float]] = {"nrmse": [], "nmae": [], "categorical_accuracy": []}
    for j in np.flatnonzero(hidden.any(axis=0)):
        errors = restored[hidden[:, j], j] - truth[hidden[:, j], j]
        if column_type(X.columns[j], types) in CATEGORICAL:
            scores["categorical_accuracy"].append(np.mean(errors == 0))
        elif np.nanmin(truth[:, j]) < np.nanmax(truth[:, j]):
            errors /= np.nanstd(truth[:, j], ddof=1)
            scores["nrmse"].append(np.sqrt(np.mean(errors**2)))
            scores["nmae"].append(np.mean(np.abs(errors)))
    return {name: float(np.mean(each)) if each else np.nan for name, each in scores.items()}
