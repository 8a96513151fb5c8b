import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.special import expit, logit, softmax
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from foldproof.record.record import Target
from foldproof.record.tables import SHARED
from foldproof.runner.assessment import assess

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
BINARY = Target("y", "binary", ("no", "yes"))
THREE = Target("y", "multiclass", ("a", "b", "c"))
ROWS = 400
_generator = np.random.default_rng(0)
TRUE = _generator.normal(-0.5, 1.5, ROWS)
OUTCOME = (_generator.logistic(size=ROWS) < TRUE).astype(int)
BOUNDS = ["estimate", "low", "high"]


def table(outcome, probabilities, predicted=np.nan, **columns):
    rows = np.arange(len(outcome))
    key = {"predictor_set": "primary", "model": "m", "sample": "cv"}
    rest = {"repeat": 0, "imputation": 0, "fold": rows % 5, "row": rows}
    given = {f"p{k}": p for k, p in enumerate(probabilities)}
    return pd.DataFrame(key | rest | {"outcome": outcome, "predicted": predicted} | given | columns)


def binary(noise=0.0, seed=0, labels=False, **columns):
    risk = expit(TRUE + noise * np.random.default_rng(seed).normal(size=ROWS))
    return table(OUTCOME, [1 - risk, risk], (risk > 0.5) * 1.0 if labels else np.nan, **columns)


def three_classes():
    logits = np.random.default_rng(1).normal(size=(ROWS, 3))
    outcome = (logits + np.random.default_rng(2).gumbel(size=logits.shape)).argmax(axis=1)
    return table(outcome, softmax(logits, axis=1).T, logits.argmax(axis=1))


def run(*parts, target=BINARY, **options):
    return assess(pd.concat(parts), target, **{"resamples": 200} | options)


def figures(tables, subset="all", level=""):
    metrics = tables["metrics"]
    return metrics[(metrics.subset == subset) & (metrics["class"] == level)].set_index("metric")


def note(tables, metric, subset="all", level=""):
    return (
        tables["metric_notes"].set_index(["subset", "class", "metric"]).note[subset, level, metric]
    )


def test_tables_have_their_columns_and_one_row_for_each_key():
    sex = pd.Series(np.where(np.arange(ROWS) % 2, 1.0, 2.0)).mask(np.arange(ROWS) < 10)
    tables = run(
        three_classes(),
        three_classes().assign(model="n"),
        target=THREE,
        synthetic=np.arange(ROWS) >= 100,
        subgroups={"sex": sex},
        thresholds=[0.2, 0.2],
        resamples=20,
        map=lambda function, jobs: [function(pickle.loads(pickle.dumps(job))) for job in jobs],
    )
    assert all(tuple(found.columns) == SHARED[name] for name, found in tables.items())
    metrics = tables["metrics"]
    assert not metrics.duplicated(list(metrics.columns[:6])).any()
    sizes = {"all": 400, "real": 100, "synthetic": 300, "sex=1": 195, "sex=2": 195}
    assert dict(metrics.groupby("subset").n.max()) == sizes
    assert ((metrics.low <= metrics.estimate) & (metrics.estimate <= metrics.high)).all()
    rows = three_classes()[:100]
    found = figures(tables, "real", "b").query("model == 'm'").estimate
    assert found["auc"] == approx(sk.roc_auc_score(rows.outcome == 1, rows.p1))
    assert found["f1"] == approx(sk.f1_score(rows.outcome == 1, rows.predicted == 1))
    counts = tables["confusion"].query("model == 'm' and subset == 'real'")["count"]
    assert list(counts) == list(sk.confusion_matrix(rows.outcome, rows.predicted).ravel())


def test_repeating_predictions_does_not_narrow_intervals():
    once = figures(run(binary(labels=True)))
    shuffled = [binary(labels=True, repeat=r).sample(frac=1, random_state=r) for r in range(4)]
    tables = run(*shuffled)
    repeated = figures(tables)
    assert set(repeated.n) == {ROWS} and tables["confusion"]["count"].sum() == ROWS
    # Only the AUC changes its method, from DeLong's to the bootstrap.
    same = once.index.difference(["auc", "macro_auc"])
    assert repeated.loc[same, BOUNDS].to_numpy() == approx(once.loc[same, BOUNDS].to_numpy())
    assert 1e-6 < abs(repeated.low["auc"] - once.low["auc"]) < 0.015


