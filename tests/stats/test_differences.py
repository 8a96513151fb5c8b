import numpy as np
from pytest import approx
from scipy import stats

from foldproof.stats.differences import bootstrap_test, delong_test, paired_t


def test_delong_matches_the_pairwise_definition(simulate):
    outcome, _, first = simulate(80, digits=0)
    risks = first[:, 1], (first[:, 1] + np.random.default_rng(1).random(80)).round(1)
    wins = [(np.sign(r[outcome == 1, None] - r[outcome == 0]) + 1) / 2 for r in risks]
    cases, controls = ([win.mean(axis=axis) for win in wins] for axis in (1, 0))
    covariance = np.cov(cases) / len(cases[0]) + np.cov(controls) / len(controls[0])
    z = (wins[0].mean() - wins[1].mean()) / np.sqrt([1, -1] @ covariance @ [1, -1])
    test = delong_test(outcome, *risks)
    assert (test.statistic, test.p) == approx((z, 2 * stats.norm.sf(abs(z))))


def test_identical_models_do_not_differ(simulate):
    outcome, _, probabilities = simulate()
    assert delong_test(outcome, probabilities[:, 1], probabilities[:, 1]).p == 1
    assert paired_t(np.zeros(5)).p == 1
    assert bootstrap_test(np.zeros((1, 101))).p == 1


def test_paired_t_matches_scipy_and_the_correction_widens_it():
    first, second = np.random.default_rng(0).normal(size=(2, 10))
    expected, plain = stats.ttest_rel(first, second), paired_t(first - second)
    assert plain[1:] == approx((*expected.confidence_interval(), *expected))
    corrected = paired_t(first - second, 1 / 4)
    assert corrected.statistic == approx(plain.statistic / np.sqrt(1 + 10 / 4))


def test_bootstrap_p_counts_resamples_beyond_zero():
    test = bootstrap_test(np.array([[5.0, *np.arange(-3.5, 95)]]))
    assert test.p == approx(2 * 5 / 100)
