import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

from foldproof.report.suppression import (
    mask_text,
    protect_cells,
    protect_parts,
    suppress_metrics,
    suppress_tables,
)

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
    shown = suppress_metrics(table, 5).set_index("subset")
    assert shown["n"].dropna().to_dict() == {"all": 100, "y=a": 60, "y=b": 40}
    assert shown.index[shown["estimate"].isna()].tolist() == ["x=b"]
    assert suppress_metrics(table, 0).equals(table)


def test_a_small_class_and_a_companion_have_no_figures():
    sizes = {"a": 80, "b": 17, "c": 3}
    table = metrics(*(("all", name, "recall", 0.5, 100) for name in sizes))
    cells = pd.DataFrame({"observed": list(sizes), "predicted": "a", "count": list(sizes.values())})
    shown = suppress_metrics(table, 5, cells.assign(subset="all", **KEY))
    assert shown["estimate"].isna().tolist() == [False, True, True]


def test_counts_in_sentences():
    text = (
        "3 real rows, 4 of 1,200 rows, 5 folds, 2 models, 0 events, 12 rows and row 2 of 0.3 rows"
    )
    masked = (
        "* real rows, * of 1,200 rows, 5 folds, 2 models, 0 events, 12 rows and row 2 of 0.3 rows"
    )
    assert mask_text(text, 10) == masked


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
