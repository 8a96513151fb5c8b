"""The bundled studies on their real data, against an independent run of each."""

import pytest

import foldproof

pytestmark = pytest.mark.slow


def overall(result, metric, **key):
    rows = result.metrics.query("metric == @metric and `class` == ''")
    for column, value in key.items():
        rows = rows[rows[column] == value]
    return rows.set_index("model").estimate.to_dict()


def test_obesity(root, shared, tmp_path):
    data, spec = shared / "data/obesity/obesity.csv", root / "specs/obesity.yaml"
    result = foldproof.run(spec, data=data, out=tmp_path / "run")
    independent = {"erf": 0.919, "xgboost": 0.970, "rf": 0.949, "svm": 0.952, "lr": 0.883}
    assert result.passed
    assert overall(result, "accuracy", subset="all") == pytest.approx(independent, abs=0.015)

    (tmp_path / "bare.yaml").write_text(f"extends: {spec}\nwaivers: []\n")
    bare = foldproof.run(tmp_path / "bare.yaml", data=data, out=tmp_path / "run")
    assert bare.exit_code == 1 and not (tmp_path / "run" / "checklist.json").exists()
    assert {finding.rule for finding in bare.findings if finding.severity == "error"} == {
        "duplicate-rows",
        "outcome-determined",
        "synthetic-in-evaluation",
        "tuning-on-evaluation",
    }


@pytest.mark.parametrize("name", ["obesity-corrected", "obesity-grid"])
def test_obesity_variants(root, shared, tmp_path, name):
    data = shared / "data/obesity/obesity.csv"
    assert foldproof.run(root / "specs" / f"{name}.yaml", data=data, out=tmp_path).passed


def test_nhanes(root, shared, tmp_path):
    data = shared / "data/nhanes/children.csv"
    result = foldproof.run(root / "specs/nhanes.yaml", data=data, out=tmp_path)
    assert result.passed
    assert result.record.tables["flow"].remaining.tolist() == [15_138, 13_249, 12_751, 12_698]
    assert result.record.tables["splits"].query("`class` == ''").n.tolist() == [
        7815,
        1954,
        9769,
        2929,
    ]
    assert overall(result, "macro_auc", sample="holdout", predictor_set="primary")["mlr"] > 0.95
    ablated = overall(result, "macro_auc", sample="holdout", predictor_set="no_anthropometry")
    assert max(ablated.values()) < 0.7
