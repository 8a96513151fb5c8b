import pickle

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.utils.class_weight import compute_sample_weight
from xgboost import XGBClassifier

from foldproof.models.catalogue import KINDS, accepts_missing, make_estimator, setting_problems

PAIRS = [
    (kind, outcome_kind)
    for kind in KINDS
    for outcome_kind in ("binary", "multiclass", "ordinal", "continuous")
    if kind != "neural" and not setting_problems(kind, outcome_kind, {})
]


@pytest.mark.parametrize(("kind", "outcome_kind"), PAIRS)
def test_every_kind_learns_repeats_and_pickles(cohort, kind, outcome_kind):
    X, y = cohort(outcome_kind)
    X, y = (X - X.mean()) / X.std(), 2 * y  # odd class codes are absent from this fold
    settings = {"n_estimators": 10} if "forest" in kind or kind == "xgboost" else {}
    if accepts_missing(kind):
        X.iloc[::5, 2] = np.nan
    model = make_estimator(kind, outcome_kind, settings, seed=1).fit(X, y)
    assert np.corrcoef(model.predict(X), y)[0, 1] > 0.4
    assert np.array_equal(
        pickle.loads(pickle.dumps(model)).predict(X), clone(model).fit(X, y).predict(X)
    )
    assert is_classifier(model) == (outcome_kind != "continuous")
    if is_classifier(model):
        assert model.classes_.tolist() == sorted(set(y))
    if is_classifier(model) and "svm" not in kind:
        np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1, atol=1e-12)


def test_xgboost_gets_balanced_observation_weights(cohort):
    X, y = cohort("multiclass")
    settings = {"n_estimators": 5, "subsample": 0.8}
    ours = make_estimator("xgboost", "multiclass", settings, seed=3, class_weight="balanced")
    theirs = XGBClassifier(**settings, random_state=3, n_jobs=1)
    theirs.fit(X.to_numpy(), y, sample_weight=compute_sample_weight("balanced", y))
    expected = theirs.predict_proba(X.to_numpy())
    np.testing.assert_allclose(ours.fit(X, y).predict_proba(X), expected, atol=1e-6)


def test_a_stated_seed_is_used_as_given():
    assert make_estimator("random_forest", "binary", {"random_state": 4}, seed=1).random_state == 4


@pytest.mark.parametrize(
    ("kind", "settings", "expected"),
    [
        ("random_forest", {"n_estimator": 5}, "did you mean 'n_estimators'?"),
        ("random_forest", {"n_jobs": 4}, "--jobs"),
        ("random_forest", {"bootstrap": False, "max_samples": 0.5}, "go together"),
        ("expectile_forest", {"tau": 1}, "range (0.0, 1.0)"),
        ("regression", {"C": 1}, "kind: penalised"),
        ("penalised", {"solver": "lbfgs", "l1_ratio": 1}, "go together"),
        ("xgboost", {"subsample": 2}, "subsample"),
        ("xgboost", {"n_estimators": 0}, "must be an int"),
        ("neural", {"hidden": [8, "wide"]}, "number of units"),
    ],
)
def test_a_wrong_setting_is_named_with_its_remedy(kind, settings, expected):
    [(name, message, remedy)] = setting_problems(kind, "binary", settings)
    assert name in settings
    assert expected in f"{message} {remedy}"


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("penalised", {"l1_ratio": 0.5, "C": 2}),
        ("xgboost", {"monotone_constraints": "(1,0,-1)", "max_depth": 2}),
        ("random_forest", {"max_samples": 500, "monotonic_cst": [1, 0, -1]}),
    ],
)
def test_sound_settings_pass(kind, settings):
    assert setting_problems(kind, "binary", settings) == []


def test_a_model_that_does_not_suit_the_outcome_is_refused():
    assert setting_problems("expectile_forest", "multiclass", {})[0][0] == "kind"
    [(name, *_)] = setting_problems("xgboost", "continuous", {}, class_weight="balanced")
    assert name == "class_weight"
