"""`trace` finds only each study's own faults in shrunk copies of the benchmark's baselines."""

import re

import pandas as pd
import pytest

import foldproof

pytestmark = pytest.mark.slow

SHRINKING = {
    "obesity.py": {
        r"(RandomForest\w+\(|n_estimators\": )500": r"\g<1>10",
        r"resamples=1000": "resamples=3",
    },
    "nhanes.py": {
        r"(LIME_SEEDS = ).*": r"\g<1>2, 8, 4, 2",
        r"(n_estimators\": )\[200, 400\]": r"\1[4]",
        r"(n_estimators\": )400": r"\g<1>5",
        r"epochs=60": "epochs=2",
    },
    "assess.py": {"dpi=300": "dpi=20"},
}


@pytest.fixture
def baselines(root, tmp_path):
    for name, changes in SHRINKING.items():
        text = (root / "benchmarks" / "baselines" / name).read_text()
        for old, new in changes.items():
            text, count = re.subn(old, new, text)
            assert count, f"{name} no longer holds {old}"
        (tmp_path / name).write_text(text)
    return tmp_path


def rules(result, severity):
    return {finding.rule for finding in result.audit.findings if finding.severity == severity}


def doubts(result):
    return {rule.reason for rule in result.audit.rules if rule.status == "unverified"}


def test_obesity(baselines, shared):
    files = [shared / "data/obesity/obesity.csv", baselines / "out"]
    result = foldproof.trace(baselines / "obesity.py", [*map(str, files)])
    assert rules(result, "error") == {
        *("duplicate-rows", "synthetic-in-evaluation", "synthetic-undeclared"),
        "tuning-on-evaluation",
    }
    assert rules(result, "warning") == {"outcome-determined"}
    assert not doubts(result)


def test_nhanes(baselines, shared):
    children, predictors = baselines / "children.csv", baselines / "predictors.txt"
    table = pd.read_csv(shared / "data/nhanes/children.csv")
    table.sample(3000, random_state=0).sort_index().to_csv(children, index=False)
    names = (shared / "data/nhanes/predictors.txt").read_text().split()
    predictors.write_text("\n".join(names[:12]))
    files = [children, shared / "reference/who_nhanes.csv", predictors, baselines / "out"]
    result = foldproof.trace(baselines / "nhanes.py", [*map(str, files)])
    assert (rules(result, "error"), doubts(result)) == (set(), set())
    assert rules(result, "warning") == {"outcome-determined", "imbalance-uncalibrated"}
    assert {replay.status for replay in result.record.replays[:3]} == {"held"}
    # Summaries of SHAP and LIME, which the script itself computes, are no scores.
    scores = [step for step in result.record.steps.values() if step.kind == "score"]
    assert {step.place.file for step in scores if step.name != "Sequential"} == {
        str(baselines / "assess.py")
    }
