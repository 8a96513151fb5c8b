import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import foldproof
from foldproof.cli import main
from foldproof.data.loading import load_cohort
from foldproof.spec.loading import load_protocol

REAL = {
    "clinical/cervical_cancer.csv": ("Biopsy", {}),
    "clinical/gusto.csv.gz": ("day30", {"centre": "regl"}),
    "clinical/heart_failure.csv": ("DEATH_EVENT", {}),
    "clinical/parkinsons.data": ("status", {"id": "name", "group": "subject"}),
    "formats/ECQ_J.xpt": ("ECQ020", {"id": "SEQN"}),
    "formats/abm.dta": ("abm", {"id": "casenum"}),
    "formats/resp_gee.xlsx": ("outcome", {"group": "usubjid", "centre": "center"}),
    "formats/whas500.sas7bdat": ("FSTAT", {"id": "ID"}),
}


@pytest.fixture
def visits():
    rng = np.random.default_rng(0)
    rows = np.arange(240)
    return pd.DataFrame(
        {
            "record": [f"P{i // 4:02d}_{i % 4}" for i in rows],
            "hospital": rows // 60 + 1,
            "ward": rows // 20 + 100,
            "admitted": pd.Timestamp("2020-01-13") + pd.to_timedelta(rows // 4, "D"),
            "age": np.where(rows % 50 == 7, 999, rng.integers(20, 90, 240)),
            "pain": rng.choice(["None", "Mild", "Bad"], 240),
            "note": [f"seen by the team, {i} times" for i in rows],
            "country": "UK",
            "follow_up_days": rng.integers(1, 900, 240),
            "status": rng.choice(["dead", "alive"], 240, p=[0.6, 0.4]),
        }
    )


@pytest.fixture
def draft(tmp_path):
    def write(frame, outcome="status", **given):
        frame.to_csv(tmp_path / "data.csv", index=False)
        out = tmp_path / f"spec{len(list(tmp_path.iterdir()))}.yaml"
        drafted = foldproof.init(tmp_path / "data.csv", outcome=outcome, out=out, **given)
        return drafted, load_protocol(drafted.path).spec

    return write


def test_roles_are_guessed_and_each_guess_is_stated(draft, visits):
    drafted, spec = draft(visits)
    assert (spec.data.id, spec.data.group, spec.data.time) == ("record", "subject", "admitted")
    assert spec.splits["centres"].column == "hospital"
    assert spec.outcome.classes == ["alive", "dead"]
    assert drafted.predictors == ("age", "pain")
    assert spec.data.columns["age"].missing == ["999"]
    assert spec.data.columns["pain"].levels == ["Bad", "Mild", "None"]
    assert spec.data.columns["follow_up_days"].measured == "after_prediction"
    for word in ("event is dead", "60 patients", "999", "ward", "note", "country", "follow-up"):
        assert word in str(drafted) and word in drafted.path.read_text()


def test_the_methods_are_a_methodologists(draft, visits):
    _, spec = draft(visits)
    assert [model.kind for model in spec.models.values()] == ["regression", "xgboost"]
    assert spec.splits["cv"].repeats > 1 and spec.tuning.rank_by == ["log_loss"]
    assert spec.threshold is None and not any(m.class_weight for m in spec.models.values())
    assert [step.kind for step in spec.preprocessing] == ["impute"]
    assert spec.metrics.headline[:2] == ["auc", "calibration_slope"]


def test_a_draft_runs_as_it_is_and_also_simulated(draft, visits, tmp_path):
    drafted, _ = draft(visits)
    assert foldproof.check(drafted.path).exit_code == 0
    assert load_cohort(load_protocol(drafted.path), simulate=True).groups.max() > 100


def test_what_is_stated_replaces_a_guess(draft, visits):
    drafted, spec = draft(
        visits,
        outcome="STATUS",
        positive="Alive",
        time="admitted",
        after=["pain"],
        predictors=["follow_up_days", "ward"],
        nominal=["ward"],
    )
    assert spec.outcome.classes == ["dead", "alive"]
    assert drafted.predictors == ("ward", "age", "follow_up_days")
    assert spec.data.columns["ward"].type == "nominal"
    assert len(load_cohort(load_protocol(drafted.path)).set_aside["later"]) == 48


@pytest.mark.parametrize(
    ("values", "kind", "classes"),
    [
        ([1, 1, 0], "binary", ["0", "1"]),
        ([2, 2, 1, 9], "binary", ["2", "1"]),
        ([True, True, False], "binary", ["False", "True"]),
        (["relapse", "relapse", "no relapse"], "binary", ["no relapse", "relapse"]),
        (["severe", "None", "mild"], "ordinal", ["None", "mild", "severe"]),
        (["b", "a", "c"], "multiclass", ["a", "b", "c"]),
        (np.arange(31) / 2, "continuous", []),
    ],
)
def test_outcome_kinds(values, kind, classes, draft, visits):
    _, spec = draft(visits.assign(status=np.resize(values, 240)))
    assert (spec.outcome.kind, spec.outcome.classes) == (kind, classes)


def test_odd_names_and_labels_survive_the_yaml(draft, visits):
    names = ["true", "a: b", "#n", "007", "1.50", "é [x]", "a\\b", "it's", '"q"', "-", "x\x7f"]
    frame = pd.DataFrame({name: np.resize([*names[:-1], "z"], 240) for name in names})
    drafted, spec = draft(frame.assign(status=visits["status"], age=visits["age"]))
    assert drafted.predictors == (*names, "age")
    assert set(spec.data.columns["007"].levels) == {*names[:-1], "z"}


def test_more_columns_than_rows_gets_a_penalised_baseline(draft):
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 1100))).add_prefix("gene")
    drafted, spec = draft(wide.assign(status=[0, 1] * 10, batch="a"))
    assert spec.models["regression"].kind == "penalised"
    assert len(load_cohort(load_protocol(drafted.path)).predictors["primary"]) == 1100
    assert len(drafted.path.read_text().splitlines()) < 60


