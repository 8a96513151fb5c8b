import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from sklearn.utils.estimator_checks import parametrize_with_checks

from foldproof import ChainedImputer

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@parametrize_with_checks([ChainedImputer(), ChainedImputer(sample_posterior=True)])
def test_estimator_checks(estimator, check):
    check(estimator)


def table(rows=200, columns=6, share=0.2, seed=0):
    random = np.random.default_rng(seed)
    full = random.normal(size=(rows, 2)) @ random.normal(size=(2, columns))
    full += 0.3 * random.normal(size=full.shape)
    return full, np.where(random.random(full.shape) < share, np.nan, full)


@pytest.mark.parametrize(
    ("shape", "edit"),
    [
        ((200, 6), lambda X: X),
        ((200, 6, 0.6), lambda X: X),
        ((200, 6), lambda X: X * [1e-3, 1, 1e3, 1, 1e6, 1] + [0, 1e6, 0, 0, 0, 0]),
        ((200, 6), lambda X: np.c_[X, X[:, 0] * 0 + 3, np.arange(len(X))]),
        ((200, 6), lambda X: np.c_[X, np.arange(len(X)) % 2, 1 - np.arange(len(X)) % 2]),
        ((200, 6), lambda X: np.c_[X, X[:, 0], X[:, 1] + X[:, 2]]),
        ((24, 20), lambda X: X),
        ((40, 1), lambda X: X),
    ],
    ids=["plain", "sparse", "units", "constant", "dummies", "collinear", "wide", "one column"],
)
def test_equal_to_iterative_imputer(shape, edit):
    X = edit(table(*shape)[1])
    training, new = np.split(X, [len(X) * 3 // 4])
    new[::2, -1] = np.nan
    ours, theirs = ChainedImputer(4, tol=0), IterativeImputer(max_iter=4, tol=0)
    close = {"atol": 1e-6, "rtol": 1e-9}
    assert_allclose(ours.fit_transform(training), theirs.fit_transform(training), **close)
    assert_allclose(ours.transform(new), theirs.transform(new), **close)


@pytest.mark.slow
def test_equal_to_iterative_imputer_on_the_survey(shared):
    names = (shared / "data/nhanes/predictors.txt").read_text().split()
    X = pd.read_csv(shared / "data/nhanes/children.csv")[names].sample(6252, random_state=0)
    expected = IterativeImputer(tol=0, skip_complete=True).fit_transform(X)
    assert_allclose(ChainedImputer(tol=0).fit_transform(X), expected, atol=1e-6, rtol=0)


@pytest.mark.parametrize("unit", [1e-6, 1e6, 1e12])
def test_one_columns_units_do_not_end_the_rounds(unit):
    full, X = table(400)
    X[:, 0] = full[:, 0]
    units = np.r_[unit, np.ones(5)]
    imputer = ChainedImputer(50)
    filled = imputer.fit_transform(X * units) / units
    assert 3 < imputer.n_iter_ < 50
    assert_allclose(filled, ChainedImputer(50, tol=0).fit_transform(X * units) / units, atol=0.02)


def test_a_column_missing_only_in_new_rows_is_modelled():
    full, gappy = table(400)
    filled = ChainedImputer().fit(full[:300]).transform(gappy[300:])
    errors = (filled - full[300:])[np.isnan(gappy[300:])]
    assert errors.std() < 0.6 * full.std()


def test_empty_columns_are_kept_and_named_categories_get_their_levels(patients):
    X = patients.assign(empty=np.nan, site=patients["site"] * 10 + 5)
    X.iloc[::3, 4:7] = np.nan
    imputer = ChainedImputer(categorical=["site", "smoker"], ordinal=[6])
    filled = imputer.set_output(transform="pandas").fit_transform(X)
    assert list(filled) == list(X)
    assert [set(filled[c]) for c in list(X)[4:]] == [{5, 15, 25}, {0, 1}, {0, 1, 3}, {0}]
    assert (filled["site"] == patients["site"] * 10 + 5)[::3].mean() > 0.6
    with pytest.raises(ValueError, match="not .'place'."):
        ChainedImputer(categorical=["place"]).fit(X)


def test_draws_are_proper_so_that_rubins_intervals_cover():
    covered, spreads = [], []
    for seed in range(120):
        random = np.random.default_rng(seed)
        x = random.normal(size=80)
        y = x + random.normal(size=80)
        X = np.c_[x, np.where(x + random.normal(size=80) > -0.5, np.nan, y)]
        imputers = (
            ChainedImputer(1, sample_posterior=True, random_state=m)
            for m in range(8 * seed, 8 * seed + 8)
        )
        draws = np.array([imputer.fit_transform(X)[:, 1] for imputer in imputers])
        means = draws.mean(axis=1)
        variance = draws.var(axis=1).mean() / 80 + (1 + 1 / 8) * means.var(ddof=1)
        covered.append(abs(means.mean()) < 2.2 * np.sqrt(variance))
        spreads.append(draws.std())
    assert np.mean(covered) > 0.87
    assert np.mean(spreads) == pytest.approx(np.sqrt(2), rel=0.1)


def test_drawn_levels_keep_their_shares():
    random = np.random.default_rng(0)
    X = np.c_[random.normal(size=6000), random.choice(3, 6000, p=[0.1, 0.7, 0.2])]
    X[::2, 1] = np.nan
    drawn = ChainedImputer(2, categorical=[1], sample_posterior=True, random_state=0)
    levels = drawn.fit_transform(X)[::2, 1].astype(int)
    assert_allclose(np.bincount(levels) / 3000, [0.1, 0.7, 0.2], atol=0.04)
