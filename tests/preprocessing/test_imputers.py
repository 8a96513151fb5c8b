import pickle
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.impute import KNNImputer

from foldproof.preprocessing.masking import reconstruction_scores

IMPUTERS = [
    {"method": "median"},
    {"method": "knn"},
    {"method": "chained"},
    {"method": "chained", "imputations": 5},
    {"method": "forest", "settings": {"n_estimators": 5, "max_iter": 2}},
    pytest.param(
        {"method": "autoencoder", "settings": {"epochs": 5}},
        marks=pytest.mark.skipif(not find_spec("tensorflow"), reason="needs the neural extra"),
    ),
]


@pytest.fixture
def gappy(patients):
    return patients.mask(np.random.default_rng(1).random(patients.shape) < 0.15)


@pytest.mark.parametrize("keys", IMPUTERS, ids=str)
def test_the_contract_of_every_imputer(step, patients, gappy, keys):
    X = gappy.assign(empty=np.nan, constant=gappy["age"] * 0 + 2)
    training, new = X[:300].assign(pulse=patients["pulse"]), X[300:].assign(empty=1.0)
    new.iloc[0] = np.nan
    imputer = step("impute", **keys)
    completed = imputer.fit_transform(training)
    assert_frame_equal(completed, imputer.transform(training))
    filled = pickle.loads(pickle.dumps(imputer)).transform(new)

    for before, after in ((training, completed), (new, filled)):
        assert np.isfinite(after).all(axis=None)
        assert_frame_equal(after.where(before.notna()), before)
        for column in ("site", "smoker", "grade"):
            assert set(after[column]) <= set(patients[column])
    if keys["method"] != "median":
        lacking = new["pulse"].isna()
        assert filled["pulse"][lacking].corr(patients["pulse"]) > 0.5

    # A row is filled the same alone, in another order, or among changed rows.
    assert_frame_equal(imputer.transform(new[:1]), filled[:1])
    assert_frame_equal(imputer.transform(new[::-1]), filled[::-1])
    others = pd.concat([new[:50].assign(age=np.nan, weight=1e9), new[50:]])
    assert_frame_equal(imputer.transform(others)[50:], filled[50:])


@pytest.mark.parametrize("keys", IMPUTERS[:-1], ids=str)
def test_a_table_with_nothing_to_learn_from(step, keys):
    for X in (pd.DataFrame({"age": [np.nan] * 3}), pd.DataFrame({"age": [0, np.nan]})):
        assert (step("impute", **keys).fit_transform(X) == 0).all(axis=None)


def test_imputations_differ_by_seed(step, gappy):
    first, again, second = (
        step("impute", method="chained", imputations=2, seed=seed).fit_transform(gappy)
        for seed in (1, 1, 2)
    )
    assert_frame_equal(first, again)
    assert (first["age"] != second["age"]).equals(gappy["age"].isna())


def test_median_and_mode(step):
    X = pd.DataFrame({"age": [1, 2, 4, 90, np.nan], "site": [0, 1, 2, 2, np.nan]})
    assert step("impute").fit_transform(X).iloc[-1].tolist() == [3, 2]


def test_knn_matches_scikit_learn_on_scaled_columns(step, patients, gappy):
    X = gappy[["age", "weight", "pulse"]].assign(noise=patients["noise"])
    centre, scale = X.mean(), X.std(ddof=0)
    expected = KNNImputer().fit_transform((X - centre) / scale)
    filled = step("impute", method="knn").fit_transform(X)
    np.testing.assert_allclose((filled - centre) / scale, expected, atol=1e-9)


def test_masking_ranks_a_model_above_the_median(step, types, gappy):
    median, chained = (
        reconstruction_scores(step("impute", method=method), gappy, types, seed=0)
        for method in ("median", "chained")
    )
    assert median["nrmse"] == pytest.approx(1, abs=0.15)
    assert chained["nmae"] < chained["nrmse"] < 0.8 * median["nrmse"]
    assert chained["categorical_accuracy"] > median["categorical_accuracy"] + 0.2


@pytest.mark.parametrize("bounded", [True, False])
def test_questions_asked_only_when_another_went_unanswered(step, bounded):
    for seed in range(12):
        random = np.random.default_rng(seed)
        X = pd.DataFrame(random.integers(2, size=(600, 5)), columns=list("abcde"), dtype=float)
        X[["age", "weight", "pulse"]] = random.normal([28, 7, 7], [6, 1.5, 4], (600, 3)).round()
        X.loc[:14, ["weight", "pulse"]] = np.nan
        X.loc[15:, "a"] = X.loc[10:, "b"] = X.loc[:20, "c"] = X.loc[:500, "d"] = np.nan
        imputer = step("impute", method="chained", settings={"bounded": bounded})
        filled = imputer.fit_transform(X)
        assert np.isfinite(filled).all(axis=None)
        if bounded:
            assert ((filled - X.mean()).abs() <= 2 * (X.max() - X.min()) + 1e-9).all(axis=None)


def test_a_wild_new_row_gets_bounded_values(step, patients):
    new = patients[:1].assign(age=np.nan, weight=1e9)
    low, high = patients["age"].agg(["min", "max"])
    filled = step("impute", method="chained").fit(patients).transform(new)
    assert filled["age"].item() == pytest.approx(2 * high - low)