def test_repeats_are_averaged():
    parts = [binary(1, seed, repeat=seed) for seed in range(3)]
    expected = np.mean([sk.roc_auc_score(OUTCOME, part.p1) for part in parts])
    assert figures(run(*parts)).estimate["auc"] == approx(expected)


def test_copies_within_a_group_add_no_precision():
    copies = [binary(row=np.arange(ROWS) + ROWS * copy) for copy in range(4)]
    grouped = figures(run(*copies, groups=np.arange(4 * ROWS) % ROWS))
    single, naive = figures(run(binary())), figures(run(*copies))
    assert list(grouped.loc["brier", BOUNDS]) == approx(list(single.loc["brier", BOUNDS]))
    widths = [found.high["auc"] - found.low["auc"] for found in (grouped, naive)]
    assert widths[0] / widths[1] == approx(2, rel=0.2)


def test_few_groups_are_noted_and_one_group_has_no_intervals():
    assert "only 4 groups" in note(run(binary(), groups=np.arange(ROWS) % 4), "")
    assert figures(run(binary(), groups=np.zeros(ROWS, int))).low.isna().all()


def test_an_interval_from_few_groups_is_near_students():
    groups = np.arange(ROWS) % 8
    rows = table(TRUE, [], TRUE + np.random.default_rng(0).normal(size=ROWS))
    found = figures(run(rows, target=Target("y", "continuous"), groups=groups, resamples=2000))
    means = (rows.outcome - rows.predicted).groupby(groups).mean()
    low, high = stats.ttest_1samp(means, 0).confidence_interval()
    assert (found.high - found.low)["calibration_intercept"] == approx(high - low, rel=0.1)


def test_imputations_are_pooled_by_rubins_rules():
    parts = [binary(1.5, seed, imputation=seed) for seed in range(5)]
    tables = run(*parts, resamples=1000)
    alone = pd.DataFrame([figures(run(part)).loc["auc", BOUNDS] for part in parts]).astype(float)
    errors = (alone.high - alone.low) / 3.92 / (alone.estimate * (1 - alone.estimate))
    within, between = (errors**2).mean(), 1.2 * logit(alone.estimate).var()
    df = 4 * (1 + within / between) ** 2
    centre = logit(alone.estimate).mean()
    expected = expit([centre, *stats.t.interval(0.95, df, centre, np.sqrt(within + between))])
    assert list(figures(tables).loc["auc", BOUNDS]) == approx(expected, abs=0.004)
    assert "Rubin" in note(tables, "")


def test_no_threshold_is_assumed():
    tables = run(binary(), thresholds=[0.1])
    assert "confusion" not in tables
    assert not {"accuracy", "sensitivity"} & set(figures(tables).index)
    assert {"sensitivity@0.1", "net_benefit@0.1"} <= set(figures(tables).index)
    assert {"sensitivity", "specificity", "ppv", "npv"} <= set(
        figures(run(binary(labels=True))).index
    )


def test_a_label_only_model_is_compared_on_labels():
    tables = run(binary(labels=True), binary(1, labels=True, model="n", p0=np.nan, p1=np.nan))
    assert "auc" not in set(tables["comparisons"].metric)
    assert "accuracy" in set(tables["comparisons"].metric)
    assert set(tables["curves"].model) == {"m"}


def test_an_absent_class_is_handled_in_the_open():
    rows = three_classes()
    tables = run(rows, target=THREE, synthetic=(rows.outcome == 2).to_numpy())
    assert np.isnan(figures(tables, "real", "c").estimate["auc"])
    assert note(tables, "auc", "real", "c") == "not estimable: no row is of class c"
    assert "no row is of class c" in note(tables, "macro_f1", "real")
    assert "every row is of class c" in note(tables, "macro_auc", "synthetic")
    gaps = tables["metrics"][tables["metrics"].low.isna()]
    assert len(gaps.merge(tables["metric_notes"])) == len(gaps)


def test_separation_is_not_estimable():
    risk = np.where(OUTCOME, 0.6, 0.1) + np.linspace(0, 0.3, ROWS)
    tables = run(table(OUTCOME, [1 - risk, risk]))
    assert figures(tables).loc["calibration_slope", BOUNDS].isna().all()
    assert "separation" in note(tables, "calibration_slope")


