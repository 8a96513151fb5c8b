import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from foldproof.probes.scans import scan
from foldproof.record.observations import Generated, RowFacts
from foldproof.record.record import Record, Target


def search(table, outcome, kind, groups=None, whole=None):
    record = Record("check", "", target=Target("y", kind), rows=RowFacts(len(table), groups))
    record.generated = Generated(np.empty(0))
    scan(record, table, outcome, np.arange(len(table)), whole)
    return record.determinations


def bmi(table):
    return table.weight / (table.height / 100) ** 2


@pytest.fixture
def table(clinic, rng):
    table, _ = clinic()
    return table.join(pd.DataFrame(rng.integers(0, 5, (600, 8))).add_prefix("item"))


FORMULAS = [
    ("binary", lambda t: bmi(t) >= 30, {"weight", "height"}),
    (
        "multiclass",
        lambda t: pd.cut(bmi(t), [0, 22, 25, 30, 99], labels=list("cadb")).astype(str),
        {"weight", "height"},
    ),
    ("continuous", lambda t: bmi(t).round(1), {"weight", "height"}),
    (
        "continuous",
        lambda t: t.creatinine**-1.154 * t.age**-0.203 * 0.742**t.smoker,
        {"creatinine", "age", "smoker"},
    ),
    ("binary", lambda t: (t.pressure >= 140) | (t.glucose >= 126), {"pressure", "glucose"}),
    ("binary", lambda t: t.item0 + t.item1 + t.item2 >= 8, {"item0", "item1", "item2"}),
    ("binary", lambda t: (t.item0 > 2) ^ (t.smoker == 1), {"item0", "smoker"}),
    ("binary", lambda t: (t.glucose - 105).abs() > 20, {"glucose"}),
    ("ordinal", lambda t: np.digitize(t.age, [45, 65]), {"age"}),
    ("continuous", lambda t: t.pressure - t.glucose, {"pressure", "glucose"}),
]


@pytest.mark.parametrize(("kind", "formula", "columns"), FORMULAS)
def test_a_formula_is_exact_and_its_columns_are_named(table, kind, formula, columns):
    (hit,) = search(table, formula(table), kind)
    assert set(hit.columns) == columns and hit.exact


def test_the_formula_is_written_out(table):
    assert search(table, bmi(table), "continuous")[0].formula == "weight / height^2"


def test_an_imputed_median_does_not_hide_a_formula(table):
    filled = table.assign(weight=table.weight.mask(table.index % 8 == 0, table.weight.median()))
    assert search(filled, bmi(table) >= 30, "binary")[0].exact


def test_every_copy_of_the_outcome_is_named(table, rng):
    outcome = rng.random(600) < 0.3
    table = table.assign(
        word=np.where(outcome, "dead", "alive"),
        days=outcome * rng.lognormal(size=600),
        blurred=outcome + rng.normal(0, 0.05, 600),
        mistyped=outcome ^ (np.arange(600) < 8),
    )
    found = {hit.columns: hit.exact for hit in search(table, outcome, "binary")}
    assert found == {("word",): True, ("days",): True, ("blurred",): True, ("mistyped",): False}


def test_recodings(table, rng):
    value, classes = rng.normal(size=600), rng.integers(0, 4, 600)
    bands = pd.qcut(value, 4, labels=list("dbca")).astype(str)
    hits = search(table.assign(band=bands, power=np.exp(value)), value, "continuous")
    assert {(hit.columns, hit.exact) for hit in hits} == {(("band",), True), (("power",), True)}
    (hit,) = search(table.assign(merged=classes > 1), classes, "multiclass")
    assert hit.columns == ("merged",) and not hit.exact


def test_a_rare_class_is_never_exact(table):
    assert not any(hit.exact for hit in search(table, table.weight.rank() > 588, "binary"))


@pytest.mark.parametrize("declared", [True, False])
def test_a_few_patients_are_not_learned_by_heart(table, rng, declared):
    patient = np.repeat(np.arange(12), 50)
    visits = table.iloc[patient].assign(pressure=table.pressure.to_numpy())
    assert search(visits, patient % 2, "binary", patient if declared else None) == []


def test_strong_honest_predictors_are_quiet(rng):
    table = pd.DataFrame(rng.normal(size=(1_000, 20)))
    index = 3 * table[0] + 3 * table[1]
    assert search(table, index + rng.logistic(size=1_000) > 0, "binary") == []
    assert search(table, index + rng.normal(size=1_000), "continuous") == []


