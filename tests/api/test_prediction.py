import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit, softmax

import foldproof
from foldproof.errors import InputError

GRADES = ["mild", "moderate", "severe"]
OUTCOMES = {
    "binary": {"column": "event", "classes": [0, 1]},
    "multiclass": {"column": "grade", "classes": GRADES},
    "ordinal": {"column": "grade", "classes": GRADES},
    "continuous": {"column": "stay"},
}
STEPS = [
    {"kind": "impute", "method": "chained", "imputations": 2},
    {"kind": "cap", "columns": ["sbp"]},
    {"kind": "scale", "columns": ["age", "sex"]},
    {"kind": "spline", "columns": ["age"], "knots": 4},
    {"kind": "interact", "pairs": [["sbp", "smoking"], ["chol", "sex"]]},
    {"kind": "scale"},
]


def by_hand(coefficients, patient):
    """The printed equation, worked out for one patient."""
    totals = {}
    for term in coefficients.to_dict("records"):
        formula = re.sub("`(.+?)`", lambda name: repr(patient[name[1]]), term["formula"])
        value = term["estimate"] * eval(formula, {"np": np} | vars(np) | {"max": max, "min": min})
        totals[term["class"]] = totals.get(term["class"], 0) + value
    shared = totals.pop("", 0)
    linear = np.array(list(totals.values())) + shared
    link = coefficients.link.iloc[0]
    if link == "identity":
        return [shared]
    if link == "cumulative_logit":
        return -np.diff(expit(linear), prepend=1, append=0)
    return expit(linear) if link == "logit" else softmax([0, *linear])


@pytest.mark.parametrize("kind", OUTCOMES)
def test_the_printed_equation_gives_the_predictions(run_study, patients, kind):
    new = patients.head(12).copy()
    patients.loc[20:60, "chol"] = None
    models = {"plain": {"kind": "regression"}, "ridge": {"kind": "penalised"}}
    result = run_study(
        outcome=OUTCOMES[kind] | {"kind": kind},
        splits={"test": {"kind": "holdout"}},
        preprocessing=STEPS,
        models=models,
    )
    for model, coefficients in result.record.tables["coefficients"].groupby("model"):
        table = foldproof.predict(result.folder, new, model=model).table
        given = table.filter(regex="predicted" if kind == "continuous" else "risk|probability")
        expected = [by_hand(coefficients, patient) for patient in new.to_dict("records")]
        np.testing.assert_allclose(given, expected, atol=1e-6)


def test_coefficients_and_intervals_are_in_original_units(run_study, patients):
    levels = {"smoking": {"type": "nominal", "levels": ["never", "former", "current"]}}
    result = run_study(data={"columns": levels}, preprocessing=[{"kind": "scale"}])
    formula = "event ~ age + sbp + chol + sex + C(smoking, Treatment('never'))"
    fitted = smf.logit(formula, patients).fit(disp=0)
    expected = pd.concat([fitted.params, fitted.conf_int()], axis=1).to_numpy()
    found = result.record.tables["coefficients"][["estimate", "low", "high"]].to_numpy()
    np.testing.assert_allclose(np.sort(found, axis=0), np.sort(expected, axis=0), atol=1e-5)


def test_new_rows_are_checked_against_the_contract(run_study, patients):
    folder = run_study(
        data={"id": "id", "columns": {"age": {"type": "integer", "max": 110}}}
    ).folder
    new = patients.head(4).drop(columns="event")
    result = foldproof.predict(folder, new, profiles=True)
    assert result.to_csv().startswith("row,id,risk\n1,0000,0.")
    assert result.profiles.is_relative_to(folder / "private") and result.profiles.exists()
    new.loc[1, "age"], new.loc[2, "smoking"], new.loc[3, "sbp"] = 400, "pipe", None
    with pytest.raises(InputError) as caught:
        foldproof.predict(folder, new)
    assert [problem.message.split()[0] for problem in caught.value.problems] == [
        "age",
        "smoking",
        "sbp",
    ]


def test_a_reading_flag_keeps_the_specs_missing_codes(run_study, patients, tmp_path):
    patients.loc[0, "chol"] = -99
    result = run_study(data={"read": {"missing": [-99]}}, preprocessing=[{"kind": "impute"}])
    plain, flagged = (
        foldproof.predict(result.folder, tmp_path / "patients.csv", read=read).table.risk[0]
        for read in (None, {"encoding": "utf-8"})
    )
    assert plain == flagged


def test_a_failed_run_never_lends_the_last_runs_models(run_study, patients):
    folder = run_study(preprocessing=[{"kind": "scale", "fit_on": "all"}]).folder
    assert set(foldproof.predict(folder, patients).table.run) == {"audit not passed"}
    run_study(data={"columns": {"age": {"type": "integer", "max": 60}}})
    with pytest.raises(InputError, match="kept no models"):
        foldproof.predict(folder, patients)


def test_a_level_seen_only_later_is_named_and_never_the_reference(run_study, patients):
    patients.loc[(patients.year == 2020) & (patients.age > 70), "smoking"] = "cigar"
    result = run_study(data={"time": "year"}, splits={"later": {"kind": "later", "start": 2020}})
    assert any("no development row has: cigar" in note for note in result.record.notes)
    assert {"smoking=former", "smoking=never"} < set(result.record.tables["coefficients"].term)
    with pytest.raises(InputError, match="smoking has a level that is not listed"):
        foldproof.predict(result.folder, patients)
