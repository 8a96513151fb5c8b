"""What an estimator is and holds, told from its methods, its parts and its fitted state."""

from __future__ import annotations

import re
from collections.abc import Iterator
from numbers import Integral
from typing import Any

from .values import is_a, is_from, kind, labels, np

PREDICTS = (
    *("predict", "predict_proba", "predict_log_proba", "decision_function", "inplace_predict"),
    *("predict_on_batch", "predict_classes", "get_prediction", "score_samples", "apply"),
    *("staged_predict", "staged_predict_proba", "staged_decision_function"),
)
# What these learn is a vocabulary or a layout.
VOCABULARIES = (
    *("LabelEncoder", "LabelBinarizer", "MultiLabelBinarizer", "OneHotEncoder", "OrdinalEncoder"),
    *("CountVectorizer", "DictVectorizer", "BinaryEncoder", "BaseRandomProjection", "RBFSampler"),
)
CONTAINERS = ("Pipeline", "ColumnTransformer", "FeatureUnion")
WEIGHTS = ("class_weight", "scale_pos_weight", "is_unbalance")
SEEDS = ("random_state", "seed", "random_seed")
# Settings that make no other candidate of a model.
INCIDENTAL = (*SEEDS, "n_jobs", "verbose", "verbosity")
NETWORK = ("units", "filters", "rate", "activation", "learning_rate")
# Arguments that hold the sets to score during training.
WATCHED = ("eval_set", "evals", "valid_sets", "validation_data")
WATCHED_APART = (("eval_X", "eval_y"), ("X_val", "y_val"))
MOST_MEMBERS = 500


def has(value: Any, name: str) -> bool:
    try:
        return hasattr(value, name)
    except Exception:
        return False


def is_estimator(value: Any) -> bool:
    if kind(value) != "object" or is_from(value, "statsmodels", "scipy"):
        return False
    return hasattr(type(value), "fit") or is_a(value, "Booster", "FrozenEstimator")


def is_keras(value: Any) -> bool:
    return is_from(value, "keras", "tf_keras") and is_a(value, "Model")


def is_search(value: Any) -> bool:
    return is_a(value, "BaseSearchCV", "OptunaSearchCV")


def settings(estimator: Any) -> dict[str, Any]:
    try:
        return dict(estimator.get_params(deep=False))
    except Exception:
        return {}


def members(value: Any, depth: int = 0) -> Iterator[Any]:
    """An estimator, and the estimators and functions in its settings, in a fixed order."""
    if is_estimator(value) or callable(value):
        yield value
    inner = settings(value) if is_estimator(value) else value
    if kind(inner) in ("list", "dict") and depth < 12:
        for item in list(inner.values() if kind(inner) == "dict" else inner)[:MOST_MEMBERS]:
            yield from members(item, depth + 1)


def described(value: Any, depth: int = 0) -> str:
    """Settings as text that is the same in every run."""
    if is_keras(value):
        parts: list[Any] = [*value.layers, getattr(value, "optimizer", None)]
        configs = [part.get_config() for part in parts if has(part, "get_config")]
        return described([[config.get(name) for name in NETWORK] for config in configs])
    if is_estimator(value):
        return type(value).__name__ + described(settings(value), depth + 1)
    if kind(value) == "dict" and depth < 12:
        kept = {key: item for key, item in value.items() if key not in INCIDENTAL}
        return described([[str(key), item] for key, item in kept.items()], depth + 1)
    if kind(value) == "list" and depth < 12:
        return "[" + ",".join(described(item, depth + 1) for item in value[:MOST_MEMBERS]) + "]"
    if kind(value) == "number":
        return f"{value:.9g}"
    if kind(value) in ("frame", "series", "array"):
        return str(np.asarray(value).ravel()[:MOST_MEMBERS].tolist())
    return (
        type(value).__name__ if kind(value) == "object" else re.sub(" at 0x\\w+", "", repr(value))
    )


def steps(estimator: Any) -> list[Any]:
    """The leaves of a pipeline, a union or a column transformer."""
    if is_search(estimator):
        return steps(estimator.estimator)
    if not is_a(estimator, *CONTAINERS):
        return [estimator] if is_estimator(estimator) else []
    names = ("steps", "transformers_", "transformers", "transformer_list")
    listed = next(getattr(estimator, name) for name in names if has(estimator, name))
    used = [item for item in listed if len(item) < 3 or callable(item[2]) or np.size(item[2])]
    return [leaf for item in used for leaf in steps(item[1])]


def is_model(estimator: Any) -> bool:
    leaves = steps(estimator)
    if is_a(estimator, "ColumnTransformer", "FeatureUnion") or not leaves:
        return False
    last = leaves[-1]
    if has(last, "get_support") or is_a(last, "ClusterMixin", "OutlierMixin", "DensityMixin"):
        return False
    # A stack with the default last layer has no `predict` until it is fitted.
    declared = is_a(last, "ClassifierMixin", "RegressorMixin")
    return declared or has(last, "predict") or has(last, "predict_proba")


