import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import ADASYN, SMOTE, SMOTENC, BorderlineSMOTE, RandomOverSampler
from sklearn import datasets
from sklearn.impute import KNNImputer
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import NearestNeighbors

from foldproof.probes.scans import find_generated, interpolated


def shuffled_scan(table, outcome, classes=()):
    """The result, and the rows found as positions before the shuffle."""
    order = np.random.default_rng(1).permutation(len(table))
    found = find_generated(table.iloc[order], np.asarray(outcome)[order], classes, order.argsort())
    return found, order[found.rows]


def scaled(table):
    return (table - table.mean()) / table.std()


def smote(table, outcome, sampler=SMOTE, **settings):
    return sampler(random_state=0, **settings).fit_resample(table, outcome)


def weka(table, outcome):
    """A gap for each attribute, and six decimals."""
    rng, rare = np.random.default_rng(2), table[outcome == 1]
    near = NearestNeighbors().fit(scaled(rare)).kneighbors()[1]
    first = rng.integers(len(rare), size=300)
    start, end = rare.iloc[first], rare.to_numpy()[near[first, rng.integers(5, size=300)]]
    made = (start + rng.random(end.shape) * (end - start)).round(6)
    return pd.concat([table, made], ignore_index=True), np.r_[outcome, np.ones(300, dtype=int)]


def then(make, change):
    return lambda t, y: (change((made := make(t, y))[0]), made[1])


WAYS = {
    "whole numbers truncated": (smote, "interpolated"),
    "floats": (lambda t, y: smote(t.astype(float), y), "interpolated"),
    "float32": (lambda t, y: smote(t.astype("float32"), y), "interpolated"),
    "adasyn": (lambda t, y: smote(t, y, ADASYN), "interpolated"),
    "borderline": (lambda t, y: smote(t, y, BorderlineSMOTE), "interpolated"),
    "nominal": (
        lambda t, y: smote(
            t.assign(site=list("abc") * 200), y, SMOTENC, categorical_features=["site", "smoker"]
        ),
        "interpolated",
    ),
    "scaled before": (lambda t, y: smote(scaled(t), y), "interpolated"),
    "scaled after": (then(smote, scaled), "interpolated"),
    "six decimals": (then(smote, lambda t: t.round(6)), "interpolated"),
    "columns added": (
        then(smote, lambda t: t.assign(id=range(len(t)), bmi=t.weight / t.height**2)),
        "interpolated",
    ),
    "weka": (weka, "off-grid"),
    "weka, scaled": (then(weka, scaled), "off-grid"),
}


@pytest.mark.parametrize("name", WAYS)
def test_generated_rows_are_found_and_real_ones_spared(clinic, name):
    make, method = WAYS[name]
    table, outcome = make(*clinic())
    found, rows = shuffled_scan(table, outcome, ("well", "ill"))
    assert (rows >= 600).sum() >= 0.95 * (len(table) - 600)
    assert (rows < 600).sum() <= 1
    assert found.methods == {method: len(rows)} and found.classes == {"ill": len(rows)}


@pytest.mark.parametrize("ratio", [1.0, 0.5])
def test_oversampled_copies(clinic, ratio):
    table, outcome = smote(*clinic(), RandomOverSampler, sampling_strategy=ratio)
    assert shuffled_scan(table, outcome)[0].methods == {"copied": len(table) - 600}


def test_a_wide_table_of_whole_numbers(rng):
    table, outcome = pd.DataFrame(rng.normal(100, 15, (400, 30)).astype(int)), np.arange(400) < 80
    rows = shuffled_scan(*smote(table, outcome))[1]
    assert rows.min() >= 400 and len(rows) >= 0.7 * 240
    assert shuffled_scan(table, outcome)[0].methods == {}


def test_far_parents_are_reached_after_heavy_oversampling(rng):
    table, outcome = smote(pd.DataFrame(rng.normal(size=(1_500, 10))), np.arange(1_500) < 25)
    rows = shuffled_scan(table, outcome)[1]
    assert rows.min() >= 1_500 and len(rows) >= 0.99 * 1_450


def test_a_class_too_large_to_finish_is_estimated(rng, monkeypatch):
    monkeypatch.setattr(interpolated, "MOST_PAIRS", 1)
    table, outcome = smote(pd.DataFrame(rng.normal(size=(1_500, 10))), np.arange(1_500) < 300)
    found, rows = shuffled_scan(table, outcome)
    assert len(rows) < 400 and len(rows) + found.further == pytest.approx(900, rel=0.1)


