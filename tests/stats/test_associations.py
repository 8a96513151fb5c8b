import numpy as np
from pytest import approx
from scipy import stats

from foldproof.stats.associations import chi_square, kruskal_wallis


def test_a_full_table_gets_pearsons_test_without_its_empty_levels():
    found = chi_square(np.array([[30, 0, 10], [0, 0, 0], [20, 0, 25]]), seed=0)
    expected = stats.chi2_contingency([[30, 10], [20, 25]], correction=False)
    assert found == ("chi-square", approx(expected.statistic), approx(expected.pvalue))


def test_a_sparse_table_gets_the_exact_p_by_monte_carlo():
    counts = np.array([[3, 1], [10, 40]])
    cell = np.arange(5)
    exact = stats.hypergeom.pmf(cell, 54, 13, 4)[abs(cell - 52 / 54) >= 3 - 52 / 54].sum()
    found = chi_square(counts, seed=1)
    assert found.test == "chi-square, Monte Carlo" and found.p == approx(exact, abs=0.006)
    assert found == chi_square(counts, seed=1)


def test_nothing_to_compare():
    assert chi_square(np.array([[5, 0], [7, 0]]), seed=0) is None
    assert kruskal_wallis([np.ones(3), np.ones(4)]) is None
    assert kruskal_wallis([np.arange(3), np.array([])]) is None
