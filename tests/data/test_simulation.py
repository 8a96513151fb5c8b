import numpy as np
import pandas as pd
import pytest

from foldproof.data.loading import load_cohort
from foldproof.data.simulation import obesity_survey
from foldproof.errors import InputError
from foldproof.spec.loading import load_protocol


def assert_within_contract(study, cohort):
    for name, column in study.spec.data.columns.items():
        values = cohort.table[name]
        assert column.levels is None or values.cat.categories.tolist() == column.levels, name
        assert column.min is None or values.min() >= column.min, name
        assert column.max is None or values.max() <= column.max, name
        assert column.max_missing is None or values.isna().mean() <= column.max_missing, name
        assert column.type != "integer" or (values.dropna() % 1 == 0).all(), name
    assert not study.spec.data.id or cohort.table[study.spec.data.id].is_unique


@pytest.mark.parametrize(
    "name", ["quickstart", "obesity", "obesity-corrected", "nhanes", "ensanut"]
)
def test_each_bundled_spec_simulates_within_its_contract(name, root):
    study = load_protocol(root / f"specs/{name}.yaml")
    cohort = load_cohort(study, simulate=True)
    assert_within_contract(study, cohort)
    assert cohort.simulated
    for rows in (cohort.development, *cohort.set_aside.values()):
        assert len(np.unique(cohort.outcome[rows])) == len(study.spec.outcome.classes)


def test_the_child_cohort_has_the_published_shape(root):
    cohort = load_cohort(load_protocol(root / "specs/ensanut.yaml"), simulate=True)
    assert (len(cohort.development), len(cohort.set_aside["later"])) == (7077, 1191)
    shares = np.bincount(cohort.outcome[cohort.eligible].astype(int)) / 8268
    np.testing.assert_allclose(shares, np.array([120, 7592, 378, 178]) / 8268, atol=0.004)
    predictors = cohort.table.loc[cohort.eligible, list(cohort.predictors["primary"])]
    assert predictors.shape == (8268, 78)
    assert predictors.isna().mean().mean() == pytest.approx(0.22, abs=0.01)
    assert predictors.isna().sum(axis=1).corr(predictors["age_months"]) > 0.3


def test_the_survey_is_whole_answers_then_smote_rows():
    table = obesity_survey.simulate((1, 0))
    fractional = (table[["Age", "FCVC", "NCP", "CH2O", "FAF", "TUE"]] % 1 > 0).any(axis=1)
    assert table.shape == (2111, 17)
    assert not fractional[:498].any() and fractional[498:].mean() > 0.95
    assert table.duplicated().sum() >= 24
    real = table[:498]
    by_bmi = np.searchsorted([18.5, 25, 27, 30, 35, 40], real["Weight"] / real["Height"] ** 2)
    assert 0.93 < (np.array(list(obesity_survey.CLASSES))[by_bmi] == real["NObeyesdad"]).mean() < 1
    assert real["NObeyesdad"].value_counts().min() == 3


def test_the_survey_has_the_real_files_columns_and_levels(shared):
    real, made = pd.read_csv(shared / "data/obesity/obesity.csv"), obesity_survey.simulate((1, 0))
    assert list(made) == list(real)
    for name in real.select_dtypes(exclude="number"):
        assert set(made[name]) == set(real[name])


def test_the_seed_decides_the_rows_and_a_file_is_never_mixed_in(protocol, patients):
    first, again, other = (load_cohort(protocol(seed=s), simulate=True) for s in (1, 1, 2))
    assert first.fingerprint == again.fingerprint != other.fingerprint
    with pytest.raises(InputError, match="reads no data file"):
        load_cohort(protocol(), patients, simulate=True)


def test_the_signal_is_moderate(protocol):
    from sklearn.metrics import roc_auc_score

    cohort = load_cohort(protocol(), simulate=True)
    assert 0.7 < roc_auc_score(cohort.outcome, cohort.table["age"] + cohort.table["town"]) < 0.9


@pytest.mark.parametrize(
    ("time", "later"),
    [
        (None, {"start": 2020}),
        (None, {"start": "2020-06-01"}),
        (None, {"values": ["wave 3"]}),
        ({"type": "nominal"}, {"start": "2015-2016"}),
        ({"type": "date"}, {"start": "1999-01-01"}),
        ({"type": "integer", "min": 1, "max": 5}, {"values": [5]}),
        ({"type": "ordinal", "levels": ["pilot", "main", "end"]}, {"start": "end"}),
    ],
)
def test_a_whole_design_is_drawn_from_its_contract(time, later, protocol):
    columns = {
        "kg": {"type": "number", "min": 30, "max": 200},
        "m": {"type": "number", "min": 1.4, "max": 2.1},
        "age": {"type": "integer", "min": 0, "max": 110},
        "lab": {"type": "number", "max_missing": 0.3, "name_in_file": "LAB1"},
        "arm": {"type": "nominal", "levels": ["a", "b", "c"]},
    }
    derived = {
        "bmi": {"kind": "ratio", "of": ["kg", "m"], "power": 2},
        "patient": {"kind": "extract", "of": "code", "pattern": r"^(\w+)-"},
    }
    bands = [{"below": 18.5}, {"below": 30}]
    study = protocol(
        data={
            "id": "code",
            "group": "patient",
            "time": "when",
            "synthetic": {"column": "made"},
            "columns": columns | ({"when": time} if time else {}),
            "derived": derived,
        },
        outcome={"column": "bmi", "kind": "ordinal", "classes": list("abc"), "bands": bands},
        eligibility=[
            {"reason": "Child", "column": "age", "at_least": 100},
            {"reason": "Arm", "column": "arm", "one_of": ["b"]},
        ],
        predictors={"primary": {"columns": ["age", "lab"]}},
        preprocessing=[{"kind": "impute"}],
        splits={
            "later": {"kind": "later", **later},
            "sites": {"kind": "centres", "column": "site"},
            "other": {"kind": "external", "file": "not-here.csv"},
        },
    )
    cohort = load_cohort(study, simulate=True)
    assert_within_contract(study, cohort)
    samples = [cohort.development, *cohort.set_aside.values()]
    assert all(np.bincount(cohort.outcome[rows].astype(int)).min() > 10 for rows in samples)
    groups = [set(cohort.groups[rows]) for rows in samples]
    assert sum(map(len, groups)) == len(set.union(*groups)) < len(cohort.eligible)
    assert cohort.table.groupby("patient")["site"].nunique().max() == 1
    assert cohort.times[cohort.development].max() < cohort.times[samples[-1]].min()
    assert cohort.table["lab"].hasnans and 0 < cohort.synthetic.mean() < 0.5
