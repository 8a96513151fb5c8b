import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

from foldproof.api.result import Result
from foldproof.record.findings import Finding
from foldproof.record.steps import Location
from foldproof.report.formats import FORMATS, render
from foldproof.report.formats.figures import figures_text
from foldproof.report.masking import Mask
from foldproof.report.suppression import protect_cells, protect_parts, supports, suppress_tables
from foldproof.report.writing import write_audit

KEY = {"predictor_set": "primary", "model": "m", "sample": "cv"}


def possible_range(counts, hidden, cell):
    """What a reader who knows every margin can infer about one withheld cell."""
    rows, columns = np.nonzero(hidden)
    sums = np.vstack(
        [
            np.equal.outer(np.arange(n), at)
            for n, at in zip(counts.shape, (rows, columns), strict=True)
        ]
    ).astype(float)
    wanted = ((rows == cell[0]) & (columns == cell[1])).astype(float)
    ends = [linprog(sign * wanted, A_eq=sums, b_eq=sums @ counts[hidden]).fun for sign in (1, -1)]
    return ends[0], -ends[1]


def test_no_small_cell_follows_from_the_margins():
    rng = np.random.default_rng(0)
    tried = 0
    for _ in range(60):
        counts = rng.choice([0, 1, 3, 8, 40, 200], size=rng.integers(2, 6, size=2)).astype(float)
        if min(counts.sum(axis=0).min(), counts.sum(axis=1).min()) < 5:
            continue
        hidden = protect_cells(counts, 5, np.zeros(counts.shape, dtype=bool))
        for cell in np.argwhere((counts > 0) & (counts < 5)):
            assert hidden[tuple(cell)]
            low, high = possible_range(counts, hidden, cell)
            assert high - low > 0.99
            tried += 1
    assert tried > 80


def test_a_table_with_no_small_cell_is_shown_whole():
    counts = np.array([[0.0, 5], [9, 100]])
    assert not protect_cells(counts, 5, np.zeros((2, 2), dtype=bool)).any()


def test_a_small_part_takes_the_smallest_other_with_it():
    assert protect_parts(np.array([90, 3, 0, 12]), 5).tolist() == [False, True, False, True]


@pytest.mark.parametrize(
    ("excluded", "shown"),
    [([2, 30, 10], [32, 10]), ([30, 10, 2], [30, 12]), ([30, 0, 2], [32]), ([2, 2, 2], [6])],
)
def test_a_small_exclusion_joins_its_neighbour(excluded, shown):
    excluded = [0, *excluded]
    flow = pd.DataFrame(
        {"reason": list("wxyz"), "excluded": excluded, "remaining": 100 - np.cumsum(excluded)}
    )
    table = suppress_tables({"flow": flow}, 5)["flow"]
    assert table["excluded"].tolist()[1:] == shown
    assert (-table["remaining"].diff()).tolist()[1:] == shown


def metrics(*rows):
    table = pd.DataFrame(rows, columns=["subset", "class", "metric", "estimate", "n"])
    return table.assign(low=0.0, high=1.0, **KEY)


def test_a_small_subgroup_has_no_figure_and_its_siblings_no_size():
    sizes = {"all": 100, "x=a": 97, "x=b": 3, "y=a": 60, "y=b": 40, "z=a": 50, "z=b": 48}
    table = metrics(*((subset, "", "auc", 0.7, n) for subset, n in sizes.items()))
    shown = suppress_tables({"metrics": table}, 5)["metrics"].set_index("subset")
    assert shown["n"].dropna().to_dict() == {"all": 100, "y=a": 60, "y=b": 40}
    assert shown.index[shown["estimate"].isna()].tolist() == ["x=b"]
    assert suppress_tables({"metrics": table}, 0)["metrics"].equals(table)


