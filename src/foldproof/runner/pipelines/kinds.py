"""What part an estimator plays in a pipeline."""

import inspect
from contextlib import suppress
from pathlib import Path
from typing import Any

from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.feature_selection import SelectorMixin
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.model_selection._search import BaseSearchCV
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import get_tags

from foldproof.probes.properties.surroundings import LIBRARIES, is_installed
from foldproof.record.steps import Location, StepKind

CHOOSERS = (BaseSearchCV, TunedThresholdClassifierCV)
_CONTAINERS = (
    *CHOOSERS,
    *(Pipeline, ColumnTransformer, FeatureUnion, FrozenEstimator, CalibratedClassifierCV),
    *(TransformedTargetRegressor, FixedThresholdClassifier),
)
_ENSEMBLES = ("Stacking", "Voting", "Bagging", "OneVs")


def from_library(thing: Any) -> bool:
    """Of a class or a function."""
    return str(getattr(thing, "__module__", "")).partition(".")[0] in LIBRARIES


def is_custom(estimator: Any) -> bool:
    return isinstance(estimator, FunctionTransformer) or not from_library(type(estimator))


def is_container(estimator: Any) -> bool:
    """A library's estimator that only hands rows on to others."""
    known = isinstance(estimator, _CONTAINERS) or type(estimator).__name__.startswith(_ENSEMBLES)
    return known and not is_custom(estimator)


def is_model(estimator: Any) -> bool:
    return (
        hasattr(estimator, "predict")
        and not hasattr(estimator, "transform")
        or (_tag(estimator, "estimator_type") in ("classifier", "regressor"))
    )


def kind_of(estimator: Any) -> StepKind:
    name = type(estimator).__name__.lower()
    if hasattr(estimator, "fit_resample"):
        return "resample"
    if is_model(estimator):
        return "fit"
    if isinstance(estimator, SelectorMixin) or "select" in name:
        return "select"
    if "imput" in name:
        return "impute"
    return "preprocess" if _tag(estimator, "requires_fit") is not False else "transform"


def needs_outcomes(estimator: Any) -> bool:
    """A pipeline hands outcomes to every step. Most ignore them, which the replays test."""
    required = getattr(_tag(estimator, "target_tags"), "required", False)
    return required or kind_of(estimator) in ("fit", "resample")


def is_weighted(estimator: Any) -> bool:
    weights = getattr(estimator, "class_weight", None)
    rebalances = weights is not None or hasattr(estimator, "sampling_strategy")
    return rebalances or getattr(estimator, "scale_pos_weight", None) not in (None, 1)


def place_of(estimator: Any, method: str, otherwise: Location) -> Location:
    return written_at(estimator, method) or otherwise


def written_at(estimator: Any, method: str) -> Location | None:
    """Where a custom step's method is written."""
    names = (method, "transform", "fit") if method == "fit_transform" else (method,)
    if isinstance(estimator, FunctionTransformer):
        functions = [getattr(estimator.func, "func", estimator.func)]
    else:
        functions = [getattr(type(estimator), name, None) for name in names]
    for function in map(inspect.unwrap, filter(callable, functions)):
        if inspect.isfunction(function) and not is_installed(function.__module__):
            return located(function.__code__.co_filename, function.__code__.co_firstlineno)
    return None


def located(file: str, line: int) -> Location:
    with suppress(ValueError):
        file = str(Path(file).relative_to(Path.cwd()))
    return Location(file, line)


def _tag(estimator: Any, name: str) -> Any:
    try:
        return getattr(get_tags(estimator), name)
    except AttributeError:  # A hand-written step need not have tags.
        return None
