import json

import pytest
from click.testing import CliRunner

import foldproof
from foldproof.api.locking import lock, lock_state, spec_fingerprint
from foldproof.cli import main
from foldproof.errors import InputError
from foldproof.spec.loading import load_protocol

SPEC = """\
title: A study
data: {file: cohort.csv}
outcome: {column: event, kind: binary, classes: [0, 1]}
predictors:
  primary: {columns: [age, sbp]}
splits:
  cv: {kind: folds}
preprocessing:
  - {kind: impute}
models:
  rf: {kind: random_forest, settings: {max_features: 1}}
"""


@pytest.fixture
def spec(tmp_path, root):
    (tmp_path / "cohort.csv").write_bytes((root / "audits/cases/data/cohort.csv").read_bytes())
    (tmp_path / "study.yaml").write_text(SPEC)
    lock(tmp_path / "study.yaml")
    return tmp_path / "study.yaml"


def changed(spec, text, fingerprint=None):
    spec.write_text(text)
    return lock_state(load_protocol(spec), fingerprint).changed


@pytest.mark.parametrize(
    ("old", "new", "keys"),
    [
        ("{kind: folds}", "{kind: folds, folds: 10}", ["splits.cv.folds"]),
        ("{kind: folds}", "{kind: holdout}", ["splits.cv"]),
        ("{kind: impute}", "{kind: impute, method: knn}", ["preprocessing.0.method"]),
        ("  - {kind: impute}", "  - {kind: impute}\n  - {kind: scale}", ["preprocessing"]),
        ("[age, sbp]", "[age]", ["predictors.primary.columns"]),
        ("features: 1", "features: 1.0", ["models.rf.settings.max_features"]),
        ("features: 1", "features: 1, max_depth: null", ["models.rf.settings.max_depth"]),
        ("  rf:", "  forest:", ["models.rf", "models.forest"]),
        ("title:", "waivers: [{rule: row-overlap, scope: all, reason: x}]\ntitle:", ["waivers"]),
        ("title:", "threshold: {}\ntitle:", ["threshold"]),
    ],
)
def test_changes_are_named(spec, old, new, keys):
    assert changed(spec, SPEC.replace(old, new)) == keys


def test_layout_defaults_answers_and_deviations_are_no_change(spec):
    before = spec_fingerprint(load_protocol(spec).spec)
    text = SPEC.replace("{kind: folds}", "\n    folds: 5 # as before\n    kind: folds")
    text += "report: {answers: {'1': A title}}\ndeviations: [{key: seed, reason: x}]\n"
    assert changed(spec, text) == []
    assert spec_fingerprint(load_protocol(spec).spec) == before


def test_a_key_from_a_later_release_counts_only_once_it_is_set(spec):
    file = spec.with_suffix(".lock")
    document = json.loads(file.read_text())
    del document["protocol"]["tuning"], document["protocol"]["splits"]["cv"]["repeats"]
    file.write_text(json.dumps(document))
    assert changed(spec, SPEC) == []
    assert changed(spec, SPEC.replace("folds}", "folds, repeats: 2}")) == ["splits.cv.repeats"]


def test_other_data_is_a_change(spec):
    assert changed(spec, SPEC, "sha256:" + "0" * 64) == ["data.fingerprint"]


@pytest.mark.parametrize(
    ("file", "old", "new", "key"),
    [
        ("abroad.csv", "68,104", "69,104", "splits.abroad.file"),
        ("schema.yaml", "false", "true", "data.pandera"),
        ("suite.json", "[]", "[1]", "data.expectations"),
        ("ours.py", "1", "2", "models.own.path"),
    ],
)
def test_the_files_that_a_spec_names_are_locked(spec, file, old, new, key):
    texts = {"schema.yaml": "strict: false\n", "suite.json": "[]\n", "ours.py": "DEPTH = 1\n"}
    for name, text in (texts | {"abroad.csv": spec.with_name("cohort.csv").read_text()}).items():
        spec.with_name(name).write_text(text)
    text = SPEC.replace("cohort.csv", "cohort.csv, pandera: schema.yaml, expectations: suite.json")
    text = text.replace("folds}", "folds}\n  abroad: {kind: external, file: abroad.csv}")
    text += "  own: {kind: import, path: ours.Model}\n"
    spec.write_text(text)
    fingerprint = json.loads(lock(spec, replace=True).read_text())["data_fingerprint"]
    edited = spec.with_name(file)
    edited.write_text(edited.read_text(), newline="\r\n")
    assert changed(spec, text, fingerprint) == []
    edited.write_text(edited.read_text().replace(old, new))
    assert changed(spec, text, fingerprint) == [key]
    # Under --simulate no data file is read.
    assert changed(spec, text) == ([] if file == "abroad.csv" else [key])
    edited.unlink()
    if file != "ours.py":
        with pytest.raises(InputError, match="there is no"):
            lock(spec, replace=True)


def test_another_primary_analysis_is_a_change(spec):
    first, second = "  primary: {columns: [age, sbp]}\n", "  small: {columns: [age]}\n"
    spec.write_text(SPEC.replace(first, first + second))
    lock(spec, replace=True)
    assert changed(spec, SPEC.replace(first, second + first)) == ["first.predictors"]


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ("", "deviations: [{key: seed, reason: New}]", "passed"),
        (
            "deviations: [{key: seed, reason: Old}]",
            "deviations: [{key: seed, reason: Old}]",
            "failed",
        ),
        ("", "waivers: [{rule: protocol-changed, scope: all, reason: Any}]", "failed"),
    ],
)
def test_only_a_new_deviation_excuses_a_change(spec, before, after, status):
    text = SPEC.replace("random_forest, settings: {max_features: 1}", "regression")
    text += "leakage: {examples: 1}\n"
    spec.write_text(text + before)
    lock(spec, replace=True)
    spec.write_text(f"{text}seed: 3\n{after}")
    assert {r.rule: r.status for r in foldproof.check(spec).rules}["protocol-changed"] == status


def test_a_different_lock_is_replaced_only_on_request(spec):
    file, runner = spec.with_suffix(".lock"), CliRunner()
    before = file.read_bytes()
    assert runner.invoke(main, ["lock", str(spec)]).exit_code == 0
    spec.write_text(SPEC + "seed: 3\n")
    refused = runner.invoke(main, ["lock", str(spec)])
    assert (refused.exit_code, file.read_bytes()) == (2, before)
    assert "seed" in refused.stderr
    assert runner.invoke(main, ["lock", str(spec), "--replace"]).exit_code == 0
    assert lock_state(load_protocol(spec), None).changed == []


def test_a_stated_fingerprint_serves_where_the_data_is_absent(spec):
    stated = "sha256:" + "0" * 64
    spec.write_text(SPEC.replace("cohort.csv", f"cohort.csv, fingerprint: '{stated}'"))
    with pytest.raises(InputError, match="not those that the spec names"):
        lock(spec, replace=True)
    spec.with_name("cohort.csv").unlink()
    assert json.loads(lock(spec, replace=True).read_text())["data_fingerprint"] == stated


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1}', '{"version": 2}'])
def test_an_unreadable_lock_is_no_pass(spec, text):
    spec.with_suffix(".lock").write_text(text)
    with pytest.raises(InputError, match="the lock"):
        lock_state(load_protocol(spec), None)
