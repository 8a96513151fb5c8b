import numpy as np
import pandas as pd
import pytest

from foldproof.data.loading import load_cohort, load_new_rows
from foldproof.errors import InputError
from foldproof.spec.loading import load_protocol


def using(*columns):
    return {"primary": {"columns": list(columns)}}


def test_undeclared_columns_are_inferred(protocol, patients):
    cohort = load_cohort(protocol(), patients.assign(smokes=patients.index % 2))
    assert list(cohort.types.values()) == [
        *("text", "date", "number", "number", "nominal", "binary", "binary")
    ]
    assert cohort.outcome[:4].tolist() == [0, 0, 1, 0]


def test_labels_and_headers_match_despite_spelling(protocol, patients):
    patients["died"] = np.resize(["No", " no", "YES", "NA"], 40)
    patients["stage"] = np.resize([1.0, 2.0, 5.0, 1.0], 40)
    columns = {
        "stage": {"type": "ordinal", "levels": [3, 2, 1]},
        "kg": {
            "type": "number",
            "name_in_file": "Weight",
            "missing": [patients["weight"][0].item()],
        },
    }
    cohort = load_cohort(protocol(data={"columns": columns}), patients.rename(columns=str.upper))
    np.testing.assert_array_equal(cohort.outcome[:4], [0, 0, 1, np.nan])
    assert cohort.table["stage"].cat.categories.tolist() == ["3", "2", "1", "5"]
    assert cohort.table["kg"].count() < patients["weight"].count()
    assert cohort.flow.iloc[-1].tolist() == ["No outcome", 10, 30]
    assert "'NA' is missing in DIED" in cohort.reading


def test_case_is_kept_where_it_is_the_information(protocol, patients):
    patients["snp"] = np.resize(["AA", "Aa", "aa"], 40)
    patients["sex"] = np.resize(["Male", "Male", "male", "Female"], 40)
    table = load_cohort(protocol(predictors=using("snp", "sex")), patients).table
    assert table["snp"].nunique() == 3
    assert table["sex"].cat.categories.tolist() == ["Female", "Male"]


def test_a_number_column_never_becomes_categories(protocol, problems, patients, text_file):
    patients["age"] = patients["age"].astype(object).mask(patients.index == 5, "Ann is 41")
    path = text_file(patients.to_csv(index=False))
    [problem] = problems(path)
    assert (problem.file, problem.line) == (str(path), 7)
    assert "not a number" in problem.message
    assert "Ann" not in str(problem) and "41" not in problem.message
    assert load_cohort(protocol(predictors=using("town")), path).types["age"] == "text"


def test_every_problem_comes_at_once_with_its_place(problems, patients):
    patients.loc[3, "age"] = np.inf
    found = problems(
        patients,
        data={"group": "ids", "columns": {"twon": {"type": "nominal"}}},
        predictors={"primary": {"columns": ["age", "seen", "id", "town"], "require": ["agee"]}},
        preprocessing=[{"kind": "spline", "columns": ["town", "weight", "wieght"]}],
        metrics={"subgroups": ["sex"]},
        leakage={"forbidden": ["future"]},
        report={"describe": ["height"]},
        splits={"c": {"kind": "centres", "column": "site"}},
    )
    text = "\n".join(map(str, found))
    for part in ("mean 'town'", "mean 'id'", "mean 'age'", "mean 'weight'", "infinity", "a date"):
        assert part in text
    for part in ("'sex'", "'future'", "'height'", "'site'", "free text", "no predictor set"):
        assert part in text
    assert len(found) == 13
    assert len({(problem.file, problem.line) for problem in found}) == 13


def test_contract_breaches_are_left_for_the_audit(protocol, patients):
    data = {
        "id": "town",
        "fingerprint": "sha256:" + "0" * 64,
        "columns": {"age": {"type": "number", "max": 1}, "weight": {"type": "integer"}},
    }
    assert len(load_cohort(protocol(data=data), patients).eligible) == 40


def test_an_undeclared_class_is_refused_unless_its_rows_leave(protocol, problems, patients):
    patients.loc[8, "died"] = "lost"
    [problem] = problems(patients)
    assert "'lost'" in problem.message and problem.line == 9
    leave = [{"reason": "Lost", "column": "died", "none_of": ["lost"]}]
    assert len(load_cohort(protocol(eligibility=leave), patients).eligible) == 39


