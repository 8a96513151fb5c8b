"""The descriptive tables: participants by class and by sample, and the predictors."""

from collections.abc import Iterator
from typing import Any

from foldproof.report.document import Block, Cell, Row, Table
from foldproof.report.view import View
from foldproof.report.wording import (
    ABSENT,
    absent,
    count,
    joined,
    measure,
    p_value,
    percent,
)
from foldproof.text import listed

MOST_MAIN_COLUMNS, MOST_GROUPS, MOST_LEVELS = 16, 8, 20
INDENT = "\u00a0" * 3


def group_sizes(view: View, by: str) -> dict[str, float]:
    table = view.table("descriptive", by=by)
    sizes = table["size"] if "size" in table else table["n"] + table["missing"]
    found = sizes.groupby(table["group"], sort=False).max().to_dict()
    order = ["all", *(view.classes if by == "outcome" else ()), *found]
    return {name: found[name] for name in order if name in found}


def _share(part: float, whole: float, stacked: bool = False) -> Cell:
    if absent(part) or absent(whole) or not whole:
        return Cell(count(part))
    share = percent(part / whole)
    return Cell(count(part), share) if stacked else Cell(f"{count(part)} ({share})")


def _characteristics(
    view: View, by: str, columns: list[str], groups: list[str], tests: dict[str, float]
) -> list[Row]:
    found: dict[str, dict[str, dict[str, Any]]] = {}
    for row in view.table("descriptive", by=by).to_dict("records"):
        found.setdefault(row["column"], {}).setdefault(row["level"], {})[row["group"]] = row
    rows: list[Row] = []

    def add(label: str, cells: list[Cell], p: str = "") -> None:
        rows.append([label, *cells, *([p] if tests else [])])

    def summary(row: dict[str, Any] | None, centre: str, spread: list[str]) -> Cell:
        if row is None or absent(row[centre]):
            return Cell(ABSENT)
        return Cell(measure(row[centre]), " to ".join(measure(row[end]) for end in spread))

    for column in columns:
        levels, name = found[column], view.column(column, unit=True)
        if view.spec and column == view.spec.outcome.column:
            name = view.spec.outcome.label or name
        p = p_value(tests[column]) if column in tests else ""
        if list(levels) == [""]:
            cells = [levels[""].get(group) for group in groups]
            add(name, [summary(row, "median", ["q1", "q3"]) for row in cells], p)
        else:
            add(name, [Cell("")] * len(groups), p)
            for level in [level for level in levels if level][:MOST_LEVELS]:
                cells = [levels[level].get(group) for group in groups]
                add(
                    f"{INDENT}{level}",
                    [
                        _share(r["count"], r["n"], len(groups) > 5) if r else Cell("0")
                        for r in cells
                    ],
                )
            if len(levels) > MOST_LEVELS:
                add(f"{INDENT}and {len(levels) - MOST_LEVELS} more", [Cell("")] * len(groups))
        missing = {g: r["missing"] for level in levels.values() for g, r in level.items()}
        if any(missing.get(group, 0) != 0 for group in (["all"] if "all" in groups else groups)):
            add(f"{INDENT}Missing", [Cell(count(missing.get(group, 0))) for group in groups])
    return rows


def descriptive_tables(view: View) -> Iterator[Block]:
    tests = view.table("descriptive_tests")
    note = joined(
        "Unimputed values: medians with quartiles beneath, or counts with their share of the"
        " values present",
        "Each row counts once; rows of one group are not independent, so no test is given"
        * bool(view.groups),
        view.withheld_note,
    )
    for by in ("outcome", "sample"):
        sizes = dict(list(group_sizes(view, by).items())[: MOST_GROUPS + 1])
        if by == "sample":
            sizes.pop("all", None)
        columns = list(view.table("descriptive", by=by)["column"].unique())
        if not columns:
            continue
        p = dict(zip(tests["column"], tests["p"], strict=True)) if by == "outcome" else {}
        named = {g: view.sample(g) if by == "sample" else view.level(g) for g in sizes} | {
            "all": "All"
        }
        header = ["Characteristic", *(f"{named[g]}\nn = {count(n)}" for g, n in sizes.items())]
        header += ["p"] * bool(p)
        full = joined(note, f"Tests: {'; '.join(tests['test'].dropna().unique())}" * bool(p))
        parts = [("case-mix", "Case mix of the development and evaluation rows.", columns, True)]
        if by == "outcome":
            caption = "Characteristics of the participants"
            main = len(columns) if len(columns) <= MOST_MAIN_COLUMNS else MOST_MAIN_COLUMNS // 2
            parts = [
                ("characteristics", f"{caption}.", columns[:main], False),
                (
                    "characteristics-continued",
                    f"{caption}, continued.",
                    columns[main:],
                    True,
                ),
            ]
        for name, caption, shown, extra in parts:
            if shown:
                rows = _characteristics(view, by, shown, list(sizes), p)
                yield Table(name, caption, header, rows, full, supplementary=extra)


def predictor_table(view: View) -> Iterator[Block]:
    declared = view.spec.data.columns if view.spec else {}
    missing = {
        row.column: _share(row.missing, row.n) for row in view.table("missingness").itertuples()
    }
    overall = view.table("descriptive", by="outcome", group="all", level="").dropna(subset="mean")
    means = {r.column: f"{measure(r.mean)} ± {measure(r.sd)}" for r in overall.itertuples()}
    rows: list[Row] = []
    for name in dict.fromkeys(c for chosen in view.sets for c in view.predictors(chosen)):
        label = view.column(name, unit=True)
        kind = declared[name].type if name in declared else "not declared"
        without = listed(chosen for chosen in view.sets if name not in view.predictors(chosen))
        remarks = [name * (view.column(name) != name), without and f"not in {without}"]
        title = Cell(label, "; ".join(filter(None, remarks)))
        rows.append([title, kind, means.get(name, ""), missing.get(name, ABSENT)])
    if rows:
        header = ["Predictor", "Type", "Mean ± SD", "Missing"]
        caption = "The predictors that reached a model."
        yield Table("predictors", caption, header, rows, view.withheld_note, 2, supplementary=True)
