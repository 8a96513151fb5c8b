"""Who was studied: their numbers, flow and splits."""

from collections.abc import Iterator

import pandas as pd

from foldproof.report.document import Block, Figure, Paragraph, Row, Table
from foldproof.report.figures.charts import Flow, Splits
from foldproof.report.sections.characteristics import (
    MOST_GROUPS,
    descriptive_tables,
    group_sizes,
    predictor_table,
)
from foldproof.report.view import View
from foldproof.report.wording import (
    ABSENT,
    WITHHELD,
    absent,
    capital,
    count,
    counted,
    joined,
)
from foldproof.text import listed

MOST_FOLDS = 5


def class_sizes(view: View) -> dict[str, float]:
    sizes = group_sizes(view, "outcome")
    if not sizes and view.samples:
        rows = view.table("supports", sample=view.samples[0], subset="all")
        sizes = dict(zip(rows["class"], rows["n"], strict=True))
    return {name: sizes[name] for name in view.classes if name in sizes}


def numbers(view: View) -> str:
    flow = view.table("flow")
    if len(flow):
        first, last = flow["remaining"].iloc[[0, -1]]
        text = f"Of {count(first)} rows, {count(last)} were analysed"
        if first == last or absent(first):
            everyone = not view.record.tables["flow"]["excluded"].any()
            text = f"{count(last)} rows were analysed{', and none was excluded' * everyone}"
    else:
        text = f"{count(view.size(view.samples[0]))} rows were analysed"
    classes = listed(
        f"{view.level(name)} (n\u00a0=\u00a0{count(size)})"
        for name, size in class_sizes(view).items()
    )
    return joined(text, classes and f"The classes were {classes}", _groups(view))


def _groups(view: View) -> str:
    name = view.spec and view.spec.data.group
    several = len(set(map(view.groups.get, view.samples))) > 1
    sizes = listed(
        dict.fromkeys(
            view.text(counted(view.groups[sample], "group")) + f" {view.within(sample)}" * several
            for sample in view.samples
            if sample in view.groups
        )
    )
    return sizes and f"Rows were grouped{f' by {view.column(name)}' if name else ''}, with {sizes}"


def participants(view: View) -> Iterator[Block]:
    yield Paragraph(numbers(view), see=("flow", "splits", "characteristics"))
    yield from _flow(view)
    yield from _splits(view)
    yield from _split_sizes(view)
    yield from descriptive_tables(view)
    yield from predictor_table(view)
    yield from _sample_sizes(view)


def _flow(view: View) -> Iterator[Block]:
    flow = view.table("flow")
    if len(flow) < 2:
        return
    steps = flow[1:][flow["excluded"][1:] != 0]
    stages = [f"Assessed for eligibility\nn = {count(flow['remaining'].iloc[0])}"]
    stages += [f"Remaining\nn = {count(remaining)}" for remaining in steps["remaining"]]
    stages[-1] = f"Analysed\nn = {count(flow['remaining'].iloc[-1])}"
    exclusions = [f"Excluded: n = {count(s.excluded)}\n{s.reason}" for s in steps.itertuples()]
    branches = [f"{view.sample(s)}\nn = {count(view.size(s))}" for s in view.samples[:5]]
    note = joined("The last boxes give the rows scored in each sample", view.withheld_note)
    yield Figure("flow", "Flow of participants.", Flow(stages, exclusions, branches), note)
    rows: list[Row] = [
        [capital(step.reason), count(step.excluded), count(step.remaining)]
        for step in flow.itertuples()
    ]
    header = ["Step", "Excluded", "Remaining"]
    caption = "Rows at each step of selection."
    yield Table("selection", caption, header, rows, view.withheld_note, supplementary=True)


def _splits(view: View) -> Iterator[Block]:
    totals = view.table("splits", class_="").dropna(subset="n")
    if totals.empty:
        return
    kinds = {name: split.kind for name, split in view.spec.splits.items()} if view.spec else {}
    reused = totals["sample"].map(kinds).isin(["bootstrap", "apparent"])
    drawn = totals[~reused | (totals["part"] == "training")]
    widest = drawn.groupby(["sample", "fold"])["n"].sum().max()
    bars: list[tuple[str, list[tuple[str, float, float, str]]]] = []
    cut = False
    for sample, rows in totals.groupby("sample", sort=False):
        folds = rows.pivot_table(index="fold", columns="part", values="n").fillna(0)
        bars += [(view.sample(sample), [])] * (len(folds) > 1)
        cut |= len(folds) > MOST_FOLDS
        start = 0.0
        for index, (_, sizes) in enumerate(folds[:MOST_FOLDS].iterrows(), 1):
            training, held = sizes.get("training", 0), sizes.get("evaluation", 0)
            label = f"fold {index}" if len(folds) > 1 else view.sample(sample)
            before = min(start, training) if len(folds) > 1 else training
            parts = [("Training", before), ("Evaluation", held), ("Training", training - before)]
            if reused[rows.index].any():
                text = f"{count(training)}, for both training and scoring"
                bars.append((view.sample(sample), [("Training", 0.0, training / widest, text)]))
                break
            segments, x = [], 0.0
            for role, size in parts:
                shown = held if role == "Evaluation" else training
                named = role == "Evaluation" or (size >= training / 2 and (x == 0 or size > before))
                segments.append((role, x / widest, size / widest, count(shown) * bool(named)))
                x += size
            bars.append((label, segments))
            start += held
    note = joined(
        "Numbers are rows; positions are schematic",
        f"The first {MOST_FOLDS} folds are shown" * cut,
    )
    yield Figure("splits", "How the rows were divided.", Splits(bars), note)


def _split_sizes(view: View) -> Iterator[Block]:
    table = view.table("splits")
    classes = ["", *view.classes] if len(view.classes) <= MOST_GROUPS else [""]
    rows: list[Row] = []
    for (sample, part), sizes in table.groupby(["sample", "part"], sort=False):
        by_fold = sizes.groupby(["fold", "class"])["n"].sum(skipna=False).unstack(fill_value=0)
        cells = []
        for name in classes:
            values = by_fold.get(name, pd.Series([0]))
            ends = dict.fromkeys(map(count, (values.min(), values.max())))
            cells.append(WITHHELD if values.isna().any() else " to ".join(ends))
        rows.append([view.sample(sample), part, *cells])
    if rows:
        header = ["Sample", "Part", "Rows", *map(view.level, classes[1:])]
        note = joined("Ranges run over the folds of the first repeat", view.withheld_note)
        caption = "Rows behind each fit and each score."
        yield Table("split-sizes", caption, header, rows, note, words=2, supplementary=True)


def _sample_sizes(view: View) -> Iterator[Block]:
    hide = view.withholds_a_class
    rows: list[Row] = [
        [
            f"{capital(size.purpose)}, {view.sample(size.sample)}",
            size.method,
            view.text(f"{size.rows:,} rows").removesuffix(" rows"),
            ABSENT if size.events is None else WITHHELD if hide else count(size.events),
            *(
                ABSENT if value is None else count(value)
                for value in (size.parameters, size.needed)
            ),
        ]
        for size in view.record.sizes or ()
    ]
    if rows:
        header = ["Purpose", "Method", "Rows", "Rarest class", "Parameters", "Rows needed"]
        caption = "Rows at hand against the minimum sample size."
        yield Table("sample-size", caption, header, rows, view.withheld_note, 2, supplementary=True)