def test_a_missing_file_says_where_to_get_it(problems, tmp_path):
    data = {"file": "absent.csv", "obtain": "Ask the registry"}
    for source in (None, tmp_path / "other.csv"):
        assert "Ask the registry" in problems(source, data=data)[0].remedy


def test_all_is_every_column_without_a_role(protocol, patients):
    study = protocol(
        data={"id": "id", "time": "seen"},
        leakage={"forbidden": ["weight"]},
        predictors={"all": {"columns": "all"}, "less": {"based_on": "all", "drop": ["age"]}},
    )
    assert load_cohort(study, patients).predictors == {
        "all": ("age", "weight", "town"),
        "less": ("weight", "town"),
    }


def test_derived_columns_come_in_order_with_their_lineage(protocol, patients):
    patients.loc[:1, "age"] = 0
    derived = {
        "logged": {"kind": "log", "of": "ratio"},
        "ratio": {"kind": "ratio", "of": ["weight", "age"], "power": 2},
        "family": {"kind": "extract", "of": "id", "pattern": r"^(\d\d)"},
    }
    cohort = load_cohort(protocol(data={"derived": derived, "group": "family"}), patients)
    expected = np.log(patients["weight"] / patients["age"] ** 2).replace(np.inf, np.nan)
    np.testing.assert_allclose(cohort.table["logged"], expected)
    assert set(cohort.lineage["logged"]) == {"ratio", "weight", "age"}
    assert "ratio is missing in 2 rows, where it would be a division by zero" in cohort.reading
    assert np.bincount(cohort.groups).tolist() == [9, 10, 10, 10, 1]


@pytest.mark.parametrize(
    ("derived", "message"),
    [
        ({"a": {"kind": "log", "of": "b"}, "b": {"kind": "log", "of": "a"}}, "each other"),
        ({"a": {"kind": "log", "of": "town"}}, "does not hold numbers"),
        ({"weight": {"kind": "log", "of": "age"}}, "already has"),
        ({"a": {"kind": "extract", "of": "id", "pattern": "(z)"}}, "matches no value"),
    ],
)
def test_impossible_derivations_are_refused(derived, message, problems, patients):
    assert message in problems(patients, data={"derived": derived})[0].message


def test_the_flow_counts_each_exclusion_in_turn(protocol, patients):
    patients["age"] = np.arange(40.0)
    study = protocol(
        data={"synthetic": {"rows": [39, 40], "exclude": True}},
        predictors=using("weight"),
        eligibility=[
            {"reason": "Young", "column": "age", "at_least": 10},
            {"reason": "Nobody", "column": "age", "below": 99},
            {"reason": "York", "column": "town", "none_of": ["york"]},
            {"reason": "Incomplete", "complete_cases": True},
        ],
    )
    cohort = load_cohort(study, patients)
    assert cohort.flow["excluded"].tolist() == [0, 10, 0, 10, 3, 1]
    assert cohort.flow["remaining"].iloc[-1] == len(cohort.eligible) == 16
    assert np.flatnonzero(cohort.synthetic).tolist() == [38, 39]


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"eligibility": [{"reason": "r", "column": "town", "none_of": ["Yrok"]}]}, "no level"),
        ({"eligibility": [{"reason": "r", "column": "town", "above": 1}]}, "needs numbers"),
        ({"eligibility": [{"reason": "r", "column": "age", "above": 200}]}, "no row is left"),
        ({"eligibility": [{"reason": "r", "column": "died", "one_of": ["no"]}]}, "same outcome"),
        ({"data": {"synthetic": {"rows": [30, 41]}}}, "ends at row 41"),
        ({"data": {"synthetic": {"column": "town"}}}, "which rows are generated"),
        ({"data": {"time": "town"}}, "no plain order"),
    ],
)
def test_a_selection_that_cannot_be_meant_is_refused(sections, message, problems, patients):
    assert message in problems(patients, **sections)[0].message


def test_bands_keep_their_open_and_closed_ends(protocol, patients):
    patients["z"] = np.resize([-2.01, -2, 2, 2.01, np.nan], 40)
    bands = [{"below": -2}, {"at_most": 2}]
    outcome = {"column": "z", "kind": "ordinal", "classes": ["a", "b", "c"], "bands": bands}
    cohort = load_cohort(protocol(outcome=outcome), patients)
    np.testing.assert_array_equal(cohort.outcome[:5], [0, 1, 1, 2, np.nan])


