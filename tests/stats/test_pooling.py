import numpy as np
from pytest import approx
from scipy import optimize, stats

from foldproof.stats.pooling import Scale, random_effects, rubin


def test_one_fit_gives_the_wald_interval():
    estimates, covariances = np.array([[2.0]]), np.array([[[0.25]]])
    assert np.ravel(rubin(estimates, covariances)[1:]) == approx(stats.norm.interval(0.95, 2, 0.5))
    assert np.ravel(rubin(estimates, covariances, 7)[1:]) == approx(
        stats.t.interval(0.95, 7, 2, 0.5)
    )


def test_rubins_rules_by_hand():
    estimates, covariances = np.array([[1.0], [2.0], [3.0]]), np.full((3, 1, 1), 2.0)
    total = 2 + 4 / 3
    large, observed = 2 * (1 + 2 / (4 / 3)) ** 2, 21 / 23 * 20 * 2 / total
    for df, freedom in ((None, large), (20, 1 / (1 / large + 1 / observed))):
        expected = stats.t.interval(0.95, freedom, 2, np.sqrt(total))
        assert np.ravel(rubin(estimates, covariances, df)) == approx([2, *expected])


def test_random_effects_solve_the_reml_equation():
    values = np.array([-0.9, -1.6, -1.3, -1.4, -0.2, -0.8, 0.1, 0.4])
    variances = np.array([0.33, 0.19, 0.42, 0.02, 0.05, 0.01, 0.07, 0.53])

    def update(tau2):
        weights = 1 / (variances + tau2)
        residuals = values - np.average(values, weights=weights)
        return np.average(residuals**2 - variances, weights=weights**2) + 1 / weights.sum()

    tau2 = float(optimize.fixed_point(update, 0.1, method="iteration"))
    weights = 1 / (variances + tau2)
    mean = np.average(values, weights=weights)
    variance = max(weights @ (values - mean) ** 2 / 7, 1) / weights.sum()
    found = random_effects(values, np.sqrt(variances), Scale("log"))
    assert found.tau2 == approx(tau2, rel=1e-5)
    assert np.log([found.low, found.high]) == approx(stats.t.interval(0.95, 7, mean, variance**0.5))
    assert np.log([found.predicted_low, found.predicted_high]) == approx(
        stats.t.interval(0.95, 6, mean, (variance + tau2) ** 0.5), rel=1e-5
    )


def test_two_like_centres_have_no_heterogeneity_and_no_prediction_interval():
    found = random_effects(np.array([1.0, 1.0]), np.array([0.1, 0.2]), Scale("identity"))
    assert (found.estimate, found.tau2, found.i2) == approx((1, 0, 0))
    assert np.isnan(found.predicted_low)
