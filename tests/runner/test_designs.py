"""Each way to validate, and the data that breaks other tools."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.metrics import roc_auc_score

import foldproof
from foldproof.errors import InputError

GRADE = {"column": "grade", "kind": "ordinal", "classes": ["mild", "moderate", "severe"]}
STAY = {"column": "stay", "kind": "continuous"}


def figure(result, metric, sample):
    rows = result.metrics
    rows = rows[(rows.metric == metric) & (rows["sample"] == sample) & (rows.subset == "all")]
    return rows[rows["class"] == ""].iloc[0]


def test_later_external_and_centre_samples(run_study, patients, tmp_path):
    patients.tail(60).to_csv(tmp_path / "other.csv", index=False)
    own = patients.head(260)
    result = run_study(
        own,
        data={"time": "year"},
        splits={
            "centres": {"kind": "centres", "column": "centre"},
            "later": {"kind": "later", "start": 2020},
            "other": {"kind": "external", "file": "other.csv"},
        },
    )
    fitted = smf.logit("event ~ age + sbp + chol + sex + smoking", own[own.year < 2020]).fit(disp=0)
    assert result.passed
    for sample, rows in (("later", own[own.year == 2020]), ("other", patients.tail(60))):
        expected = roc_auc_score(rows.event, fitted.predict(rows))
        assert figure(result, "auc", sample).estimate == pytest.approx(expected)
    assert set(result.record.tables["centres"].centre) == set("ABCD")


def test_the_bootstrap_replays_selection_and_finds_its_optimism(run_study, patients):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(320, 60)).round(2)).add_prefix("g")
    result = run_study(
        pd.concat([patients, noise], axis=1),
        predictors={"primary": {"columns": list(noise)}},
        preprocessing=[{"kind": "select", "keep": 8}],
        splits={"boot": {"kind": "bootstrap", "resamples": 20}},
    )
    auc = result.record.tables["optimism"].query("metric == 'auc'").iloc[0]
    assert result.passed
    assert auc.apparent > 0.62 and auc.optimism > 0.08
    assert figure(result, "auc", "boot").estimate == pytest.approx(auc.corrected)


def test_the_bootstrap_agrees_with_rms(run_study, shared):
    result = run_study(
        pd.read_csv(shared / "reference" / "birthwt.csv"),
        data={"columns": {"race": {"type": "nominal"}}},
        outcome={"column": "low", "kind": "binary", "classes": [0, 1]},
        predictors={"primary": {"columns": ["age", "lwt", "race", "smoke", "ptl", "ht", "ui"]}},
        splits={"boot": {"kind": "bootstrap", "resamples": 300}},
    )
    optimism = result.record.tables["optimism"].set_index("metric")
    assert optimism.apparent["auc"] == pytest.approx(0.746089, abs=1e-6)
    # R's range over three seeds, widened by the Monte Carlo error of 300 resamples.
    assert 0.694 < optimism.corrected["auc"] < 0.708
    assert 0.72 < optimism.corrected["calibration_slope"] < 0.79


def test_multiple_imputation_widens_the_interval_of_the_imputed_term(run_study, patients):
    def width(table):
        step = {"kind": "impute", "method": "chained", "imputations": 10}
        result = run_study(
            table,
            preprocessing=[step | {"outcome": "training"}],
            leakage={"outcome_in_imputation": "training", "examples": 1},
        )
        assert result.passed
        assert result.record.tables["predictions"].imputation.nunique() == 10
        term = result.record.tables["coefficients"].set_index("term").loc["sbp"]
        return term.high - term.low

    assert width(patients.assign(sbp=patients.sbp.mask(patients.index % 2 == 0))) > 1.15 * width(
        patients
    )


def test_resampling_is_recalibrated_on_real_rows_and_a_threshold_is_chosen(run_study, patients):
    rare = patients[(patients.event == 0) | (patients.index % 3 == 0)]
    result = run_study(
        rare,
        preprocessing=[{"kind": "resample"}],
        models={"model": {"kind": "regression", "calibrate": {"folds": 3}}},
        threshold={"method": "sensitivity", "target": 0.8},
    )
    assert result.passed
    assert figure(result, "oe_ratio", "cv").estimate == pytest.approx(1, abs=0.1)
    assert figure(result, "sensitivity", "cv").estimate == pytest.approx(0.8, abs=0.12)


def test_no_threshold_is_assumed(run_study):
    assert "accuracy" not in set(run_study().metrics.metric)
    assert "accuracy" in set(run_study(threshold={"at": 0.3}).metrics.metric)


def test_a_continuous_outcome_with_every_kind_of_model(run_study):
    kinds = ("regression", "penalised", "random_forest", "xgboost", "svm")
    models = {kind: {"kind": kind} for kind in kinds}
    models["stack"] = {"kind": "stack", "members": ["regression", "xgboost"]}
    result = run_study(
        options={"quick": True},
        outcome=STAY,
        preprocessing=[{"kind": "scale"}],
        models=models,
        explain={"model": "stack", "shap": {"rows": 5}, "lime": {"cases": 2}},
    )
    assert result.passed
    assert figure(result, "r2", "cv").estimate > 0.15
    importance = result.record.tables["importance"].set_index("predictor").share
    assert importance.idxmax() == "age" and importance.sum() == pytest.approx(1)


def test_a_class_rarer_than_the_folds_stays_a_class(run_study, patients):
    patients.loc[patients.grade == "moderate", "grade"] = "mild"
    patients.loc[5, "grade"] = "moderate"
    models = {
        "odds": {"kind": "regression"},
        "forest": {"kind": "expectile_forest", "grid": {"tau": [0.3, 0.7]}},
        "boosted": {"kind": "xgboost"},
        "svc": {"kind": "linear_svm", "calibrate": {"folds": 3}},
    }
    result = run_study(options={"quick": True}, outcome=GRADE, models=models)
    row = result.record.tables["predictions"].query("row == 5")
    assert result.passed and len(row) == 4 and (row.p1 == 0).all()
    assert any("Class moderate has fewer" in note for note in result.record.notes)


def test_empty_constant_and_aliased_columns_and_a_level_seen_once(run_study, patients):
    patients = patients.assign(empty=np.nan, constant=1, months=patients.age * 12)
    patients.loc[3, "smoking"] = "pipe"
    columns = ["age", "months", "empty", "constant", "smoking"]
    result = run_study(
        patients,
        predictors={"primary": {"columns": columns, "count": 5}},
        preprocessing=[{"kind": "impute"}],
    )
    assert result.passed
    assert any(note.endswith("(aliased): months, empty, constant.") for note in result.record.notes)


def test_a_sorted_file_and_a_data_frame_of_odd_types(run_study, write_study, patients, tmp_path):
    plain = figure(run_study(), "auc", "cv").estimate
    by_age = figure(run_study(patients.sort_values("age")), "auc", "cv").estimate
    odd = patients.astype({"age": "Int64", "smoking": "category", "sbp": "Float64"})
    odd = odd.set_axis([0] * len(odd)).assign(seen=pd.Timestamp("2020-01-01"))
    result = foldproof.run(write_study(), data=odd, out=tmp_path / "odd", jobs=1)
    assert by_age == pytest.approx(plain, abs=0.03)
    assert figure(result, "auc", "cv").estimate == pytest.approx(plain)


def test_more_columns_than_rows(run_study, patients):
    wide = pd.DataFrame(np.random.default_rng(2).normal(size=(60, 100)).round(2)).add_prefix("g")
    table, predictors = wide.assign(event=patients.event), {"primary": {"columns": "all"}}
    with pytest.raises(InputError, match=r"model model \(.*fold 1\).*use `kind: penalised`"):
        run_study(table, predictors=predictors)
    assert run_study(table, predictors=predictors, models={"model": {"kind": "penalised"}}).passed


def test_imputers_are_compared_and_the_neural_stack_is_explained(run_study, patients):
    patients["sbp"] = patients.sbp.mask(patients.index % 5 == 0)
    members = {"line": {"kind": "penalised"}, "trees": {"kind": "random_forest"}}
    stack = {"kind": "stack", "members": list(members), "meta": "neural"}
    result = run_study(
        options={"quick": True},
        outcome=GRADE,
        splits={"holdout": {"kind": "holdout"}},
        preprocessing=[{"kind": "impute", "compare": ["median", "knn"]}, {"kind": "scale"}],
        models=members | {"stack": stack},
        explain={"model": "stack", "shap": {"context_without": ["age"]}, "lime": {"top": 3}},
    )
    tables = result.record.tables
    assert result.passed
    assert tables["imputers"].used.tolist() == [True, False]
    assert (tables["importance"].groupby("class").context_share.sum().round(9) == 1).all()
    assert tables["lime_stability"].cases.sum() == 4
    held_out = set(tables["predictions"].row)
    compared = [s for s in result.record.steps.values() if s.role == "validation"]
    assert compared and not any(held_out & set(step.rows) for step in compared)


def test_the_bootstrap_does_not_flatter_a_forest_on_noise(run_study, patients):
    patients["event"] = np.random.default_rng(3).integers(2, size=len(patients))
    result = run_study(
        splits={"boot": {"kind": "bootstrap", "resamples": 20}},
        models={"model": {"kind": "random_forest", "settings": {"n_estimators": 15}}},
        metrics={"resamples": 20, "thresholds": [0.3]},
    )
    auc = figure(result, "auc", "boot")
    assert result.passed and auc.low < 0.5 < auc.high and auc.estimate < 0.58
    assert figure(result, "specificity@0.3", "boot").estimate < 0.4


def test_tuning_uses_a_stated_threshold(run_study):
    def sensitivity(threshold):
        result = run_study(
            models={"model": {"kind": "penalised", "grid": {"C": [1, 2]}}},
            tuning={"folds": 2, "rank_by": ["sensitivity"]},
            threshold={"at": threshold},
        )
        return result.record.tables["tuning"].query("metric == 'sensitivity'")["mean"].mean()

    assert sensitivity(0.1) > 0.9 and sensitivity(0.9) < 0.2


def test_coefficient_intervals_allow_for_a_patients_repeated_rows(run_study, patients):
    visits = patients.assign(person=np.arange(len(patients))).loc[patients.index.repeat(3)]
    visits = visits.reset_index(drop=True).assign(age=lambda t: t.age + t.index % 3)
    term = run_study(visits, data={"group": "person"}).record.tables["coefficients"]
    term = term.set_index("term").loc["sbp"]
    fitted = smf.logit("event ~ age + sbp + chol + sex + smoking", visits).fit(
        disp=0, cov_type="cluster", cov_kwds={"groups": visits.person}, use_t=True
    )
    expected = np.ptp(fitted.conf_int().loc["sbp"])
    assert term.high - term.low == pytest.approx(expected, rel=0.01)
