import numpy as np

from foldproof.record.findings import Audit, Finding, RuleResult
from foldproof.record.record import Record
from foldproof.record.steps import Location, Step
from foldproof.report.audit_page import audit_document
from foldproof.report.notebook import audit_html
from foldproof.report.view import View
from foldproof.report.writing import write_audit

TRAIN, TEST = np.arange(80), np.arange(80, 100)
LEAK = Finding("row-overlap", "error", "<i>x</i> leaks", "split first", Location("a.ipynb", 2, 4))
AUDIT = Audit("a.ipynb", [RuleResult("row-overlap", "failed", "<u>why</u>")], [LEAK])


def traced(scaled, copies=1):
    steps = []
    for n in range(copies):
        steps += [
            Step(f"s{n}", "preprocess", "Scaler", scaled, place=Location("a.py", 3)),
            Step(f"f{n}", "fit", "Model", TRAIN, inputs=(f"s{n}",), place=Location("a.py", 7)),
            Step(
                f"e{n}",
                "score",
                "auc",
                TEST,
                inputs=(f"f{n}",),
                place=Location("a.py", 9),
                role="evaluation",
            ),
        ]
    return Record("trace", "a.py", steps={step.id: step for step in steps})


def diagram(record):
    blocks = audit_document(View(record), AUDIT).blocks()
    return next(block for block in blocks if getattr(block, "id", "") == "rows-1").body()


def learned(row):
    return dict(row[2].bar).get("learned", 0) > 0


def test_the_diagram_marks_the_step_that_learned_from_scored_rows():
    assert [learned(row) for row in diagram(traced(TRAIN))] == [False, False, False]
    leaky = diagram(traced(np.arange(81)))
    assert [learned(row) for row in leaky] == [True, False, False]
    assert leaky[0][1].detail == "a.py:3"
    assert leaky[0][2].detail == "80 other rows, 1 scored row"


def test_thousands_of_like_steps_are_one_line_each():
    assert [row[0].detail for row in diagram(traced(TRAIN, copies=2000))] == ["2,000 calls"] * 3


def test_lost_rows_are_not_drawn_as_clean():
    cell = diagram(traced(None))[0][2]
    assert not cell.bar and "could not be followed" in cell.detail


def test_a_record_with_nothing_in_it_still_has_a_page(tmp_path):
    write_audit(Record("trace", "a.ipynb"), AUDIT, tmp_path)
    page = (tmp_path / "audit.html").read_text("utf-8")
    assert "The audit failed" in page and "a.ipynb:cell 4:2" in page


def test_the_notebook_view_keeps_text_as_text():
    view = audit_html(AUDIT)
    assert "&lt;i&gt;x&lt;/i&gt; leaks" in view and "split first" in view and "<u>" not in view