def test_rows_that_a_sampler_made_each_count_once():
    rows = binary(row=np.where(np.arange(ROWS) < 300, np.arange(ROWS), -1))
    tables = run(rows, synthetic=np.zeros(300, bool))
    assert dict(tables["metrics"].groupby("subset").n.max()) == {
        "all": 400,
        "real": 300,
        "synthetic": 100,
    }


def test_models_are_compared_with_the_reference():
    worse, best = binary(2, labels=True, model="worse"), binary(labels=True, model="best")
    tables = run(worse.sample(frac=1, random_state=0), best, reference="best")
    found = tables["comparisons"].set_index(["metric", "test"]).sort_index()
    assert set(zip(found.model, found.reference, strict=True)) == {("worse", "best")}
    gap = sk.roc_auc_score(OUTCOME, worse.p1) - sk.roc_auc_score(OUTCOME, best.p1)
    assert list(found.estimate["auc"][["bootstrap", "delong"]]) == approx([gap, gap])
    assert found.low["auc", "bootstrap"] == approx(found.low["auc", "delong"], abs=0.015)
    folds = [(p.outcome == p.predicted).groupby(p.fold).mean() for p in (worse, best)]
    expected = stats.ttest_rel(*folds)
    assert found.p["accuracy", "paired_t"] == approx(expected.pvalue)
    assert found.statistic["accuracy", "corrected_t"] == approx(expected.statistic / 1.5)
    assert ("macro_f1", "corrected_t") in found.index


def test_delong_is_not_used_for_grouped_rows():
    tables = run(binary(), binary(1, model="n"), groups=np.arange(ROWS) // 2)
    assert "delong" not in set(tables["comparisons"].test)


@pytest.mark.parametrize("groups", [None, np.arange(ROWS) % 5])
def test_centres_get_their_own_figures_and_a_summary(groups):
    rows = binary()
    tables = run(rows, centres={"cv": list("vwxyz")}, groups=groups)
    each = tables["centres"].query("metric == 'auc'")
    expected = [sk.roc_auc_score(part.outcome, part.p1) for _, part in rows.groupby("fold")]
    assert list(each.centre) == list("vwxyz") and list(each.estimate) == approx(expected)
    pooled = tables["centres_pooled"].set_index("metric").loc["auc"]
    assert 0 < pooled.predicted_low < pooled.low < pooled.estimate < pooled.high < 1
    assert min(expected) < pooled.estimate < max(expected) and pooled.centres == 5


def test_curves_agree_with_the_metrics_and_are_thinned():
    generator = np.random.default_rng(0)
    risk = generator.random(5000)
    outcome = (generator.random(5000) < risk).astype(int)
    tables = run(table(outcome, [1 - risk, risk]), thresholds=[0.2], resamples=50)
    curves, found = dict(list(tables["curves"].groupby("curve"))), figures(tables)
    assert max(map(len, curves.values())) <= 301
    assert np.trapezoid(curves["roc"].y, curves["roc"].x) == approx(found.estimate["auc"], abs=1e-3)
    observed, predicted = calibration_curve(outcome, risk, n_bins=10, strategy="quantile")
    assert curves["calibration"][["y", "x"]].T.to_numpy() == approx(np.array([observed, predicted]))
    at = curves["decision"].set_index("x").loc[0.2, ["y", "low", "high"]]
    assert list(at) == approx(list(found.loc["net_benefit@0.2", BOUNDS]))
    rate = outcome.mean()
    assert curves["treat_all"].set_index("x").y[0.2] == approx(rate - (1 - rate) / 4)
    assert (curves["calibration_smooth"].y - curves["calibration_smooth"].x).abs().max() < 0.05


@pytest.mark.parametrize("rows", [1, 2, 3, 9])
def test_tiny_samples_give_notes_not_crashes(rows):
    number = table(TRUE, [], 1.0)[:rows]
    for part, target in (
        (binary(labels=True)[:rows], BINARY),
        (three_classes()[:rows], Target("y", "ordinal", THREE.classes)),
        (number, Target("y", "continuous")),
    ):
        tables = run(part, part.assign(model="n"), target=target, thresholds=[0.5], resamples=20)
        gaps = tables["metrics"][tables["metrics"].estimate.isna()]
        assert len(gaps.merge(tables["metric_notes"])) == len(gaps)
        assert not np.isinf(tables["metrics"][BOUNDS]).any(axis=None)
