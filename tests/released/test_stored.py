"""What each release wrote must open today.

An archive holds an invented cohort, specs, a lock, their runs' folders, and each model's risks for
new.csv, all as that release left them. Add one for each release that changes a stored format.
"""

import json
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest

import foldproof


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def stored(request, tmp_path, monkeypatch):
    with ZipFile(request.param) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_run_renders_with_its_figures_and_verdict(stored):
    run = stored / "every-model"
    metrics = pd.read_csv(run / "metrics.csv")
    rules = json.loads((run / "audit.json").read_text())["rules"]
    result = foldproof.render(run)
    pd.testing.assert_frame_equal(pd.read_csv(run / "metrics.csv"), metrics)
    statuses = {rule.rule: rule.status for rule in result.rules}
    assert {rule["rule"]: rule["status"] for rule in rules}.items() <= statuses.items()
    assert (run / "report.html").is_file()


def test_models_give_the_risks_that_they_gave(stored):
    files = sorted(stored.glob("*.risks.csv"))
    assert len(files) == 5
    for file in files:
        for model, risks in pd.read_csv(file).items():
            found = foldproof.predict(file.name.partition(".")[0], "new.csv", model=model)
            assert found.table.risk.tolist() == pytest.approx(risks.tolist(), abs=1e-6), model


def test_a_spec_still_matches_its_lock(stored):
    statuses = {rule.rule: rule.status for rule in foldproof.check("every-model.yaml").rules}
    assert statuses["protocol-changed"] == "passed"
