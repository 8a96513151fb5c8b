import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import logit
from sklearn import metrics as sk

from foldproof.stats.metrics import METRICS, describe, point_metrics, threshold_names

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def by_scikit_learn(outcome, predicted, probabilities):
    columns = [(outcome == k, p) for k, p in enumerate(probabilities.T)]
    expected = {
        "accuracy": sk.accuracy_score(outcome, predicted),
        "balanced_accuracy": sk.balanced_accuracy_score(outcome, predicted),
        "log_loss": sk.log_loss(outcome, probabilities),
        "brier": sk.brier_score_loss(outcome, probabilities),
        "macro_auc": np.mean([sk.roc_auc_score(*pair) for pair in columns]),
        "macro_ap": np.mean([sk.average_precision_score(*pair) for pair in columns]),
    }
    for average in ("macro", "weighted"):
        found = sk.precision_recall_fscore_support(outcome, predicted, average=average)
        names = [f"{average}_{name}" for name in ("precision", "recall", "f1")]
        expected |= dict(zip(names, found, strict=False))
    return expected


@pytest.mark.parametrize("digits", [None, 0])
def test_binary_metrics_match_scikit_learn_and_statsmodels(simulate, digits):
    outcome, predicted, probabilities = simulate(digits=digits)
    risk = probabilities[:, 1]
    expected = by_scikit_learn(outcome, predicted, probabilities) | {
        "auc": sk.roc_auc_score(outcome, risk),
        "ap": sk.average_precision_score(outcome, risk),
        "oe_ratio": outcome.sum() / risk.sum(),
        "precision": sk.precision_score(outcome, predicted),
        "ppv": sk.precision_score(outcome, predicted),
        "npv": sk.precision_score(outcome, predicted, pos_label=0),
        "recall": sk.recall_score(outcome, predicted),
        "sensitivity": sk.recall_score(outcome, predicted),
        "specificity": sk.recall_score(outcome, predicted, pos_label=0),
        "f1": sk.f1_score(outcome, predicted),
        "calibration_intercept": sm.Logit(outcome, np.ones(300), offset=logit(risk))
        .fit(disp=0)
        .params[0],
        "calibration_slope": sm.Logit(outcome, sm.add_constant(logit(risk))).fit(disp=0).params[1],
    }
    found = point_metrics("binary", outcome, predicted, probabilities)
    del found["ici"]
    assert found == approx(expected, abs=1e-8)


def test_ordinal_metrics_match_scikit_learn(simulate):
    outcome, predicted, probabilities = simulate(classes=4)
    expected = by_scikit_learn(outcome, predicted, probabilities)
    assert point_metrics("multiclass", outcome, predicted, probabilities) == approx(expected)
    assert point_metrics("ordinal", outcome, predicted, probabilities) == approx(
        expected
        | {
            "ordinal_mae": sk.mean_absolute_error(outcome, predicted),
            "non_adjacent_errors": (abs(outcome - predicted) > 1).sum(),
            "quadratic_kappa": sk.cohen_kappa_score(outcome, predicted, weights="quadratic"),
        }
    )


@pytest.mark.parametrize("origin", [0, 1e9])
def test_continuous_metrics_do_not_depend_on_the_origin(origin):
    predicted, noise = np.random.default_rng(0).normal(size=(2, 200))
    outcome = 0.3 + 0.8 * predicted + noise
    found = point_metrics("continuous", outcome + origin, predicted + origin, None)
    del found["ici"]
    expected = {
        "rmse": sk.root_mean_squared_error(outcome, predicted),
        "mae": sk.mean_absolute_error(outcome, predicted),
        "r2": sk.r2_score(outcome, predicted),
        "calibration_intercept": (outcome - predicted).mean(),
        "calibration_slope": np.polyfit(predicted, outcome, 1)[0],
    }
    assert found == approx(expected, abs=1e-6)


def test_a_risk_at_the_threshold_is_an_event():
    risk = [0.1, 0.2, 0.2, 0.7, 0.05]
    found = point_metrics("binary", [0, 1, 0, 1, 1], None, risk, threshold_names([0.2]))
    assert list(found.values()) == approx([2 / 3, 1 / 2, 2 / 3, 1 / 2, (2 - 0.25) / 5])