@pytest.mark.parametrize("name", ["breast_cancer", "wine", "iris"])
def test_bundled_data_is_quiet_and_no_class_of_it_is_exact(name):
    table, outcome = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    assert search(table, outcome, "multiclass") == []
    for level in range(1, outcome.max() + 1) if name == "breast_cancer" else range(3):
        assert not any(hit.exact for hit in search(table, outcome == level, "binary"))


@pytest.mark.parametrize("seed", [1, 2])
def test_clusters_that_lie_apart_are_no_formula(seed):
    made = {"n_informative": 3, "class_sep": 2, "flip_y": 0, "random_state": seed}
    for points, outcome in (
        datasets.make_blobs(500, 3, centers=2, random_state=seed),
        datasets.make_classification(500, 6, n_redundant=1, **made),
    ):
        assert not any(hit.exact for hit in search(pd.DataFrame(points), outcome, "binary"))


def test_a_blurred_copy_is_exact_among_clusters_and_on_any_scale(table, rng):
    points, outcome = datasets.make_blobs(600, 3, centers=2, cluster_std=3, random_state=1)
    copy = outcome + rng.normal(0, 0.05, 600)
    for beside, column in ((pd.DataFrame(points), copy), (table, 40 - 7 * copy)):
        first = search(beside.assign(copy=column), outcome, "binary")[0]
        assert (first.columns, first.exact) == (("copy",), True)


def visits(rng, kind):
    """A row for each of four visits, with every visit's outcome, and the one before, beside it."""
    scores = (rng.normal(size=(120, 1)) + rng.normal(size=(120, 5))).round(1)
    wide = scores if kind == "continuous" else np.where(scores > 0, "good", "poor")
    table = pd.DataFrame(wide[:, 1:].repeat(4, axis=0), columns=["v1", "v2", "v3", "v4"])
    table = table.assign(visit=np.tile([1, 2, 3, 4], 120), last=wide[:, :-1].ravel())
    return table, wide[:, 1:].ravel()


@pytest.mark.parametrize("kind", ["binary", "continuous"])
def test_outcomes_in_wide_form(rng, kind):
    table, outcome = visits(rng, kind)
    (hit,) = search(table, outcome, kind)
    assert (hit.columns, hit.exact) == (("v1", "v2", "v3", "v4"), True)
    (hit,) = search(table[["visit", "v4"]], outcome, kind)
    assert (hit.formula, hit.exact) == ("it equals v4 where visit is 4", False)
    assert search(table[["visit", "last"]], outcome, kind) == []


def test_the_visit_need_not_be_a_predictor(rng):
    table, outcome = visits(rng, "binary")
    (hit,) = search(table[["v1", "v2", "v3"]], outcome, "binary", whole=table)
    assert hit.exact


def test_a_good_test_that_is_flawless_at_one_small_site_is_quiet(rng):
    site, outcome = np.arange(1_200) // 60, rng.random(1_200) < 0.4
    test = outcome ^ ((rng.random(1_200) < 0.1) & (site > 0))
    assert search(pd.DataFrame({"site": site, "test": test}), outcome, "binary") == []


def test_obesity(obesity):
    (hit,) = search(*obesity, "ordinal")
    assert (hit.formula, hit.exact) == ("cut-offs on Weight / Height^2", False)


def test_nhanes(shared):
    table = pd.read_csv(shared / "data/nhanes/children.csv", index_col="seqn")
    score = pd.read_csv(shared / "reference/who_nhanes.csv", index_col="seqn")["zwfl"]
    score = score[score.abs() <= 5]
    table = table.loc[score.index, (shared / "data/nhanes/predictors.txt").read_text().split()]
    outcome = np.digitize(score, [-2, 2.001, 3.001])
    (hit,) = search(table, outcome, "multiclass")
    assert (hit.columns, hit.exact) == (("weight_kg", "lenhei_cm"), False)
    assert search(table.iloc[:, 2:], outcome, "multiclass") == []


def test_resp_gee(shared):
    table = pd.read_excel(shared / "data/formats/resp_gee.xlsx", engine="openpyxl")
    honest, visits = ["age", "base", "avisitn"], [f"visit{n}" for n in (1, 2, 3, 4)]
    (hit,) = search(table[honest + visits], table.outcome, "binary")
    assert (list(hit.columns), hit.exact) == (visits, True)
    assert search(table[honest], table.outcome, "binary", whole=table) == []


def test_gusto_is_quiet(shared):
    table = pd.read_csv(shared / "data/clinical/gusto.csv.gz")
    assert search(table.drop(columns="day30"), table["day30"], "binary") == []
