"""A custom step does not say what it is, so it is known by what it does."""

from inspect import unwrap
from typing import Any

import numpy as np

from foldproof.record.steps import StepKind

_CHOICES = ("best_score_", "best_threshold_", "threshold_", "best_iteration", "best_score")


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
    learned = (value for name, value in vars(unwrap(selector)).items() if name.endswith("_"))
    return _row(found + [v for v in learned if getattr(v, "shape", None) == (columns,)])


def model_choices(model: Any) -> np.ndarray:
    """Whatever a model picked for itself: settings, a threshold or a stopping round."""
    results = vars(model).get("cv_results_", {})
    scores = [value for name, value in results.items() if name.startswith("mean_test")]
    return _row([getattr(model, name, None) for name in _CHOICES] + scores)


def _row(values: list[Any]) -> np.ndarray:
    arrays = (np.ravel(value) for value in values if value is not None)
    return np.concatenate([[], *(a for a in arrays if a.dtype.kind in "iuf")])[None, :]