def regressed(table, outcome):
    known = table[["age", "smoker"]]
    for name in table.columns[table.isna().any()]:
        seen = table[name].notna()
        model = LinearRegression().fit(known[seen], table[name][seen])
        table[name] = table[name].where(seen, model.predict(known))
    return table


IMPUTERS = {
    "mean": lambda t, y: t.fillna(t.mean()),
    "group mean": lambda t, y: t.fillna(t.groupby([y, t.age // 5]).transform("mean")),
    "neighbours": lambda t, y: pd.DataFrame(KNNImputer(n_neighbors=3).fit_transform(t)),
    "weighted neighbours": lambda t, y: pd.DataFrame(
        KNNImputer(weights="distance").fit_transform(t)
    ),
    "regression": regressed,
}


@pytest.mark.parametrize("gaps", ["cells", "blocks", "blocks in one class"])
@pytest.mark.parametrize("imputer", IMPUTERS)
def test_imputed_rows_are_real(clinic, rng, imputer, gaps):
    table, outcome = clinic()
    table = table.astype(float).assign(age=table.age + rng.random(600).round(2))
    draws = rng.random((600, 5 if gaps == "cells" else 1))
    missing = draws < (0.5 * outcome[:, None] if gaps == "blocks in one class" else 0.3)
    table.iloc[:, 1:6] = np.where(missing, np.nan, table.iloc[:, 1:6])
    assert shuffled_scan(IMPUTERS[imputer](table, outcome), outcome)[0].methods == {}


CHANGES = {
    "nothing": lambda t, y: t,
    "rounded": lambda t, y: t.round(-1),
    "standardised": lambda t, y: scaled(t).round(6),
    "logged": lambda t, y: np.log1p(t),
    "ratios": lambda t, y: t.assign(bmi=t.weight / t.height**2, pounds=t.weight * 2.20462),
    "one class converted": lambda t, y: t.where(
        pd.Series(y == 0), (t * 2.20462).round() / 2.20462, axis=0
    ),
    "some rows converted": lambda t, y: t.where(t.age < 60, t * 0.45359237, axis=0),
    "some rows unrounded": lambda t, y: t.where(
        t.index.to_series() % 2 == 0, t * np.random.default_rng(3).normal(1, 0.01, t.shape), axis=0
    ),
    "two columns": lambda t, y: (t[["weight", "glucose"]] / t.age.to_numpy()[:, None]).round(3),
}


@pytest.mark.parametrize("name", CHANGES)
def test_transformed_rows_are_real(clinic, name):
    table, outcome = clinic()
    assert shuffled_scan(CHANGES[name](table.astype(float), outcome), outcome)[0].methods == {}


@pytest.mark.parametrize("noise", [0, 1])
def test_repeated_visits_are_real(clinic, rng, noise):
    table, outcome = clinic(120)
    patient = np.repeat(np.arange(120), 5)
    years, visits = rng.uniform(0, 5, 600), table.iloc[patient].astype(float)
    visits["age"] += years
    for name in ("weight", "pressure", "glucose"):
        visits[name] += rng.normal(size=120)[patient] * years + noise * rng.normal(size=600)
    assert shuffled_scan(visits, outcome[patient])[0].methods == {}


@pytest.mark.parametrize("name", ["breast_cancer", "wine", "iris", "diabetes", "digits"])
def test_bundled_data_is_real(name):
    table, outcome = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    assert shuffled_scan(table, outcome)[0].methods == {}


def test_the_obesity_file(obesity):
    found, rows = shuffled_scan(*obesity)
    assert (rows >= 498).sum() >= 1_550 and (rows < 498).sum() <= 5
    assert max(found.classes, key=found.classes.get) == "Obesity_Type_III"


@pytest.mark.parametrize(
    ("file", "outcome"),
    [
        ("clinical/cervical_cancer.csv", "Biopsy"),
        ("clinical/heart_failure.csv", "DEATH_EVENT"),
        ("clinical/parkinsons.data", "status"),
        ("clinical/gusto.csv.gz", "day30"),
        ("nhanes/children.csv", "sex"),
        ("formats/ECQ_J.csv", "ECQ020"),
    ],
)
def test_no_other_file(shared, file, outcome):
    table = pd.read_csv(shared / "data" / file)
    assert shuffled_scan(table.drop(columns=outcome), table[outcome])[0].methods == {}
