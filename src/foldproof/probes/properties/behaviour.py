"""A custom step does not say what it is, so it is known by what it does."""

import re
from inspect import unwrap
from numbers import Real
from typing import Any
from zlib import crc32

import numpy as np
from sklearn.base import BaseEstimator

from foldproof.record.steps import StepKind

_CHOICES = ("best_score_", "best_threshold_", "threshold_", "best_iteration", "best_score")
_PICKED = re.compile("best|chosen|thresh|cut|alpha|lambda|penalty")


def acts_as(before: np.ndarray, after: np.ndarray, otherwise: StepKind) -> StepKind:
    """A selector keeps some columns as they are, and an imputer fills gaps and no more."""
    if len(before) != len(after):
        return otherwise
    columns = {column.tobytes() for column in before.T}
    if after.shape[1] < before.shape[1] and all(c.tobytes() in columns for c in after.T):
        return "select"
    gaps = np.isnan(before)
    if after.shape == before.shape and gaps.any() and (gaps | (before == after)).all():
        return "impute"
    return otherwise


def selection_scores(selector: Any, columns: int) -> np.ndarray:
    """A selection often stays put while the scores behind it move."""
    inner = getattr(selector, "estimator_", None)
    found = [getattr(inner, name, None) for name in ("coef_", "feature_importances_")]
    for name, value in vars(unwrap(selector)).items():
        if isinstance(value, dict) and name.endswith("_"):
            found.append([score for score in value.values() if isinstance(score, float)])
        elif getattr(value, "shape", None) == (columns,) and name.endswith("_"):
            found.append(value)
    return _row(found)


def model_choices(model: Any) -> np.ndarray:
    """Whatever a model picked for itself: settings, a threshold or a stopping round."""
    results = vars(model).get("cv_results_", {})
    scores = [value for name, value in results.items() if name.startswith("mean_test")]
    return _row([getattr(model, name, None) for name in _CHOICES] + scores)


def settings(model: Any) -> np.ndarray:
    """What a custom model holds that looks picked from a list, where a fitted number does not."""
    found: list[Any] = []
    for name, value in vars(model).items():
        inner = value.get_params(deep=True) if isinstance(value, BaseEstimator) else value
        for each in inner.values() if isinstance(inner, dict) else [inner]:
            if isinstance(each, str):
                found.append(float(crc32(each.encode())))
            elif isinstance(each, Real):
                named = inner is not value or _PICKED.search(name)
                found.append(each if named or float(f"{each:.3g}") == round(each, 12) else np.nan)
    return _row(found)


def _row(values: list[Any]) -> np.ndarray:
    arrays = (np.ravel(value) for value in values if value is not None)
    return np.concatenate([[], *(a for a in arrays if a.dtype.kind in "iuf")])[None, :]
