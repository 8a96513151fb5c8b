"""The estimators that a spec can name. A new kind is one builder and one line of `KINDS`."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from foldproof.errors import suggest

# The setting, what is wrong with it, and the remedy.
SettingProblem = tuple[str, str, str]

# Settings that the spec or the runner decides elsewhere.
_DECIDED_ELSEWHERE = {
    "n_jobs": "remove it; `--jobs` spreads the work",
    "class_weight": "move it beside `settings`, as the model's own `class_weight`",
    "class_order": "remove it; the order is that of the outcome's classes",
    "outcome_kind": "remove it; the outcome's `kind` decides this",
    "probability": "remove it; the model's `calibrate` gives probabilities",
    "warm_start": "remove it; each fit starts afresh",
    "early_stopping_rounds": "remove it, and put `n_estimators` in the `grid`",
}
# Settings with an entry for each column, which only the real data can check.
_PER_COLUMN = (
    "monotonic_cst",
    "monotone_constraints",
    "interaction_constraints",
    "feature_weights",
    "feature_types",
)


def _regression(outcome_kind: str) -> BaseEstimator:
    from foldproof.models.regression import Regression

    return Regression(outcome_kind)


def _penalised(outcome_kind: str) -> BaseEstimator:
    from sklearn.linear_model import ElasticNet, LogisticRegression

    return (ElasticNet if outcome_kind == "continuous" else LogisticRegression)(max_iter=5000)


def _linear_svm(outcome_kind: str) -> BaseEstimator:
    from sklearn.svm import LinearSVC, LinearSVR

    return (LinearSVR if outcome_kind == "continuous" else LinearSVC)(max_iter=5000)


def _svm(outcome_kind: str) -> BaseEstimator:
    from sklearn.svm import SVC, SVR

    return SVR() if outcome_kind == "continuous" else SVC()


def _random_forest(outcome_kind: str) -> BaseEstimator:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    return RandomForestRegressor() if outcome_kind == "continuous" else RandomForestClassifier()


def _xgboost(outcome_kind: str) -> BaseEstimator:
    from foldproof.models.boosting import BoostedTrees

    return BoostedTrees(outcome_kind)


def _expectile_forest(outcome_kind: str) -> BaseEstimator:
    from foldproof.models.expectile_forest import ExpectileForestClassifier

    return ExpectileForestClassifier()


def _neural(outcome_kind: str) -> BaseEstimator:
    from foldproof.models.neural import NeuralNetwork

    return NeuralNetwork(outcome_kind)


@dataclass(frozen=True)
class Kind:
    build: Callable[[str], BaseEstimator]
    accepts_missing: bool = False
    # Whether the library finds some wrong settings only once it fits.
    needs_trial: bool = False


KINDS = {
    "regression": Kind(_regression),
    "penalised": Kind(_penalised, needs_trial=True),
    "linear_svm": Kind(_linear_svm, needs_trial=True),
    "svm": Kind(_svm, needs_trial=True),
    "random_forest": Kind(_random_forest, accepts_missing=True, needs_trial=True),
    "xgboost": Kind(_xgboost, accepts_missing=True, needs_trial=True),
    "expectile_forest": Kind(_expectile_forest),
    "neural": Kind(_neural),
}


def accepts_missing(kind: str) -> bool:
    return KINDS[kind].accepts_missing


def make_estimator(
    kind: str,
    outcome_kind: str,
    settings: Mapping[str, Any],
    *,
    seed: int,
    class_weight: str | None = None,
    classes: int | None = None,
) -> BaseEstimator:
    """An unfitted, single-threaded estimator. A `random_state` in `settings` overrides `seed`.

    `classes` is how many the outcome has, so that one absent from a fold keeps its place in the
    expectile forest's order.
    """
    estimator = KINDS[kind].build(outcome_kind)
    known = estimator.get_params()
    chosen = dict(settings)
    if chosen.get("random_state") is None and ("random_state" in known or kind == "xgboost"):
        chosen["random_state"] = seed
    if kind == "xgboost":
        chosen = {"n_estimators": chosen.pop("n_estimators", 100), "settings": chosen}
    if "solver" in known and (chosen.get("l1_ratio") or chosen.get("penalty") == "l1"):
        chosen.setdefault("solver", "saga")
    if "class_order" in known and classes:
        chosen["class_order"] = list(range(classes))
    if class_weight:
        # Only a forest has subsamples to balance.
        chosen["class_weight"] = class_weight if kind == "random_forest" else "balanced"
    return estimator.set_params(**chosen)


def setting_problems(
    kind: str, outcome_kind: str, settings: Mapping[str, Any], *, class_weight: str | None = None
) -> list[SettingProblem]:
    """What is wrong with a model, found without its data.

    A problem with the model's own `kind` or `class_weight` is listed under that name.
    """
    if kind == "expectile_forest" and outcome_kind not in ("binary", "ordinal"):
        message = f"an expectile forest needs ordered classes, and the outcome is {outcome_kind}"
        return [("kind", message, "declare an `ordinal` outcome, or use `random_forest`")]
    problems = []
    estimator = KINDS[kind].build(outcome_kind)
    if class_weight and (outcome_kind == "continuous" or not hasattr(estimator, "class_weight")):
        message = f"{kind} takes no class weights when the outcome is {outcome_kind}"
        problems.append(("class_weight", message, "remove `class_weight`"))

    known = _setting_names(kind, estimator)
    usable = {}
    for name, value in settings.items():
        if name in _DECIDED_ELSEWHERE:
            problems.append((name, f"`{name}` is not for `settings`", _DECIDED_ELSEWHERE[name]))
        elif name not in known:
            remedy = suggest(name, known) if known else "remove it, or use `kind: penalised`"
            problems.append((name, f"{kind} has no setting `{name}`", remedy))
        elif refusal := _refusal(kind, outcome_kind, {name: value}, trial=kind == "xgboost"):
            problems.append((name, refusal, f"change `{name}`"))
        else:
            usable[name] = value
    if usable and (refusal := _refusal(kind, outcome_kind, usable, KINDS[kind].needs_trial)):
        problems.append((next(iter(usable)), refusal, "choose settings that go together"))
    return problems


def _setting_names(kind: str, estimator: BaseEstimator) -> list[str]:
    if kind == "xgboost":
        from xgboost import XGBRegressor

        estimator = XGBRegressor()
    return [name for name in estimator.get_params() if name not in _DECIDED_ELSEWHERE]


def _refusal(kind: str, outcome_kind: str, settings: dict[str, Any], trial: bool) -> str | None:
    """The library's own objection to these settings, if it has one."""
    general = {name: value for name, value in settings.items() if name not in _PER_COLUMN}
    estimator = make_estimator(kind, outcome_kind, general, seed=0)
    try:
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
        if trial:
            _try_on_toy_rows(estimator, outcome_kind)
    except (ValueError, TypeError) as error:
        return str(error).strip().splitlines()[0]
    return None


def _try_on_toy_rows(estimator: BaseEstimator, outcome_kind: str) -> None:
    if hasattr(estimator, "n_estimators"):
        estimator.set_params(n_estimators=1)
    rows = np.arange(1, 7)
    outcome = {"continuous": rows / 7, "binary": rows % 2}.get(outcome_kind, rows % 3)
    with warnings.catch_warnings(action="ignore"):
        estimator.fit(rows[:, None] / 7, outcome)