@pytest.mark.parametrize(
    ("times", "later"),
    [
        ([1, 9, 10, None], {"start": 10}),
        (["2001-2002", "2009-2010", "2011-2012", None], {"start": "2011-2012"}),
        (["wave 1", "wave 9", "wave 10", None], {"start": "Wave 10"}),
        (["wave 1", "wave 9", "wave 10", None], {"values": ["wave 10"]}),
        (["1500-01-01", "2020-01-01", "9999-12-31", None], {"start": "2021-01-01"}),
        (["31/01/2020", "30/12/2020", "02/01/2021", None], {"start": "2021-01-01"}),
    ],
)
def test_later_rows_are_set_aside(times, later, protocol, patients):
    patients["when"] = [time for time in times for _ in range(10)]
    study = protocol(data={"time": "when"}, splits={"later": {"kind": "later", **later}})
    cohort = load_cohort(study, patients)
    assert cohort.set_aside["later"].tolist() == list(range(20, 30))
    assert cohort.development.tolist() == list(range(20))
    assert cohort.times[0] < cohort.times[10] < cohort.times[20]
    assert cohort.flow["excluded"].iloc[-1] == 10


def test_quarters_before_years_have_no_plain_order(problems, patients):
    patients["when"] = np.resize(["Q4 2019", "Q1 2020"], 40)
    assert "ordinal" in problems(patients, data={"time": "when"})[0].remedy


def test_an_external_file_follows_the_main_one(protocol, problems, patients, tmp_path):
    other = patients[["died", "town", "age"]][:6].assign(town=["YORK", "Leeds"] * 3)
    other.to_csv(tmp_path / "other.csv", index=False, sep=";")
    sections = {
        "data": {"id": "id", "time": "seen", "columns": {"weight": {"type": "number"}}},
        "splits": {"ext": {"kind": "external", "file": "other.csv"}},
    }
    cohort = load_cohort(protocol(**sections), patients)
    assert cohort.set_aside["ext"].tolist() == list(range(40, 46))
    assert cohort.table["town"].cat.categories.tolist()[2:] == ["York", "Leeds"]
    assert cohort.table["town"][40] == "York" and cohort.lines[40] == 2
    assert cohort.table["seen"].dtype.kind == "M" and cohort.table["id"].dtype == "str"
    other.drop(columns="age").to_csv(tmp_path / "other.csv", index=False)
    assert problems(patients, **sections)[0].file.endswith("other.csv")


def test_new_rows_are_typed_as_the_study_was(protocol):
    study = protocol(data={"id": "id", "derived": {"log_age": {"kind": "log", "of": "age"}}})
    wanted = ["log_age", "town"], {"log_age": "number", "town": "binary"}, {"town": ["b", "a"]}
    rows = pd.DataFrame({"ID": ["07", "08"], "Age": [1, np.e], "town": ["A", "c"], "x": [1, "?!"]})
    frame = load_new_rows(study, rows, *wanted).frame
    assert frame["log_age"].tolist() == [0, 1] and frame["id"].tolist() == ["07", "08"]
    assert frame["town"].cat.codes.tolist() == [1, 2]
    with pytest.raises(InputError, match="no column called 'age'"):
        load_new_rows(study, rows.drop(columns="Age"), *wanted)


@pytest.mark.parametrize(
    ("name", "outcome", "counts"),
    [
        ("breast_cancer", {"column": "diagnosis", "classes": ["benign", "malignant"]}, [357, 212]),
        ("wine", {"column": "cultivar", "classes": [f"class_{i}" for i in range(3)]}, [59, 71, 48]),
    ],
)
def test_builtin_data(name, outcome, counts, protocol):
    kind = "binary" if len(counts) == 2 else "multiclass"
    study = protocol(
        data={"builtin": name},
        outcome={**outcome, "kind": kind},
        predictors={"primary": {"columns": "all"}},
    )
    assert np.bincount(load_cohort(study).outcome.astype(int)).tolist() == counts


def test_nhanes_gives_the_independent_counts(root, shared):
    study = load_protocol(root / "specs/nhanes.yaml")
    cohort = load_cohort(study, shared / "data/nhanes/children.csv")
    assert {15138, 13249, 12751, 12698} == set(cohort.flow["remaining"])
    assert np.bincount(cohort.outcome[cohort.eligible].astype(int)).tolist() == [
        84,
        11558,
        838,
        218,
    ]
    assert (len(cohort.development), len(cohort.set_aside["later"])) == (9769, 2929)
    assert cohort.fingerprint == study.spec.data.fingerprint
