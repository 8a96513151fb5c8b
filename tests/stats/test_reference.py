"""Values that R gives (pROC, rms, naniar, loess) on public data."""

import pandas as pd
from pytest import approx

import foldproof
from foldproof.stats.differences import delong_test
from foldproof.stats.little import little_test


def test_little(shared):
    found = little_test(pd.read_csv(shared / "reference" / "airquality.csv").to_numpy(float))
    # R's EM stops at a change of 1e-4.
    assert found[:3] == approx((35.10613, 14, 0.00141778), rel=2e-5)


def test_delong(shared):
    file = shared / "reference" / "asah.csv"
    rows = pd.read_csv(file)
    test = delong_test((rows.outcome == "Poor").to_numpy(), rows.wfns, rows.s100b)
    assert (test.statistic, test.p) == approx((2.2089836, 0.0271758), abs=1e-7)
    result = foldproof.evaluate(
        file, "outcome", ["wfns", "s100b", "ndka"], positive="Poor", scale="score", resamples=20
    )
    auc = result.metrics.query("metric == 'auc'").set_index("model")
    assert list(auc.estimate) == approx([0.8236789, 0.7313686, 0.6119580], abs=1e-7)
    assert (auc.low["ndka"], auc.high["ndka"]) == approx((0.5012450, 0.7226710), abs=1e-7)


def test_validation_of_predictions(shared):
    file = shared / "reference" / "gusto_predictions.csv"
    result = foldproof.evaluate(
        file, "day30", ["risk_age_only", "risk"], threshold=0.1, resamples=20
    )
    found = result.metrics.query("model == 'risk'").set_index("metric")
    expected = {
        "auc": 0.7900249,
        "brier": 0.0580496,
        "calibration_intercept": 0.0386500,
        "calibration_slope": 0.9205936,
        "net_benefit@0.1": 0.0237898,
    }
    assert dict(found.estimate[list(expected)]) == approx(expected, abs=1e-7)
    assert list(found.estimate[["oe_ratio", "ici"]]) == approx([1.031367, 0.004479], abs=1e-6)
    assert (found.low["auc"], found.high["auc"]) == approx((0.7693538, 0.8106960), abs=1e-7)
    delong = result.record.tables["comparisons"].query("test == 'delong'")
    assert delong.statistic.item() == approx(8.238502, abs=1e-6)