def role(leaf: Any, fitted: bool) -> str:
    """The kind of step that fitting a transformer is."""
    if has(leaf, "fit_resample"):
        return "resample"
    if has(leaf, "get_support"):
        return "select"
    if is_a(leaf, "_BaseImputer") or "Imput" in type(leaf).__name__:
        return "transform" if getattr(leaf, "strategy", "") == "constant" else "impute"
    if is_a(leaf, *VOCABULARIES) and not is_a(leaf, "TfidfVectorizer"):
        return "transform"
    if not fitted:
        return "transform" if is_a(leaf, "FunctionTransformer", "Normalizer") else "preprocess"
    if is_a(leaf, "TfidfVectorizer", "KBinsDiscretizer", "TargetEncoder"):
        return "preprocess"
    # Whether any other transformer learns is for the replays to find out.
    state = (v for name, v in vars(leaf).items() if name.endswith("_") and name[0] != "_")
    numbers = any(getattr(getattr(value, "dtype", None), "kind", "") == "f" for value in state)
    return "preprocess" if numbers and type(leaf).__module__.startswith("sklearn.") else "transform"


def seeds(estimator: Any) -> str:
    options = [settings(member) for member in members(estimator) if is_estimator(member)]
    given = (one.get(name) for one in options for name in SEEDS)
    return str([int(seed) for seed in given if isinstance(seed, Integral)])


def is_weighted(estimator: Any) -> bool:
    options = [settings(member) for member in members(estimator) if is_estimator(member)]
    return any(one.get(name) not in (None, 1, False) for one in options for name in WEIGHTS)


def prefitted(estimator: Any) -> list[Any]:
    """Members that were fitted before, and that the estimator uses as they are."""
    options = settings(estimator)
    inner = [member for member in members(estimator) if member is not estimator]
    if (
        options.get("prefit") is True
        or isinstance(options.get("cv"), str)
        and options["cv"] == "prefit"
    ):
        return inner
    return [one.estimator for one in (estimator, *inner) if is_a(one, "FrozenEstimator")]


def used_columns(estimator: Any, table: Any) -> list[int] | None:
    """The columns that get past a leading ColumnTransformer. None when all of them do."""
    first = estimator
    while is_search(first) or is_a(first, "Pipeline"):
        first = first.estimator if is_search(first) else first.steps[0][1]
    names = labels(table)
    if not is_a(first, "ColumnTransformer") or names is None:
        return None
    used: set[int] = set()
    dropped: set[int] = set()
    for _, transformer, chosen in first.transformers:
        chosen = chosen(table) if callable(chosen) else chosen
        if isinstance(chosen, slice):
            return None
        chosen = np.ravel(chosen)
        if chosen.dtype.kind == "b":
            chosen = np.flatnonzero(chosen)
        at = [names.index(c) if isinstance(c, str) else int(c) % len(names) for c in chosen]
        (dropped if isinstance(transformer, str) and transformer == "drop" else used).update(at)
    if not (isinstance(first.remainder, str) and first.remainder == "drop"):
        used |= set(range(len(names))) - dropped
    return sorted(used)


def watched_sets(call: Any, estimator: Any) -> tuple[list[Any], bool]:
    """The sets that a booster or a network scores as it trains, and whether they steer it."""
    passed = _fit_arguments(call)
    given = next((passed[name] for name in WATCHED if name in passed), None)
    for x, y in WATCHED_APART:
        if (inputs := passed.get(x)) is not None:
            pair: Any = inputs, passed.get(y)
            given = list(zip(*pair)) if isinstance(inputs, tuple) else [pair]
    if given is None and call.name == "train" and kind(call.value(3)) == "list":
        given = call.value(3)
    if given is None:
        return [], False
    single = kind(given) != "list" or (len(given) > 1 and kind(given[0]) in ("frame", "array"))
    learner = (steps(estimator) or [estimator])[-1]
    options = {**(learner if isinstance(learner, dict) else settings(learner)), **passed}
    callbacks = options.get("callbacks") or []
    callbacks = callbacks if kind(callbacks) == "list" else [callbacks]
    stops = any(value for name, value in options.items() if name.startswith("early_stopping"))
    stops = stops and getattr(learner, "do_early_stopping_", True)
    stops = stops or is_from(learner, "catboost") and options.get("use_best_model") is not False
    return [given] if single else list(given), stops or any(map(_steers, callbacks))


def _fit_arguments(call: Any) -> dict[str, Any]:
    """By their own names, though they go through a pipeline or a cross-validation."""
    passed = {name: arg.value for name, arg in call.kwargs.items()}
    if kind(packed := call.value(None, "params", "fit_params")) == "dict":
        passed.update(packed)
    return {name.rpartition("__")[2]: value for name, value in passed.items() if value is not None}


def _steers(callback: Any) -> bool:
    if is_a(callback, "ModelCheckpoint") and not callback.save_best_only:
        return False
    name = type(callback).__name__
    steering = "EarlyStopping" in name or name in ("ReduceLROnPlateau", "ModelCheckpoint")
    return steering and str(getattr(callback, "monitor", "val_")).startswith("val_")
