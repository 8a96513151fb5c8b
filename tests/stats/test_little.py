import numpy as np
import pytest
from pytest import approx
from scipy import stats

from foldproof.stats.little import little_test

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def correlated(rows, columns, seed=0):
    generator = np.random.default_rng(seed)
    return generator.normal(size=(rows, columns)) + generator.normal(size=(rows, 1)), generator


def test_two_columns_reduce_to_an_analysis_of_variance():
    # Little (1988): with one incomplete column, the statistic is n times the R² of the other.
    values, generator = correlated(200, 2)
    absent = values[:, 0] + generator.normal(size=200) > 1
    values[absent, 1] = np.nan
    found = little_test(values)
    assert found.statistic == approx(200 * np.corrcoef(values[:, 0], absent)[0, 1] ** 2)
    assert (found.df, found.patterns) == (1, 2)


def test_p_is_uniform_when_values_are_missing_at_random():
    found = []
    for seed in range(40):
        values, generator = correlated(300, 4, seed)
        found.append(little_test(np.where(generator.random((300, 4)) < 0.2, np.nan, values)).p)
    assert stats.kstest(found, "uniform").pvalue > 0.01


def test_empty_constant_and_aliased_columns_and_units_do_no_harm():
    values, generator = correlated(500, 5)
    values[generator.random(values.shape) < 0.1] = np.nan
    plain = little_test(values)
    padded = np.column_stack([values * [1e9, 1, 1, 1e-9, 1], np.full((500, 2), [np.nan, 3])])
    assert little_test(padded) == approx(plain)
    aliased = little_test(np.column_stack([values, 2 * values[:, 0]]))
    assert aliased.statistic == approx(plain.statistic, rel=0.01)


def test_nothing_to_test():
    assert little_test(correlated(20, 3)[0]) is None
    assert little_test(np.full((5, 2), np.nan)) is None
