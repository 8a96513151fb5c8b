import math

import pytest
from scipy import stats

from foldproof.claims import matrices
from foldproof.claims.printed import read_figure
from foldproof.errors import InputError


def scored(body, top="classes: [a, b, c]"):
    return f"{top}\nperformance:\n  - {{where: T, model: m, {body}}}"


def counted(body):
    return f"counts:\n  - {{where: T, column: x, {body}}}"


def named(finding):
    return {number["claim"] for number in finding.evidence["numbers"]}


@pytest.mark.parametrize(
    ("text", "rounding", "low", "high"),
    [
        ("0.90", "nearest", 0.895, 0.905),
        ("0.9", "down", 0.9, 1.0),
        ("−1.99", "down", -2.0, -1.99),
        ("94.6 ± 0.7%", "any", 0.9455, 0.947),
        ("1.2e-3", "nearest", 0.00115, 0.00125),
        ("0.78 (0.71–0.84)", "nearest", 0.775, 0.785),
        ("0.00", "down", -0.01, 0.01),
        ("3,245.6 ± 1,010.2", "nearest", 3245.55, 3245.65),
        ("0.78 [0.71, 0.84]", "nearest", 0.775, 0.785),
        ("<0.05", "nearest", -math.inf, 0.05),
        ("≤0.05", "nearest", -math.inf, 0.055),
    ],
)
def test_a_number_stands_for_what_rounds_to_it(text, rounding, low, high):
    printed = read_figure(text, rounding)
    assert (printed.low, printed.high) == pytest.approx((low, high), abs=1e-8)


TABLE = "groups: [g, h], levels: {u: [30, 12], v: [20, 28]}, p: "
MATRIX = "{a: [8, 2, 0], b: [1, 7, 2], c: [2, 2, 6]}"
PAIRED = """
figures: fold_means
performance:
  - {where: T, columns: [accuracy], models: {a: 0.900 ± 0.010, b: 0.895 ± 0.050}}
paired_tests:
  - {where: T, metric: accuracy, reference: a, folds: 5, p: {b: %s}}
"""
RANKED = scored("columns: [auc], models: {a: 0.80, b: 0.85}").replace("model: m, ", "")
# A rule, a file with a gap, and what fills the gap rightly and wrongly.
CASES = [
    (
        "confusion-matrix",
        scored("columns: [precision, recall, f1], classes: {a: [0.978, 0.983, %s]}"),
        "0.981",
        "0.983",
    ),
    (
        "confusion-matrix",
        scored("columns: [recall, support], classes: {a: [%s, 21]}"),
        "0.524",
        "0.530",
    ),
    (
        "confusion-matrix",
        scored("columns: [auc], classes: {a: 0.7, b: 0.8, c: 0.9}, values: {macro_auc: %s}"),
        "0.84",
        "0.86",
    ),
    (
        "confusion-matrix",
        scored(
            "values: {sensitivity: 0.80, specificity: 0.60, accuracy: %s}", "classes: [no, yes]"
        ),
        "0.65",
        "0.85",
    ),
    ("confusion-matrix", scored("values: {n: 40, accuracy: %s}"), "0.925", "0.930"),
    (
        "identities",
        scored("figures: fold_means, values: {accuracy: 0.90, weighted_recall: %s}"),
        "0.90",
        "0.88",
    ),
    ("identities", scored("values: {accuracy: 0.90, ordinal_mae: %s}", ""), "0.30", "0.05"),
    (
        "identities",
        scored(
            "figures: fold_means, values: {macro_precision: 0.6, macro_recall: 0.8, macro_f1: %s}"
        ),
        "0.50",
        "0.79",
    ),
    (
        "printed-twice",
        scored("values: {auc: 0.8484}") + "\n  - {where: U, model: m, values: {auc: %s}}",
        "85%",
        "0.849",
    ),
    ("ranges", scored("values: {auc: %s (0.70 to 0.80)}"), "0.75", "0.85"),
    (
        "ranges",
        "summaries: [{where: T, column: x, mean: %s, min: 1, max: 3}]",
        "2.0 ± 0.9",
        "2.0 ± 2.9",
    ),
    ("rankings", RANKED + "\nrankings: [{where: T, metric: auc, best: %s}]", "b", "a"),
    ("counts", counted("totals: 120, levels: {u: 70 (%s), v: 50}"), "58.33", "58.43"),
    ("counts", counted("totals: %s, levels: {u: 70, v: 50}"), "120", "121"),
    ("counts", counted("levels: {u: 33.3%, v: 33.3%, w: %s}"), "33.3%", "33.1%"),
    ("counts", counted("totals: 20, complete: false, levels: {u: %s}"), "35%", "37%"),
    (
        "p-values",
        counted(TABLE + "%s"),
        f"{stats.fisher_exact([[30, 12], [20, 28]]).pvalue:.4f}",
        "0.04",
    ),
    ("p-values", counted("test: chi-square, " + TABLE + "%s"), "0.005", "<0.001"),
    ("p-values", PAIRED, "0.82", "0.01"),
    # By chi-square, p is 0.052.
    (
        "p-values",
        counted("test: chi-square, groups: [g, h], levels: {u: [30, 21], v: [18, 28]}, p: %s"),
        "0.05",
        "<0.05",
    ),
    # A column for everyone, and rows that are missing, are not part of the test.
    (
        "p-values",
        counted("groups: [all, g, h], levels: {u: [42, 30, 12], v: [48, 20, 28]}, p: %s"),
        "0.005",
        "0.5",
    ),
    ("p-values", counted("totals: [60, 80], complete: false, " + TABLE + "%s"), "0.005", "0.5"),
    # Percentages of each level, and of the rows with a value.
    (
        "counts",
        counted("groups: [g, h], levels: {u: [30 (75), 10 (%s)], v: [20 (40), 30 (60)]}"),
        "25",
        "26",
    ),
    (
        "counts",
        counted("totals: 50, complete: false, levels: {u: 20 (50), v: 10 (25), w: 10 (%s)}"),
        "25",
        "26",
    ),
    # Averages are held to the counts where the classes' own figures are not printed.
    (
        "confusion-matrix",
        scored(f"confusion: {MATRIX}, values: {{macro_f1: %s}}"),
        "0.698",
        "0.710",
    ),
    (
        "confusion-matrix",
        scored(f"confusion: {MATRIX}, values: {{weighted_precision: %s}}"),
        "0.705",
        "0.690",
    ),
    (
        "confusion-matrix",
        scored("values: {sensitivity: 0.80, specificity: 0.60, balanced_accuracy: %s}", ""),
        "0.70",
        "0.75",
    ),
]


