import json

import pandas as pd
import pytest

from foldproof.data.fingerprint import fingerprint
from foldproof.data.reading import read_table
from foldproof.record.record import Provenance, Record, Target
from foldproof.record.tables import SHARED
from foldproof.spec.loading import load_protocol

OURS, OTHER = "sha256:" + "a" * 64, "sha256:" + "b" * 64
CLAIMS = f"""
data: {{fingerprint: "{OURS}", rows: 500}}
performance:
  - {{where: T, columns: [accuracy], models: {{logistic: 91%, boosted: 80%, absent: 70%}}}}
rankings: [{{where: T, metric: accuracy, order: [logistic, boosted]}}]
curves:
  - {{where: F, model: boosted, setting: max_depth, metric: accuracy, values: {{1: 70%, 3: 94%}}}}
"""


@pytest.fixture
def record(root):
    def table(name, rows):
        return pd.DataFrame(rows, columns=SHARED[name])

    def accuracy(model, subset, value, n):
        return "primary", model, "cv", subset, "", "accuracy", value, value - 0.02, value + 0.02, n

    made = Record("run", "spec", load_protocol(root / "specs/quickstart.yaml"))
    made.provenance, made.target = (
        Provenance(data_fingerprint=OURS),
        Target("y", "binary", ("a", "b")),
    )
    metrics = [accuracy("logistic", "all", 0.9, 500), accuracy("boosted", "all", 0.95, 500)]
    trials = [
        (
            "primary",
            "boosted",
            "cv",
            "",
            json.dumps({"max_depth": d}),
            "accuracy",
            0.94,
            0.004,
            d == 1,
        )
        for d in (1, 3)
    ]
    made.tables = {
        "flow": table("flow", [("all", 0, 500)]),
        "metrics": table("metrics", [*metrics, accuracy("logistic", "real", 0.7, 120)]),
        "tuning": table("tuning", trials),
    }
    return made


def test_figures_ranking_and_curve_are_set_beside_the_run(judged, record):
    result = judged(CLAIMS, record)
    no = "not reproduced"
    assert list(result.table.reproduction) == [
        "reproduced",
        no,
        "not run",
        no,
        no,
        no,
        "reproduced",
    ]
    assert result.table.loc[0, ["observed", "low", "high"]].tolist() == pytest.approx([90, 88, 92])
    summary = " ".join(result.summary)
    assert "The max_depth curve (F) does not reproduce" in summary
    assert "The ranking of models by accuracy (T) does not reproduce" in summary
    assert "On the 120 real rows, the accuracy of logistic is 70%" in summary
    assert (result.exit_code, judged(CLAIMS, record, fail_on="warning").exit_code) == (0, 1)


def test_a_reversal_within_the_runs_uncertainty_decides_nothing(judged, record):
    record.tables["metrics"].loc[1, ["estimate", "low", "high"]] = 0.91, 0.89, 0.93
    assert judged(CLAIMS, record).table.reproduction[3] == "inconclusive"


@pytest.mark.parametrize(
    "change", [{"simulated": True}, {"quick": True}, {"data_fingerprint": OTHER}, {}]
)
def test_other_runs_are_shown_but_not_comparable(judged, record, change):
    vars(record.provenance).update(change)
    result = judged(CLAIMS if change else CLAIMS.replace("rows: 500", "rows: 501"), record)
    assert set(result.table.reproduction) == {"not comparable"}
    assert (result.table.observed[0], result.findings, result.exit_code) == (90, [], 3)


def test_descriptive_claims_are_tested_against_the_data_that_they_name(judged):
    table = read_table(
        pd.DataFrame({"Age": [20, 30, 40, 50], "sex": list("FFFM"), "y": list("aabb")})
    )
    claims = """
data: {outcome: y, fingerprint: "%s"}
summaries: [{where: T, column: age, groups: [a, b], mean: [25.0 ± 7.1, 46.0 ± 5.0]}]
counts: [{where: T, column: sex, levels: {f: 3 (75%%), m: 1 (25%%)}}]
"""
    (finding,) = judged(claims % fingerprint(table.frame), data=table).findings
    assert finding.message == "T disagrees with the data on age: b mean 46.0 against 45.0"
    other = judged(claims % OTHER, data=table)
    assert (other.findings, other.exit_code) == ([], 3)


def test_totals_and_shares_may_count_the_rows_with_no_value(judged):
    table = read_table(pd.DataFrame({"sex": ["F", "F", "M", None]}))
    claims = "counts: [{where: T, column: %s, totals: 4, complete: false, levels: {F: 2 (50%%)}}]"
    assert judged(claims % "sex", data=table).exit_code == 0
    assert judged(claims % "gender", data=table).exit_code == 3


@pytest.mark.parametrize(("p", "verdict"), [("'>0.05'", "reproduced"), ("<0.05", "not reproduced")])
def test_a_bound_on_p_is_read_on_its_own_side(judged, record, p, verdict):
    row = {"model": "boosted", "reference": "logistic", "test": "paired_t", "estimate": 0, "p": 0.4}
    record.tables["comparisons"] = pd.DataFrame([row])
    test = f"{{where: T, metric: accuracy, reference: logistic, folds: 5, p: {{boosted: {p}}}}}"
    result = judged(f"data: {{rows: 500}}\npaired_tests: [{test}]", record)
    assert list(result.table.reproduction) == [verdict]
