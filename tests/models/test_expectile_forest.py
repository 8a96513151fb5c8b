import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import expectile
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import parametrize_with_checks

from foldproof import ExpectileForestClassifier


@parametrize_with_checks([ExpectileForestClassifier(0.7, n_estimators=10)])
def test_estimator_checks(estimator, check):
    check(estimator)


def loss(y, tau):
    """By iterated reweighting, as the method was published."""
    centre, previous = y.mean(), np.inf
    while abs(centre - previous) > 1e-13:
        weights = np.where(y < centre, 1 - tau, tau)
        centre, previous = weights @ y / weights.sum(), centre
    return weights @ (y - centre) ** 2


def least_loss(X, y, tau):
    sides = (column <= value for column in X.T for value in np.unique(column)[:-1])
    return min((loss(y[left], tau) + loss(y[~left], tau) for left in sides), default=None)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    seed=st.integers(0, 2**31),
    rows=st.sampled_from([2, 7, 30, 90, 600]),
    levels=st.sampled_from([2, 5, 40, 10_000]),
    classes=st.integers(2, 7),
    tau=st.floats(0.02, 0.98),
    bootstrap=st.booleans(),
)
def test_every_node_agrees_with_a_brute_force_search(seed, rows, levels, classes, tau, bootstrap):
    random = np.random.default_rng(seed)
    X, y = random.integers(levels, size=(rows, 2)) / 7, random.integers(classes, size=rows)
    depth = 2 if rows > 100 else 4
    forest = ExpectileForestClassifier(
        tau,
        n_estimators=1,
        max_depth=depth,
        min_samples_split=3,
        max_features=None,
        bootstrap=bootstrap,
        class_order=list(range(classes)),
        random_state=seed,
    ).fit(X, y)
    [tree] = forest.trees_

    def check(at, X, y, level):
        node, fact = tree.nodes[at], tree.facts[at]
        assert fact["value"] == pytest.approx(expectile(y, tau), abs=1e-7)
        best = least_loss(X, y, tau)
        if level == depth or len(y) < 3 or best is None or len(set(y)) == 1:
            assert node["left"] == at
            return
        left = X[:, node["feature"]] <= node["threshold"]
        assert loss(y[left], tau) + loss(y[~left], tau) == pytest.approx(best, abs=1e-7)
        assert fact["gain"] == pytest.approx(loss(y, tau) - best, abs=1e-7)
        check(node["left"], X[left], y[left], level + 1)
        check(node["left"] + 1, X[~left], y[~left], level + 1)

    drawn = np.repeat(np.arange(rows), forest._draw_rows(forest._seeds()[0], rows))
    check(0, X[drawn], y[drawn], 0)


def test_threads_change_nothing(cohort):
    X, y = cohort("ordinal")
    one, three = (
        ExpectileForestClassifier(0.3, n_estimators=30, random_state=1, n_jobs=jobs).fit(X, y)
        for jobs in (1, 3)
    )
    assert np.array_equal(one.predict_proba(X), three.predict_proba(X))
    assert np.array_equal(one.predict_proba(X[:1]), three.predict_proba(X[:1]))
    assert np.array_equal(one.feature_importances_, three.feature_importances_)


def test_the_stated_order_codes_the_classes():
    X, y = np.arange(6.0)[:, None], ["low", "low", "mid", "mid", "high", "high"]
    order = ["low", "mid", "absent", "high"]
    stated = ExpectileForestClassifier(bootstrap=False, class_order=order).fit(X, y)
    typed = ExpectileForestClassifier(bootstrap=False).fit(X, pd.Categorical(y, order, True))
    for forest in (stated, typed):
        assert forest.predict_expectile(X).tolist() == [0, 0, 1, 1, 3, 3]
        assert forest.predict(X).tolist() == y
        assert forest.classes_[forest.predict_proba(X).argmax(axis=1)].tolist() == y
    with pytest.raises(ValueError, match="class_order lacks .'mid'."):
        ExpectileForestClassifier(class_order=["low", "high"]).fit(X, y)


@pytest.mark.parametrize("order", [["a", "b"], ["b", "a"]])
def test_a_tie_goes_to_the_higher_class(order):
    forest = ExpectileForestClassifier(n_estimators=3, class_order=order, random_state=0)
    assert forest.fit(np.zeros((6, 1)), ["a", "b"] * 3).predict([[0]]) == order[-1]


def test_the_temperature_is_fitted_out_of_bag(cohort):
    X, y = cohort("ordinal", 1200)
    forest = ExpectileForestClassifier(n_estimators=60, random_state=0).fit(X[:600], y[:600])
    fitted, losses = forest.temperature_, []
    for factor in (1, 0.5, 2):
        forest.temperature_ = fitted * factor
        losses.append(log_loss(y[600:], forest.predict_proba(X[600:])))
    assert np.argmin(losses) == 0


def test_neighbouring_floats_and_the_largest_ones_are_told_apart():
    low = np.nextafter(1.0, 2)
    X = np.array([[-1.7e308], [low], [np.nextafter(low, 2)], [1.7e308]])
    forest = ExpectileForestClassifier(n_estimators=1, bootstrap=False).fit(X, [0, 1, 2, 3])
    assert forest.predict_expectile(X).tolist() == [0, 1, 2, 3]
