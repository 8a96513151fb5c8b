from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import pytest

from foldproof import ExpectileForestClassifier
from foldproof.explain.trees import impurity_importance, tree_shap
from foldproof.models.catalogue import make_estimator


def expected_value(tree, row, known, at=0):
    node, counts = tree.nodes[at], tree.facts["count"]
    left = int(node["left"])
    if left == at:
        return tree.facts["value"][at]
    if node["feature"] in known:
        return expected_value(tree, row, known, left + (row[node["feature"]] > node["threshold"]))
    below = [counts[k] * expected_value(tree, row, known, k) for k in (left, left + 1)]
    return sum(below) / counts[at]


def shapley(trees, row, j):
    others = [k for k in range(len(row)) if k != j]
    return sum(
        (expected_value(tree, row, {*known, j}) - expected_value(tree, row, known))
        / (len(trees) * len(row) * comb(len(others), size))
        for tree in trees
        for size in range(len(row))
        for known in combinations(others, size)
    )


def test_expectile_forest_matches_the_definition_where_float32_cannot_tell_values_apart():
    random = np.random.default_rng(0)
    steps = random.integers(0, 6, (80, 3))
    X = 1 + steps * 1e-9
    y = np.digitize(steps.sum(axis=1) + random.normal(size=80), [6, 9])
    forest = ExpectileForestClassifier(0.7, n_estimators=4, random_state=0).fit(X, y)
    rows = X[:5].copy()
    root = forest.trees_[0].nodes[0]
    rows[0, root["feature"]] = root["threshold"]
    expected = [[shapley(forest.trees_, row, j) for j in range(3)] for row in rows]
    np.testing.assert_allclose(tree_shap(forest, rows)[:, :, 0], expected, atol=1e-7)


@pytest.mark.parametrize(
    ("kind", "outcome_kind", "classes", "outputs"),
    [
        ("random_forest", "binary", 2, 2),
        ("random_forest", "multiclass", 3, 3),
        ("random_forest", "continuous", 3, 1),
        ("xgboost", "binary", 2, 1),
        ("xgboost", "multiclass", 3, 3),
        ("xgboost", "continuous", 3, 1),
    ],
)
def test_library_trees_credit_the_column_that_matters(kind, outcome_kind, classes, outputs):
    X = pd.DataFrame(np.random.default_rng(0).random((120, 3)), columns=["a", "b<1", "c"])
    y = (X["b<1"] * classes).astype(int)
    X.iloc[::7, 0] = np.nan
    model = make_estimator(kind, outcome_kind, {"n_estimators": 8}, seed=0).fit(X, y)
    values = tree_shap(model, X[:20])
    assert values.shape == (20, 3, outputs)
    assert np.abs(values).sum(axis=(0, 2)).argmax() == impurity_importance(model).argmax() == 1


def test_a_weighted_forests_values_add_up_on_closely_spaced_data():
    random = np.random.default_rng(0)
    X, y = 1 + random.integers(40, size=(300, 3)) * 1.2e-7, random.choice(3, 300, p=[0.8, 0.1, 0.1])
    settings, weights = {"n_estimators": 5}, "balanced_subsample"
    model = make_estimator("random_forest", "multiclass", settings, seed=0, class_weight=weights)
    baselines = model.fit(X, y).predict_proba(X) - tree_shap(model, X).sum(axis=1)
    np.testing.assert_allclose(baselines, 1 / 3, atol=1e-9)


def test_a_model_without_trees_has_no_impurity_importance():
    model = make_estimator("penalised", "binary", {}, seed=0).fit([[0], [1]], [0, 1])
    assert impurity_importance(model) is None
