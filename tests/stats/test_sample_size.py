import numpy as np
import statsmodels.api as sm
from pytest import approx

from foldproof.stats import sample_size as riley
from foldproof.stats.sample_size import Expectation

SHARES = np.array([0.826, 0.174])


def test_published_examples():
    assert riley.development_classes(SHARES, 24, Expectation(r2=0.288)) == 662
    assert riley.development_continuous(25, 0.2, 0.6 / 1.9) == 918


def test_the_overall_risk_or_the_residual_sd_bounds_a_tiny_model():
    assert riley.development_classes(np.array([0.5, 0.5]), 1, Expectation(r2=0.5)) == 385
    assert riley.development_continuous(2, 0.7) == 236


def test_a_multinomial_model_needs_enough_rows_for_its_rarest_pair():
    shares = np.array([0.8, 0.15, 0.05])
    r2 = 0.15 * (1 - (0.75**0.75 * 0.25**0.25) ** 2)
    pair = 10 / (-0.1 * np.log(1 - r2 / 0.9))
    assert riley.development_classes(shares, 10, Expectation()) == np.ceil(pair / 0.2)


def test_an_auc_gives_the_r2_and_the_slopes_precision_that_simulation_gives():
    generator, shares, rows = np.random.default_rng(0), np.array([0.6, 0.4]), 200_000
    separation = np.sqrt(2) * 0.5244  # An AUC of 0.7.
    outcome = (generator.random(rows) < 0.4).astype(int)
    logits = separation * (generator.normal(size=rows) + separation * outcome)
    fit = sm.Logit(outcome, sm.add_constant(logits)).fit(disp=0)
    expected = Expectation(auc=0.7)
    assert expected.explained(shares, shares) == approx(1 - np.exp(-fit.llr / rows), abs=0.003)
    needed = rows * (fit.bse[1] / 0.051) ** 2
    assert riley.validation_classes(shares, expected) == approx(needed, rel=0.03)


def test_validation_of_a_rare_outcome_is_bound_by_the_oe_ratio():
    needed = riley.validation_classes(np.array([0.99, 0.01]), Expectation(auc=0.85))
    assert needed == np.ceil(99 / 0.051**2)


def test_validation_of_a_number():
    assert riley.validation_continuous(0.5) == 769
    assert riley.validation_continuous(0.95) == 235
