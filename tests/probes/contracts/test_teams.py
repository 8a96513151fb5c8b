import json
import sys

import pandas as pd
import pandera.pandas as pa
import pytest
from pandera.errors import SchemaErrors

from foldproof.api.contracts import export_contract
from foldproof.errors import InputError

BAD = {(4, "Age"): 777, (6, "stage"): 777, (8, "id"): 1}


def with_schema(study, text, cells=None):
    (study.folder / "team.yaml").write_text(text)
    return study.write(cells, pandera="team.yaml").check()


def with_suite(study, expectations, cells=None):
    pytest.importorskip("great_expectations")
    (study.folder / "team.json").write_text(json.dumps({"expectations": expectations}))
    return study.write(cells, expectations="team.json").check()


def teams(record):
    return [b for b in record.contract.breaches if b.place in ("data.pandera", "data.expectations")]


def expect(kind, **kwargs):
    return {"type": f"expect_{kind}", "kwargs": kwargs}


def test_the_exported_schema_works_in_plain_pandera(study):
    schema = pa.DataFrameSchema.from_yaml(export_contract(study.write().spec, "pandera"))
    schema.validate(pd.read_csv(study.file))
    with pytest.raises(SchemaErrors) as failure:
        schema.validate(pd.read_csv(study.write(BAD).file), lazy=True)
    assert set(failure.value.failure_cases["column"]) == {"Age", "stage", "id"}


@pytest.mark.parametrize("form", ["pandera", "expectations"])
def test_an_export_named_as_a_teams_file_finds_the_same_lines(study, form):
    text = export_contract(study.write().spec, form)
    run, given = (with_schema, text) if form == "pandera" else (with_suite, json.loads(text)[form])
    clean, record = run(study, given), run(study, given, BAD)
    assert not clean.contract.breaches and not clean.undecided and not record.undecided
    found = {breach.column: breach.message.partition("(")[2] for breach in teams(record)}
    assert found == {"Age": "line 4)", "stage": "line 6)", "id": "lines 2, 8)"}
    assert "777" not in str(record.contract)


def test_a_schema_inferred_from_the_file_passes_on_it(study):
    study.write({(3, "weight"): "", (4, "sex"): ""})
    schema = pa.infer_schema(pd.read_csv(study.file))
    schema.strict = True
    record = with_schema(study, schema.to_yaml(), {(3, "weight"): "", (4, "sex"): ""})
    assert not record.contract.breaches and not record.undecided


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("columns: {height: {dtype: float64}}", "lacks the column height"),
        ("columns: {height: {default: 1}}\nadd_missing_columns: true", "lacks the column height"),
        ("columns: {weight: {dtype: int64}}", "weight fails"),
        ("columns: {sex: {dtype: float64, coerce: true}}", "sex fails"),
        ("columns: {Age: {less_than: 50}}\ndrop_invalid_rows: true", "in 10 rows"),
        ("columns: {Age: {}}\nunique: [sex, stage]", "in 20 rows"),
    ],
)
def test_a_schemas_breaches(study, text, words):
    assert words in teams(with_schema(study, text))[0].message


@pytest.mark.parametrize(
    "text",
    [
        "columns: {Age: {checks: {our_own_check: 3}}}",
        "columns: {Age: {greater_then: 3}}",
        "colums: {Age: {}}",
        "columns: {sex: {greater_than: 3}}",
        "columns: {}",
    ],
)
def test_what_pandera_cannot_load_or_run_is_no_pass(study, text):
    assert "team.yaml" in with_schema(study, text).undecided["data-contract"]


@pytest.mark.parametrize(
    "entry",
    [
        expect("our_own_thing", column="Age"),
        expect("column_values_to_be_between", column="Age", lowest=3),
        expect("column_mean_to_be_between", column="sex", min_value=3),
        expect(
            "column_values_to_not_be_null",
            column="Age",
            row_condition="Age > 3",
            condition_parser="pandas",
        ),
    ],
)
def test_what_a_suite_cannot_load_or_run_is_no_pass(study, entry):
    sound = expect("column_values_to_be_between", column="Age", max_value=58)
    record = with_suite(study, [entry, sound])
    assert entry["type"] in record.undecided["data-contract"]
    assert [breach.row_count for breach in teams(record)] == [1]


def test_a_suites_missing_column_is_a_breach(study):
    record = with_suite(study, [expect("column_values_to_not_be_null", column="height")])
    assert [breach.column for breach in teams(record)] == ["height"]


def test_an_empty_suite_is_no_pass(study):
    assert "no expectations" in with_suite(study, []).undecided["data-contract"]


def test_a_missing_extra_gives_the_command(study, monkeypatch):
    monkeypatch.setitem(sys.modules, "great_expectations", None)
    (study.folder / "team.json").write_text(export_contract(study.write().spec, "expectations"))
    with pytest.raises(InputError, match=r'pip install "\.\[expectations\]"'):
        study.write(expectations="team.json").check()


@pytest.mark.parametrize("key", ["pandera", "expectations"])
def test_a_missing_or_garbled_file_is_bad_input(study, key):
    with pytest.raises(InputError, match="there is no file"):
        study.write(**{key: "team"}).check()
    (study.folder / "team").write_text("[1, ")
    with pytest.raises(InputError, match="this is not a"):
        study.check()