def test_a_model_gets_the_metrics_that_its_outputs_allow(simulate):
    outcome, predicted, probabilities = simulate()
    risks_only = point_metrics("binary", outcome, predicted * np.nan, probabilities)
    labels_only = point_metrics("binary", outcome, predicted, probabilities * np.nan)
    assert "auc" in risks_only and "accuracy" in labels_only
    assert not set(risks_only) & set(labels_only)
    assert np.isnan(point_metrics("binary", outcome, None, probabilities, ["f1"])["f1"])


def test_a_failed_prediction_is_never_averaged():
    with pytest.raises(ValueError, match="missing or infinite"):
        point_metrics("binary", [0, 1, 1], None, [0.2, np.nan, 0.7])


def test_averages_run_over_the_classes_present(simulate):
    outcome, predicted, probabilities = simulate(classes=3)
    keep = outcome != 1
    outcome, predicted, probabilities = outcome[keep], predicted[keep], probabilities[keep]
    found = point_metrics("multiclass", outcome, predicted, probabilities)
    aucs = [sk.roc_auc_score(outcome == k, probabilities[:, k]) for k in (0, 2)]
    assert found["macro_auc"] == approx(np.mean(aucs))
    assert found["macro_f1"] == approx(
        sk.f1_score(outcome, predicted, labels=[0, 2], average="macro")
    )


@pytest.mark.parametrize(
    "risk",
    [[0.1, 0.2, 0.6, 0.9], [0.1, 0.4, 0.4, 0.9], [0.9, 0.8, 0.2, 0.1], [0.3] * 4, [0, 0, 1, 1]],
)
def test_separation_gives_no_slope(risk):
    found = point_metrics("binary", [0, 0, 1, 1], None, risk)
    assert np.isnan(found["calibration_slope"]) and np.isfinite(found["calibration_intercept"])


@pytest.mark.parametrize(("scale", "shift"), [(0.001, -2), (0.05, 9), (3, 0), (-1, 0), (1, -9)])
def test_calibration_converges_from_far_away(scale, shift):
    generator = np.random.default_rng(1)
    true = generator.normal(size=500) * 1.5
    outcome = (generator.logistic(size=500) < true).astype(int)
    logits = scale * true + shift
    found = point_metrics("binary", outcome, None, 1 / (1 + np.exp(-logits)))
    slope = sm.Logit(outcome, sm.add_constant(true)).fit(disp=0).params[1] / scale
    assert found["calibration_slope"] == approx(slope, rel=1e-6)
    fitted = 1 / (1 + np.exp(-logits - found["calibration_intercept"]))
    assert fitted.sum() == approx(outcome.sum())


def test_ici_recovers_a_known_miscalibration():
    generator = np.random.default_rng(0)
    risk = generator.random(40_000)
    outcome = generator.random(40_000) < risk**2
    assert point_metrics("binary", outcome, None, risk)["ici"] == approx(1 / 6, abs=0.005)
    # Local quadratics reproduce a quadratic.
    assert point_metrics("continuous", risk**2, risk, None)["ici"] == approx(
        np.abs(risk - risk**2).mean(), abs=1e-9
    )


def test_ici_of_a_few_distinct_risks_uses_their_observed_rates():
    found = point_metrics("binary", [0, 0, 0, 1, 1, 1, 1, 0], None, [0.2] * 4 + [0.6] * 4)
    assert found["ici"] == approx((0.05 + 0.15) / 2)


def test_one_event_among_tiny_risks_does_not_fling_the_curve():
    risk = np.append(np.linspace(1e-9, 1e-7, 900), np.linspace(0.01, 1, 100))
    outcome = np.random.default_rng(0).random(1000) < risk
    outcome[880] = True
    assert point_metrics("binary", outcome, None, risk)["ici"] < 0.02


def test_names():
    assert describe("ppv@0.1").label == "Positive predictive value at 0.1"
    for name in ("auc@0.1", "ppv@1.5", "ppv@x", "nonsense"):
        with pytest.raises(KeyError):
            describe(name)
    with pytest.raises(ValueError, match="no overall rmse"):
        point_metrics("binary", [0, 1], [0, 1], None, ["rmse"])


def test_every_metric_is_documented(root):
    page = (root / "docs" / "statistics.md").read_text(encoding="utf-8")
    assert [name for name in METRICS if f"`{name}`" not in page] == []
