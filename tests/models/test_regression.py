import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.utils.class_weight import compute_sample_weight
from statsmodels.miscmodels.ordinal_model import OrderedModel

from foldproof.models.regression import Regression

KINDS = ["binary", "multiclass", "ordinal", "continuous"]


@pytest.mark.parametrize(
    ("kind", "model"), [("continuous", sm.OLS), ("binary", sm.Logit), ("multiclass", sm.MNLogit)]
)
def test_estimates_and_covariance_match_statsmodels(cohort, kind, model):
    X, y = cohort(kind)
    ours = Regression(kind).fit(X, y)
    theirs = model(y, sm.add_constant(X.to_numpy())).fit(disp=0)
    assert_allclose(ours.coefficients_["estimate"], theirs.params.T.ravel(), rtol=1e-7)
    assert_allclose(ours.covariance_, theirs.cov_params(), rtol=1e-4, atol=1e-8)
    assert ours.aic_ == pytest.approx(theirs.aic)
    assert not ours.separated_
    predicted = ours.predict(X) if kind == "continuous" else ours.predict_proba(X)
    assert_allclose(predicted[:, 1] if kind == "binary" else predicted, theirs.predict(), atol=1e-8)


def test_proportional_odds_matches_statsmodels(cohort):
    X, y = cohort("ordinal")
    ours = Regression("ordinal").fit(X, y)
    theirs = OrderedModel(y, X.to_numpy(), distr="logit").fit(method="newton", disp=0)
    intercepts, slopes = np.split(ours.coefficients_["estimate"].to_numpy(), [3])
    assert ours.coefficients_["class"].tolist() == [1, 2, 3, -1, -1, -1, -1]
    assert_allclose(slopes, theirs.params[:4], rtol=1e-4)
    assert_allclose(ours.covariance_[3:, 3:], theirs.cov_params()[:4, :4], rtol=1e-2, atol=1e-6)
    assert_allclose(ours.predict_proba(X), theirs.predict(), atol=1e-5)
    assert_allclose(ours.predict_proba(X)[:, 2:].sum(axis=1), expit(intercepts[1] + X @ slopes))


@pytest.mark.parametrize("kind", ["binary", "ordinal"])
def test_class_weights_give_the_sandwich_covariance(cohort, kind):
    X, y = cohort("binary")
    ours = Regression(kind, class_weight="balanced").fit(X, y)
    weights = compute_sample_weight("balanced", y)
    theirs = sm.GLM(y, sm.add_constant(X), sm.families.Binomial(), var_weights=weights)
    theirs = theirs.fit(cov_type="HC0")
    assert_allclose(ours.coefficients_["estimate"], theirs.params, rtol=1e-6)
    assert_allclose(ours.covariance_, theirs.cov_params(), rtol=1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_aliased_terms_are_named_and_earlier_ones_kept(cohort, kind):
    X, y = cohort(kind)
    wider = X.assign(constant=0.1, total=X["a"] + 1e6 * X["d"], empty=0.0)
    model = Regression(kind).fit(wider, y)
    assert (model.terms_, model.aliased_) == (list(X), ["constant", "total", "empty"])
    pd.testing.assert_frame_equal(model.coefficients_, Regression(kind).fit(X, y).coefficients_)


@pytest.mark.parametrize("kind", KINDS)
def test_units_do_not_matter(cohort, kind):
    X, y = cohort(kind)
    rescaled = X * [1e-9, 1e9, 1, 1e5] + [0, 0, 0, 1.7e9]
    assert Regression(kind).fit(rescaled, y).aic_ == pytest.approx(Regression(kind).fit(X, y).aic_)


@pytest.mark.parametrize("kind", KINDS[:3])
def test_complete_separation_is_flagged_and_predicts_its_limit(cohort, kind):
    X, _ = cohort(kind)
    y = np.digitize(X["a"], [0] if kind == "binary" else [-0.5, 0.5])
    model = Regression(kind).fit(X, y)
    assert model.separated_
    assert_allclose(model.predict_proba(X)[np.arange(len(y)), y], 1, atol=1e-6)


@pytest.mark.parametrize("kind", KINDS[:3])
def test_a_level_with_one_outcome_is_flagged_and_spares_the_other_terms(cohort, kind):
    X, y = cohort(kind)
    rare = np.isin(np.arange(len(y)), np.flatnonzero(y == 0)[:3])
    model = Regression(kind).fit(X.assign(rare=rare * 1.0), y)
    assert model.separated_
    others = (model.coefficients_["term"] != "rare").to_numpy()
    without = Regression(kind).fit(X[~rare], y[~rare])
    estimates = model.coefficients_["estimate"][others]
    assert_allclose(estimates, without.coefficients_["estimate"], atol=1e-5)
    assert model.covariance_.diagonal()[~others].min() > 1e4


def test_more_columns_than_rows_and_one_class_are_refused():
    X = np.random.default_rng(0).normal(size=(10, 30))
    with pytest.raises(ValueError, match="30 terms from 10 rows; use `kind: penalised`"):
        Regression().fit(X, [0, 1] * 5)
    with pytest.raises(ValueError, match="only one class"):
        Regression().fit(X[:, :2], [1] * 10)


@pytest.mark.parametrize(("kind", "model"), [("continuous", sm.OLS), ("binary", sm.Logit)])
def test_cluster_robust_covariance_matches_statsmodels(cohort, kind, model):
    X, y = cohort(kind)
    groups = np.arange(len(y)) % 40
    ours = Regression(kind).fit(X, y)
    ours.allow_for_groups(X, y, groups)
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": groups, "use_correction": False}}
    theirs = model(y, sm.add_constant(X.to_numpy())).fit(disp=0, **robust)
    assert_allclose(ours.covariance_, theirs.cov_params() * 40 / 39, rtol=1e-4, atol=1e-8)
    assert ours.residual_df_ == 39


@pytest.mark.parametrize("kind", KINDS)
def test_a_groups_copies_add_no_precision(cohort, kind):
    X, y = cohort(kind)
    covariances = []
    for copies in (1, 3):
        rows = np.tile(np.arange(len(y)), copies)
        data = X.iloc[rows].assign(constant=1.0), np.asarray(y)[rows]
        fitted = Regression(kind).fit(*data)
        fitted.allow_for_groups(*data, rows)
        covariances.append(fitted.covariance_)
    assert_allclose(*covariances, rtol=1e-4, atol=1e-9)
