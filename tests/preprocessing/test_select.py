import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.feature_selection import SelectKBest

from foldproof.preprocessing.encode import OneHot


@pytest.fixture
def noise():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(300, 9))).add_prefix("x")


@pytest.mark.parametrize("method", ["univariate", "lasso", "backward"])
@pytest.mark.parametrize("kind", ["binary", "multiclass", "ordinal", "continuous"])
@pytest.mark.parametrize("encoded", [False, True])
def test_a_predictor_is_kept_with_all_its_columns(step, noise, method, kind, encoded):
    random = np.random.default_rng(1)
    X = noise.iloc[:, :4].assign(site=random.integers(3, size=300).astype(float), constant=1.0)
    score = 2 * (X["site"] == 1) + X["x0"] + random.normal(size=300)
    y = score if kind == "continuous" else np.digitize(score, [1] if kind == "binary" else [0, 2])
    if encoded:
        X = OneHot({"site": list("abc")}).fit_transform(X)
    kept = set(step("select", kind, method=method, keep=2).fit_transform(X, y))
    assert kept >= {"x0", *X.filter(like="site")}
    assert "constant" not in kept


def test_screening_matches_the_f_test_and_allows_gaps(step, noise):
    y = np.arange(300) % 3
    expected = SelectKBest(k=4).fit(noise, y).get_feature_names_out().tolist()
    X = noise.assign(empty=np.nan)
    assert list(step("select", "multiclass", keep=4).fit_transform(X, y)) == expected
    with pytest.raises(ValueError, match="`empty` has some; put an `impute` step before it"):
        step("select", method="lasso").fit(X, y)


def test_backward_elimination_matches_refitting_every_model(step, noise):
    y = (noise @ np.linspace(0, 0.5, 9) + np.random.default_rng(1).logistic(size=300) > 0) * 1

    def aic(columns):
        return sm.Logit(y, sm.add_constant(noise[columns])).fit(disp=0).aic

    kept = list(noise)
    while (best := min([kept, *([c for c in kept if c != d] for d in kept)], key=aic)) != kept:
        kept = best
    assert 1 < len(kept) < 9
    assert list(step("select", method="backward").fit_transform(noise, y)) == kept


@pytest.mark.parametrize("method", ["univariate", "lasso", "backward"])
def test_an_interaction_keeps_its_main_effects(step, noise, method):
    X = noise.rename(columns={"x0": "age", "x1": "pulse"})
    X["age * pulse"] = X["age"] * X["pulse"]
    y = 3 * X["age * pulse"] + np.random.default_rng(1).normal(size=300)
    kept = step("select", "continuous", method=method, keep=1).fit_transform(X, y)
    assert set(kept) >= {"age", "pulse", "age * pulse"}


def test_the_lasso_copes_with_more_columns_than_rows_and_a_class_of_one(step):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 100))).add_prefix("x")
    y = np.r_[2, X["x7"][1:] > 0]
    kept = step("select", "multiclass", method="lasso").fit_transform(X, y)
    assert "x7" in kept
    assert kept.shape[1] < 50
