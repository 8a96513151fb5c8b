import json

import jsonschema
import pytest

from foldproof.errors import InputError
from foldproof.spec.loading import load_protocol
from foldproof.spec.schema import json_schema
from foldproof.spec.strict_yaml import read_yaml

SPEC = """\
title: Niños
data: {file: rows.csv}
outcome: {column: died, kind: binary, classes: [no, yes]}
predictors:
  primary: {columns: [age, 007]}
splits:
  cv: {kind: folds, folds: 4}
models:
  forest:
    kind: random_forest
    settings: {max_depth: 3, ccp_alpha: 1e-3}
  line: {kind: regression}
"""


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, name="spec.yaml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return load_protocol(tmp_path / name)

    return write_and_load


def problems(load, text):
    with pytest.raises(InputError) as caught:
        load(text)
    return caught.value.problems


def test_labels_stay_text_and_numbers_are_numbers(load):
    spec = load(SPEC).spec
    assert spec.outcome.classes == ["no", "yes"]
    assert spec.predictors["primary"].columns == ["age", "007"]
    assert spec.models["forest"].settings == {"max_depth": 3, "ccp_alpha": 0.001}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spec_saved_on_windows_reads_the_same(load, encoding):
    assert load(SPEC.replace("\n", "\r\n"), encoding=encoding).spec == load(SPEC).spec


def test_all_problems_come_at_once_with_line_and_remedy(load):
    text = SPEC.replace("folds: 4", "fold: 4").replace("regression", "regresion")
    found = problems(load, text.replace("[no, yes]", "[no]"))
    assert [problem.line for problem in found] == [3, 7, 12]
    assert [p.remedy for p in found[1:]] == ["did you mean 'folds'?", "did you mean 'regression'?"]


@pytest.mark.parametrize(
    ("addition", "cause"),
    [
        ("title: again", "given twice"),
        ("seed: !!python/object/apply:os.getpid []", "tags are not read"),
        ("seed: [1", "not valid YAML"),
        ("seed: &a [*a]", "aliases"),
        ("extends: spec.yaml", "circle"),
        ("extends: absent.yaml", "no spec called"),
        ("explain: {model: forst}", "no model called"),
        ("preprocessing: [{kind: scale, colums: [age]}]", "unknown key"),
        ("seed: " + "[" * 5000 + "]" * 5000, "30 levels"),
        ("#" * 1_000_001, "over 1,000,000 bytes"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_its_cause(load, addition, cause):
    assert cause in problems(load, SPEC + addition)[0].message


def test_aliases_cannot_multiply_without_limit(load):
    lines = [f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 10)}]" for i in range(1, 12)]
    assert "200,000 values" in problems(load, "a0: &a0 x\n" + "\n".join(lines))[0].message


def test_a_huge_grid_is_refused(load):
    grid = f"grid: {{max_depth: {list(range(1, 60))}, n_estimators: {list(range(1, 60))}}}"
    text = SPEC.replace("settings: {max_depth: 3, ccp_alpha: 1e-3}", grid)
    assert "3,481 candidates" in problems(load, text)[0].message


def test_extends_merges_removes_and_remembers_the_file(load, tmp_path):
    load(SPEC, "base.yaml")
    protocol = load(
        "extends: base.yaml\n"
        "splits: {cv: {kind: holdout}}\n"
        "models:\n  line: null\n  forest: {settings: {max_depth: null}}\n"
    )
    assert list(protocol.spec.models) == ["forest"]
    assert protocol.spec.models["forest"].settings == {"max_depth": None, "ccp_alpha": 0.001}
    assert protocol.spec.splits["cv"].kind == "holdout"
    assert protocol.place("outcome.kind") == (str(tmp_path / "base.yaml"), 3)
    assert protocol.place("models.forest.settings") == (str(tmp_path / "spec.yaml"), 5)


def test_the_published_schema_is_current_and_accepts_the_bundled_specs(root):
    schema = json.loads((root / "specs" / "spec.schema.json").read_text())
    assert schema == json_schema(), "run `make generated`"
    validator = jsonschema.Draft202012Validator(schema)
    for name in ("quickstart", "obesity", "obesity-grid", "obesity-corrected", "nhanes", "ensanut"):
        document = read_yaml(root / "specs" / f"{name}.yaml").value
        validator.validate(document)
        assert not validator.is_valid(document | {"modles": {}})


def test_only_the_first_of_very_many_problems_are_told(load):
    found = problems(load, SPEC + "".join(f"k{i}: 1\n" for i in range(300)))
    assert len(found) == 201 and found[-1].message == "there are more problems"