def test_a_small_class_and_a_companion_have_no_figures():
    sizes = {"a": 80, "b": 17, "c": 3}
    table = metrics(*(("all", name, "recall", 0.5, 100) for name in sizes))
    cells = pd.DataFrame({"observed": list(sizes), "predicted": "a", "count": list(sizes.values())})
    tables = {"metrics": table, "supports": supports(cells.assign(subset="all", **KEY))}
    shown = suppress_tables(tables, 5)["metrics"]
    assert shown["estimate"].isna().tolist() == [False, True, True]


def test_counts_in_sentences():
    text = (
        "3 real rows, 4 of 1,200 rows, 5 folds, 2 models, 0 events, 12 rows and row 2 of 0.3 rows"
    )
    masked = (
        "* real rows, * of 1,200 rows, 5 folds, 2 models, 0 events, 12 rows and row 2 of 0.3 rows"
    )
    assert Mask(10).text(text) == masked


def test_the_report_shows_no_small_count_nor_its_total(binary_run, with_report, document_of):
    from foldproof.report.output.page import to_html

    def page(record):
        document = document_of(record, binary_run.audit)
        tables = {b.id: b.body() for b in document.blocks() if hasattr(b, "rows")}
        for section in document.sections:
            section.blocks = [block for block in section.blocks if not hasattr(block, "chart")]
        return to_html(document, {}), tables

    def line(table, label):
        return next(
            [c.text for c in row[1:]]
            for row in table
            if label == getattr(row[0], "text", "").strip()
        )

    plain, tables = page(binary_run.record)
    assert "303 rows" in plain
    assert line(tables["characteristics"], "yes")[0] == "3 (1.0%)"
    assert line(tables["subgroups"], "smoker: yes")[0] == "3"

    text, tables = page(with_report(binary_run.record, min_count=5))
    assert "303 rows" not in text and "301 rows" in text
    assert line(tables["selection"], "Children") == ["*", "301"]
    assert line(tables["characteristics"], "yes")[:3] == ["*"] * 3
    totals = [line(tables["characteristics"], level)[0] for level in ("no", "once")]
    assert totals.count("*") == 1 and "%" not in "".join(totals)
    assert {line(tables["subgroups"], f"smoker: {x}")[0] for x in ("no", "once", "yes")} == {"*"}


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("x is low in 1 row (line 7)", "x is low in * rows (first on line 7)"),
        ("x is low in 3 rows (lines 7, 9, 20)", "x is low in * rows (first on line 7)"),
        ("and is 0.6%: it is empty in 3 rows", "and is *: it is empty in * rows"),
        ("2 generated rows, and probably about 9,", "* generated rows, and probably about *,"),
        ("x is low in 5 rows (lines 7, 9, ...)", "x is low in 5 rows (lines 7, 9, ...)"),
    ],
)
def test_nothing_beside_a_withheld_count_gives_it_back(text, masked):
    assert Mask(5).text(text) == masked


def test_no_format_of_the_audit_has_a_withheld_count(binary_run, with_report, tmp_path):
    evidence = {"row_count": 3, "classes": {"rare": 3}}
    small = Finding("row-overlap", "error", "it has 3 rows", "fix", Location("s", 1), evidence)
    audit = replace(binary_run.audit, findings=[small], notes=["Data: 303 rows."])
    record = with_report(binary_run.record, min_count=5)
    result = Result(audit, record)
    write_audit(record, audit, tmp_path)
    texts = [render(result.audit, format) for format in FORMATS] + [figures_text(record)]
    texts += [file.read_text("utf-8") for file in tmp_path.iterdir()]
    assert not [text for text in texts if "3 rows" in text or "rare (3)" in text]
    saved = json.loads((tmp_path / "audit.json").read_text("utf-8"))
    assert saved["findings"][0]["evidence"] == {"row_count": None}
    assert result.metrics.query("subset == 'smoker=yes'")[["estimate", "n"]].isna().all(axis=None)
    assert Result(audit, binary_run.record).findings == [small]
