import json

import pandas as pd
import pytest
from click.testing import CliRunner
from pytest import approx

import foldproof
from foldproof.cli import main
from foldproof.record.findings import Audit, Finding, RuleResult
from foldproof.record.steps import Location
from foldproof.record.tables import SHARED
from foldproof.report.formats import render

LEAK = Finding("group-overlap", "error", "32 patients on both sides", "", Location("a.yaml", 1))


@pytest.fixture
def folder(tmp_path):
    def write(name, figures, findings=(), **stamps):
        out = tmp_path / name
        out.mkdir()
        rules = [RuleResult("group-overlap", "failed" if findings else "passed", "")]
        audit = Audit(name, rules, list(findings), **stamps)
        (out / "audit.json").write_text(render(audit, "json"))
        rows = [(*key.split(), "", "auc", x, x - 0.1, x + 0.05, 195) for key, x in figures.items()]
        if rows:
            pd.DataFrame(rows, columns=SHARED["metrics"]).to_csv(out / "metrics.csv", index=False)
        return out

    return write


def compare(*arguments):
    return CliRunner().invoke(main, ["compare", *map(str, arguments)])


def test_shows_what_a_leak_was_worth(folder):
    leaky = folder("leaky", {"primary NA cv all": 0.95}, [LEAK])
    clean = folder("clean", {"primary NA cv all": 0.75})
    text = compare(leaky, clean).stdout
    assert "0.950 (0.850 to 1.000)  0.750 (0.650 to 0.800)  -0.200" in text
    assert "first run only" in text and LEAK.message in text and "warning" not in text
    document = json.loads(compare(leaky, clean, "--format", "json").stdout)
    assert document["metrics"][0]["model_first"] == "NA"
    assert document["rules"] == [{"rule": "group-overlap", "first": "failed", "second": "passed"}]


def test_other_names_are_paired_with_the_nearest_and_said_to_be(folder):
    first = folder(
        "a", {"primary m cv all": 0.9, "primary m cv real": 0.8, "primary x cv all": 0.5}
    )
    second = folder("b", {"primary m nested all": 0.7, "lean m nested all": 0.6})
    found = foldproof.compare(first, second)
    pairs = found.metrics.set_index(["subset_first", "predictor_set_second"]).difference
    assert dict(pairs) == approx(
        {
            ("all", "primary"): -0.2,
            ("all", "lean"): -0.3,
            ("real", "primary"): -0.1,
            ("real", "lean"): -0.2,
        }
    )
    assert "no sample cv, which stands beside its nested" in str(found)
    assert "no model x, which is left out" in str(found)


def test_a_changed_waiver_is_a_difference(folder):
    waived = Finding(**vars(LEAK) | {"waived": True, "waiver_reason": "as published"})
    text = compare(folder("a", {}, [LEAK]), folder("b", {}, [waived])).stdout
    assert "waived error" in text and "as published" in text and "has no metrics" in text


def test_quick_and_simulated_runs_are_flagged(folder):
    figures = {"primary m cv all": 0.9}
    found = foldproof.compare(
        folder("a", figures, quick=True), folder("b", figures, simulated=True)
    )
    assert ["quick" in found.warnings[0], "simulated" in found.warnings[1]] == [True, True]
    assert str(found).startswith("warning") and "the same rule results" in str(found)


def test_markdown_keeps_names_as_text(folder):
    figures = {"primary <b>|x cv all": 0.9}
    text = compare(folder("a", figures), folder("b", figures), "--format", "markdown").stdout
    assert r"&lt;b&gt;\|x" in text


def test_bad_input_exits_2(folder, tmp_path):
    good, damaged = (folder(name, {"primary m cv all": 0.9}) for name in "ab")
    assert "did you mean 'auc'" in compare(good, good, "--metric", "auk").stderr
    (damaged / "metrics.csv").write_text("a,b\n1,2\n")
    for other, words in ((damaged, "metrics.csv is not as"), (tmp_path, "audit.json is missing")):
        done = compare(good, other)
        assert done.exit_code == 2 and words in done.stderr
