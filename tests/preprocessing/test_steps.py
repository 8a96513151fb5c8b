import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from patsy import dmatrix
from sklearn.preprocessing import StandardScaler

from foldproof.preprocessing.catalogue import setting_problems
from foldproof.preprocessing.encode import OneHot
from foldproof.preprocessing.terms import predictors_of
from foldproof.spec import modelling

SITES = {"site": ["north", "east", "west"]}


def test_each_steps_formulas_give_its_output(step, patients):
    X = patients.assign(noise=patients["noise"] - 5)
    for transformer in (
        OneHot(SITES),
        step("cap", columns=["age", "absent"]),
        step("cap", columns=["pulse"], limits=[None, 75]),
        step("spline", columns=["age", "noise", "absent"]),
        step("interact", pairs=[["age", "site"], ["site", "age"], ["age", "absent"]]),
        step("scale", columns=["age", "noise", "absent"]),
    ):
        out = transformer.fit(X[:200]).transform(X)
        assert out.index.equals(X.index)
        assert list(out) == list(transformer.sources_)
        assert transformer.formulas_
        for column, sources in transformer.sources_.items():
            formula = transformer.formulas_.get(column, "{0}").format("a", "b")
            names = dict(zip("ab", X[list(sources)].to_numpy().T, strict=False))
            assert_allclose(eval(formula, {"np": np, **names}), out[column], atol=1e-9)
        X = out
    assert [c for c in X if "*" in c] == [
        f"{age} * site={site}" for age in ("age", "age'", "age''") for site in SITES["site"]
    ]
    assert list(transformer.scales_) == ["age", "age'", "age''", "noise", "noise'", "noise''"]


def test_scale_matches_scikit_learn(step, patients):
    X = patients.assign(constant=0.1).mask(patients > 75_000, axis=0).fillna({"constant": 0.1})
    assert_allclose(step("scale").fit_transform(X), StandardScaler().fit_transform(X), atol=1e-9)


def test_caps_come_from_the_training_rows(step):
    cap = step("cap", columns=["age"], quantiles=[0.1, 0.9])
    cap.fit(pd.DataFrame({"age": np.arange(101.0)}))
    assert_allclose(
        cap.transform(pd.DataFrame({"age": [-5, np.nan, 500]}))["age"], [10, np.nan, 90]
    )


def test_splines_span_the_natural_cubic_splines_at_harrells_quantiles(step, patients):
    X = patients[["age"]]
    spline = step("spline", columns=["age"], knots=5).fit(X)
    knots = X["age"].quantile([0.05, 0.275, 0.5, 0.725, 0.95]).tolist()
    assert spline.knots_["age"] == pytest.approx(knots)
    low, *inner, high = knots
    natural = dmatrix(f"cr(age, knots={inner}, lower_bound={low}, upper_bound={high}) - 1", X)
    ours = np.c_[np.ones(len(X)), spline.transform(X)]
    assert_allclose(ours @ np.linalg.lstsq(ours, natural)[0], natural, atol=1e-8)


def test_a_column_with_too_few_values_stays_linear(step, patients):
    X = patients[["age"]].gt(50).astype(float).assign(pulse=np.nan)
    assert list(step("spline", columns=["age", "pulse"]).fit_transform(X)) == ["age", "pulse"]


def test_stated_values_learn_nothing(step):
    assert step("spline", columns=["age"]).learns
    assert step("cap", columns=["age"]).learns
    assert not step("spline", columns=["age"], knots=[1, 2, 3]).learns
    assert not step("cap", columns=["age"], limits=[1, 2]).learns


def test_one_hot_keeps_gaps_and_gives_an_unseen_level_no_column():
    encoded = OneHot(SITES).fit_transform(pd.DataFrame({"site": [2, np.nan, 3]}))
    assert list(encoded) == ["site=north", "site=east", "site=west"]
    assert_allclose(encoded, [[0, 0, 1], [np.nan] * 3, [0, 0, 0]])


def test_a_made_name_never_replaces_a_real_column():
    with pytest.raises(ValueError, match="two model columns would be called `site=east`"):
        OneHot(SITES).fit(pd.DataFrame({"site": [0.0], "site=east": [5.0]}))


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("bmi>=30", ("bmi>=30",)),
        ("bmi>=30=yes", ("bmi>=30",)),
        ("age''", ("age",)),
        ("site=a * b", ("site",)),
        ("site=x=1 * age'", ("site", "age")),
        ("other=1", ("other=1",)),
    ],
)
def test_names_lead_back_to_their_predictors(column, expected):
    assert predictors_of(column, {"bmi>=30", "age", "site"}) == expected


@pytest.mark.parametrize(
    ("entry", "key"),
    [
        (
            modelling.Impute(kind="impute", method="knn", settings={"n_neighbours": 3}),
            "n_neighbours",
        ),
        (modelling.Impute(kind="impute", method="chained", settings={"tol": -1}), "tol"),
        (modelling.Cap(kind="cap", columns=["age"], limits=(9, 1)), "limits"),
        (modelling.Spline(kind="spline", columns=["age"], knots=[1, 1, 2]), "knots"),
        (modelling.Spline(kind="spline", columns=["site"]), "columns"),
        (modelling.Resample(kind="resample"), "kind"),
    ],
)
def test_a_wrong_step_is_named(types, entry, key):
    [(name, message, remedy)] = setting_problems(entry, types=types, outcome_kind="continuous")
    assert name == key
    assert message and remedy