@pytest.mark.parametrize(("rule", "text", "right", "wrong"), CASES)
def test_each_check_passes_the_right_number_and_fails_the_wrong_one(
    judged, rule, text, right, wrong
):
    assert judged(text.replace("%s", right)).exit_code == 0
    assert {finding.rule for finding in judged(text.replace("%s", wrong)).findings} == {rule}


def test_a_conflict_names_only_the_numbers_that_it_needs(judged):
    rows = "{a: [0.96, 0.90, 100], b: [~, 0.80, 100], c: [~, 0.70, 100]}"
    text = scored(
        f"columns: [precision, recall, support], classes: {rows}, confusion: {{b: {{a: 15}}}}"
    )
    (finding,) = judged(text).findings
    assert named(finding) == {"Precision of m for a", "b → a count of m", "Support for a"}
    assert "can be at most 0.870" in finding.message  # 100 / 115


def test_means_over_folds_are_not_held_to_pooled_identities(judged):
    body = "columns: [precision, recall, f1], classes: {a: [0.70, 0.70, 0.60]}"
    assert judged(scored(f"figures: pooled, {body}")).exit_code == 1
    assert judged(scored(f"figures: fold_means, {body}")).exit_code == 0


def test_a_solver_that_runs_out_of_time_decides_nothing(judged, monkeypatch):
    monkeypatch.setattr(matrices, "SECONDS", 0.0)
    result = judged(
        scored("columns: [recall, precision, support], classes: {a: [0.524, 0.786, 21]}")
    )
    assert (result.exit_code, result.findings) == (3, [])
    assert set(result.table.consistency) == {"unverified"}


def test_a_conflict_is_still_told_when_there_is_no_time_to_narrow_it(judged, monkeypatch):
    monkeypatch.setattr(matrices.Matrices, "refuted", lambda *_, **__: False)
    assert judged(scored("values: {n: 40, accuracy: 0.930}")).exit_code == 1


def test_an_exact_test_of_a_vast_table_is_not_attempted(judged):
    levels = "{u: [900000000, 2, 3], v: [5, 1, 900000000], w: [1, 1, 1]}"
    assert judged(counted(f"groups: [a, b, c], levels: {levels}, p: 0.5")).exit_code == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (scored("values: {acuracy: 0.9}"), "did you mean 'accuracy'"),
        (scored("values: {accuracy: 94.6}"), "percent: true"),
        (scored("values: {accuracy: '0,946'}"), "decimal point"),
        (scored("values: {accuracy: 0.9 ± 0.1}"), "figures: fold_means"),
        (scored("values: {f1: 0.9}"), "macro_f1"),
        (scored("columns: [support], classes: {a: [1,299]}"), "2 cells for 1 headings"),
        (scored("columns: [recall], classes: {d: 0.9}"), "no class called 'd'"),
        (scored("value: {}"), "did you mean 'values'"),
        ("importances: [{where: T, model: m, method: shap, shares: {x: 60}}]", "add %"),
        ("classes: [a, b]", "has 0 claims"),
    ],
)
def test_bad_input_is_told_with_its_line(judged, text, message):
    with pytest.raises(InputError, match=message) as caught:
        judged(text)
    assert caught.value.problems[0].line
