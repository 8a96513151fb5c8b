from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import logit
from sklearn import metrics as sk

from foldproof.stats import bootstrap, ranking
from foldproof.stats.bootstrap import Resampling, resample, summarise
from foldproof.stats.metrics import METRICS, point_metrics
from foldproof.stats.scored import Scored

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def resampled(kind, arrays, units, resamples=20):
    statistics = {name: m.compute for name, m in METRICS.items() if kind in m.kinds}
    plan = Resampling(units.max() + 1, resamples, 7)
    return resample(Scored.of(kind, *arrays), units, plan, statistics)


def drawn_rows(units, resamples=20):
    generator, count = np.random.default_rng(7), units.max() + 1
    for _ in range(resamples):
        times = np.bincount(generator.integers(count, size=count), minlength=count)
        yield np.repeat(np.arange(len(units)), times[units])


@pytest.mark.parametrize("group_size", [1, 5])
@pytest.mark.parametrize(
    ("kind", "classes", "digits"), [("binary", 2, None), ("binary", 2, 0), ("ordinal", 4, None)]
)
def test_weights_give_what_drawing_the_rows_gives(simulate, kind, classes, digits, group_size):
    arrays, units = simulate(600, classes, digits=digits), np.arange(600) // group_size
    values = resampled(kind, arrays, units)
    for index, rows in enumerate(drawn_rows(units), 1):
        for name, value in point_metrics(kind, *(array[rows] for array in arrays)).items():
            # The smoother keeps the observed sample's bandwidths.
            assert values[name][index] == approx(value, abs=0.015 if name == "ici" else 1e-6), name


@pytest.mark.parametrize("power", [1, 0.15])
def test_resamples_match_scikit_learn_and_statsmodels(simulate, power):
    outcome, predicted, probabilities = simulate(1500)
    logits = power * logit(probabilities[:, 1])
    risk, units = 1 / (1 + np.exp(-logits)), np.arange(1500)
    values = resampled("binary", (outcome, predicted, risk), units, 5)
    for index, rows in enumerate(drawn_rows(units, 5), 1):
        y, x = outcome[rows], logits[rows]
        expected = {
            "auc": sk.roc_auc_score(y, x),
            "ap": sk.average_precision_score(y, x),
            "macro_f1": sk.f1_score(y, predicted[rows], average="macro"),
            "calibration_slope": sm.Logit(y, sm.add_constant(x)).fit(disp=0).params[1],
            "calibration_intercept": sm.Logit(y, x * 0 + 1, offset=x).fit(disp=0).params[0],
        }
        assert {name: values[name][index] for name in expected} == approx(expected, abs=1e-6)


def test_only_separated_resamples_lose_their_slope(simulate):
    arrays, units = simulate(60, strength=5, seed=3), np.arange(60)
    slopes = resampled("binary", arrays, units, 200)["calibration_slope"][1:]
    outcome, risk = arrays[0], arrays[2][:, 1]
    separated = [
        risk[rows][outcome[rows] == 1].min() >= risk[rows][outcome[rows] == 0].max()
        for rows in drawn_rows(units, 200)
    ]
    assert 0 < sum(separated) < 200
    assert np.isnan(slopes).tolist() == separated


def test_resamples_that_lack_a_class_are_counted(simulate):
    outcome, predicted, probabilities = simulate(100, 3)
    outcome[np.flatnonzero(outcome == 2)[2:]] = 0
    units = np.arange(100)
    values = resampled("multiclass", (outcome, predicted, probabilities), units, 200)
    lacking = sum(2 not in outcome[rows] for rows in drawn_rows(units, 200))
    assert lacking > 0
    for name, lost in {"macro_auc": lacking, "macro_f1": lacking, "accuracy": 0}.items():
        interval = summarise(values[name][None])
        assert interval.lost == lost
        assert [interval.low, interval.high] == approx(
            np.nanpercentile(values[name][1:], [2.5, 97.5])
        )


def test_no_interval_when_most_resamples_are_lost():
    interval = summarise(np.array([[0.5, 0.4, np.nan, np.nan, np.nan, 0.6]]))
    assert interval.estimate == 0.5 and np.isnan(interval.low) and interval.lost == 3


def test_bundles_and_bands_keep_estimates_and_standard_errors(simulate, monkeypatch):
    arrays, units = simulate(6000), np.arange(6000)
    exact = resampled("binary", arrays, units, 600)
    patch = partial(monkeypatch.setattr, raising=True)
    patch(bootstrap, "MOST_UNITS", 1000)
    patch(bootstrap, "BUNDLES", 1000)
    patch(ranking, "EXACT_ROWS", 1000)
    patch(ranking, "BANDS", 200)
    cheap = resampled("binary", arrays, units, 600)
    for name, values in exact.items():
        spread = values[1:].std()
        assert cheap[name][0] == values[0]
        assert cheap[name][1:].std() == approx(spread, rel=0.15), name
        assert cheap[name][1:].mean() == approx(values[1:].mean(), abs=0.2 * spread), name
