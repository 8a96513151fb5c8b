"""Performance on parts of the data: real rows, fewer predictors and subgroups."""

from collections.abc import Iterator
from dataclasses import replace

from foldproof.report.document import Block, Cell, Heading, Paragraph, Row, Table
from foldproof.report.sections.performance import INTERVALS, OVERALL, model_table, sample_heading
from foldproof.report.sections.summary import ablation, real_rows
from foldproof.report.view import View, metric_label
from foldproof.report.wording import count, joined
from foldproof.text import listed


def generated_rows(view: View) -> Iterator[Block]:
    if "synthetic" not in view.subsets:
        return
    yield Heading("generated", "Real and generated rows")
    yield Paragraph(real_rows(view), see=("real-and-synthetic",))
    metrics, subsets = view.headline[:3], ("real", "synthetic")
    rows: list[Row] = []
    for sample in view.samples:
        sizes = listed(f"{count(view.size(sample, subset))} {subset}" for subset in subsets)
        rows.append(f"{view.sample(sample)} ({sizes} rows)")
        for model in view.models:
            cells = [view.cell(m, model, sample, subset=s) for m in metrics for s in subsets]
            rows.append([view.model(model), *cells])
    header = ["Model", *(f"{metric_label(m)},\n{s}" for m in metrics for s in subsets)]
    yield Table("real-and-synthetic", "Real rows beside generated rows.", header, rows, INTERVALS)
    caption, metrics = (
        "Each measure on real and on generated rows.",
        view.measured(OVERALL[view.kind]),
    )
    for table in model_table(view, "real-and-synthetic-all", caption, metrics, subsets):
        yield replace(table, supplementary=True)


def predictor_sets(view: View) -> Iterator[Block]:
    if len(view.sets) > 1:
        yield Heading("sets", "Predictor sets")
        yield Paragraph(ablation(view), see=tuple(f"ablation-{name}" for name in view.sets))
    for name in view.sets[1:]:
        rows: list[Row] = []
        for sample in view.samples:
            rows.append(sample_heading(view, sample))
            for model in view.models:
                cells = []
                for metric in view.headline:
                    before = view.cell(metric, model, sample)
                    after = view.cell(metric, model, sample, predictor_set=name)
                    cells.append(Cell(f"{before.text} → {after.text}", after.detail))
                rows.append([view.model(model), *cells])
        sizes = [len(view.predictors(chosen)) for chosen in (view.primary, name)]
        caption = f"From the set {view.primary} ({sizes[0]} predictors) to {name} ({sizes[1]})."
        header = ["Model", *map(metric_label, view.headline)]
        note = f"The 95% interval beneath is that of the second figure, for {name}."
        yield Table(f"ablation-{name}", caption, header, rows, note)


def subgroups(view: View) -> Iterator[Block]:
    subsets = [subset for subset in view.subsets if "=" in subset]
    split = view.table("metrics").query("subset in @subsets")["sample"].unique()
    others = [model for model in view.models if model != view.focus]
    if subsets:
        yield Heading("by-subgroup", "Subgroups")
    for models, extra in (([view.focus], False), (others, True)):
        rows: list[Row] = []
        for model in models if subsets else ():
            for sample in (sample for sample in view.samples if sample in split):
                rows.append(f"{view.model(model)}: {sample_heading(view, sample)}")
                present = set(view.table("metrics", sample=sample)["subset"])
                for subset in filter(present.__contains__, subsets):
                    column, _, level = subset.partition("=")
                    cells = [view.cell(m, model, sample, subset=subset) for m in view.headline]
                    size = count(view.size(sample, subset))
                    rows.append([f"{view.column(column)}: {level}", size, *cells])
        if rows:
            header = ["Subgroup", "n", *map(metric_label, view.headline)]
            caption = "Performance by subgroup" + (": the other models." if extra else ".")
            note = joined(INTERVALS, view.withheld_note)
            yield Table(
                "subgroups" + "-others" * extra, caption, header, rows, note, supplementary=extra
            )