@pytest.mark.parametrize(
    ("change", "given", "message"),
    [
        ({}, {"outcome": "statsu", "group": "wrad"}, "(?s)mean 'status'.*mean 'ward'"),
        ({}, {"positive": "died"}, "mean 'dead'"),
        ({}, {"kind": "ordinal"}, "2 classes"),
        ({}, {"outcome": "country"}, "fewer than two"),
        ({}, {"group": "status"}, "second role"),
        ({"status": ["yes", "no", "NA"] * 80}, {}, "--missing NA"),
        ({"age": ["<5", *range(239)]}, {}, "--nominal"),
    ],
)
def test_bad_input_writes_nothing(change, given, message, draft, visits, tmp_path):
    with pytest.raises(foldproof.InputError, match=message):
        draft(visits.assign(**change), **given)
    assert not list(tmp_path.glob("*.yaml"))


def test_the_command_keeps_its_flags_in_the_spec_and_never_overwrites(
    visits, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    visits.to_csv("ward.csv.gz", index=False, sep="\t", date_format="%d/%m/%y")
    flags = ["--date-format", "%d/%m/%y", "--missing", "Bad", "--separator", "tab"]
    arguments = ["init", "ward.csv.gz", "--outcome", "status", *flags]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0 and "foldproof run ward.yaml" in result.output
    data = load_protocol("ward.yaml").spec.data
    assert (data.file, data.time, data.read.missing) == ("ward.csv.gz", "admitted", ["Bad"])
    (tmp_path / "ward.yaml").write_text("mine")
    assert CliRunner().invoke(main, arguments).exit_code == 2
    assert (tmp_path / "ward.yaml").read_text() == "mine"


@pytest.mark.parametrize("file", REAL)
def test_real_files_get_their_roles(file, shared, tmp_path):
    outcome, expected = REAL[file]
    drafted = foldproof.init(shared / "data" / file, outcome=outcome, out=tmp_path / "spec.yaml")
    spec = load_protocol(drafted.path).spec
    centre = spec.splits["centres"].column if "centres" in spec.splits else None
    roles = {"id": spec.data.id, "group": spec.data.group, "centre": centre}
    assert {role: name for role, name in roles.items() if name} == expected
    assert spec.outcome.kind == "binary"


@pytest.mark.slow
@pytest.mark.parametrize("file", REAL)
def test_real_files_run_to_a_report(file, shared, tmp_path):
    # In abm.dta the final diagnosis defines the outcome, which rightly fails the gate.
    after = ["dx"] if file.endswith("abm.dta") else []
    data, outcome = shared / "data" / file, REAL[file][0]
    drafted = foldproof.init(data, outcome=outcome, after=after, out=tmp_path / "spec.yaml")
    assert foldproof.run(drafted.path, out=tmp_path / "run", quick=True).exit_code == 0
    assert (tmp_path / "run/report.html").is_file()


def test_a_column_that_holds_one_visits_outcome_is_left_out(draft):
    rng = np.random.default_rng(0)
    wide = pd.DataFrame(rng.integers(0, 2, (60, 3)), columns=["smoker", "well1", "well2"])
    wide["patient"] = np.arange(60)
    long = pd.concat(wide.assign(visit=k, status=wide[f"well{k}"]) for k in (1, 2))
    drafted, spec = draft(long)
    assert drafted.predictors == ("smoker",)
    assert spec.data.columns["well2"].measured == "after_prediction"
    assert "the outcome itself where visit is 2" in str(drafted)
