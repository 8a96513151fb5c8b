import pytest

import foldproof
from foldproof.api.folder import claimed
from foldproof.errors import InputError
from foldproof.runner.building import Builder

REPORT = {"report.html", "report.docx", "checklist.json"}


def visible(folder):
    return {path.name for path in folder.iterdir()} - {".foldproof", "private"}


def test_a_folder_through_reruns_edits_and_a_failed_gate(write_study, tmp_path, monkeypatch):
    out = tmp_path / "run"
    assert foldproof.run(write_study(), out=out, jobs=1).passed
    metrics, page = (out / "metrics.csv").read_text(), (out / "report.html").read_text()
    assert metrics.startswith(
        "predictor_set,model,sample,subset,class,metric,estimate,low,high,n\n"
    )
    assert visible(out) >= REPORT

    (out / "report.html").unlink()
    assert foldproof.render(out).passed and (out / "report.html").read_text() == page

    with monkeypatch.context() as patch:
        patch.delattr(Builder, "estimator")
        foldproof.run(write_study(), out=out, jobs=1)
    assert (out / "metrics.csv").read_text() == metrics

    (out / "report.docx").write_text("an author's edits")
    (out / "figures" / "mine.png").write_text("a figure of their own")
    leaky = write_study(preprocessing=[{"kind": "scale", "fit_on": "all"}])
    assert foldproof.run(leaky, out=out, jobs=1).exit_code == 1
    assert not visible(out) & REPORT and visible(out) >= {"audit.json", "audit.html"}
    assert [path.read_text() for path in out.glob("report.edited-*")] == ["an author's edits"]
    assert [path.name for path in (out / "figures").iterdir()] == ["mine.png"]


def test_a_report_outlives_its_claims_file(write_study, tmp_path):
    out, claims = tmp_path / "run", tmp_path / "claims.yaml"
    claims.write_text(
        "title: A\nperformance: [{where: Table 9, model: model, values: {auc: 0.71}}]"
    )
    foldproof.run(write_study(report={"claims": "claims.yaml"}), out=out, jobs=1)
    page = (out / "report.html").read_text()
    assert "Table 9" in page

    claims.write_text("performance: 3")
    with pytest.raises(InputError, match="claims.yaml"):
        foldproof.render(out)
    assert (out / "report.html").read_text() == page

    claims.unlink()
    foldproof.render(out)
    assert (out / "report.html").read_text() == page

    (out / "private" / "claims.yaml").unlink()
    foldproof.render(out)
    assert "claims.yaml, was not found" in (out / "report.html").read_text()


def test_a_folder_of_other_files_is_refused(write_study, tmp_path):
    spec = write_study()
    before = visible(tmp_path)
    with pytest.raises(InputError, match="files that no run wrote"):
        foldproof.run(spec, out=tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == before


def test_one_run_at_a_time(write_study, tmp_path):
    with claimed(tmp_path / "run"), pytest.raises(InputError, match="another run"):
        foldproof.run(write_study(), out=tmp_path / "run")


def test_a_broken_contract_stops_the_run_before_training(run_study):
    result = run_study(data={"columns": {"age": {"type": "integer", "max": 60}}})
    assert result.exit_code == 1 and result.metrics is None and not result.record.steps


def test_required_checklist_items_are_a_gate(run_study):
    assert run_study(report={"require": ["17"]}).exit_code == 1
    assert run_study(report={"require": ["17"], "answers": {"17": "Invented data."}}).passed
