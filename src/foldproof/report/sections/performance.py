"""How well the models did: overall, by class, by subset and without some predictors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from foldproof.report.document import Block, Cell, Figure, Heading, Paragraph, Row, Table
from foldproof.report.figures.charts import Intervals
from foldproof.report.sections.modelling import thresholds
from foldproof.report.view import View, metric_label
from foldproof.report.wording import ABSENT, absent, capital, count, joined, lower, number
from foldproof.stats.metrics import describe
from foldproof.text import listed

OVERALL = {
    "binary": ("auc", "ap", "brier", "log_loss", "sensitivity", "specificity", "ppv", "npv"),
    "multiclass": (
        *("accuracy", "balanced_accuracy", "macro_precision", "macro_f1", "macro_auc"),
        *("macro_ap", "brier"),
    ),
    "ordinal": (
        *("accuracy", "balanced_accuracy", "macro_f1", "macro_auc", "macro_ap", "ordinal_mae"),
        "non_adjacent_errors",
    ),
    "continuous": ("rmse", "mae", "r2"),
}
BY_CLASS = ("precision", "recall", "f1", "auc", "ap")
INTERVALS = "Estimates, with 95% intervals."


def sample_heading(view: View, sample: str, subset: str = "all") -> str:
    rows = "" if subset == "all" else f", {subset} rows"
    return f"{view.sample(sample)}{rows} (n = {count(view.size(sample, subset))})"


def model_rows(view: View, metrics: Sequence[str], sample: str, **where: str) -> list[Row]:
    """Only the models that have any of these figures."""
    table = view.table("metrics", sample=sample, **where)
    present = set(table["model"][table["metric"].isin(metrics)])
    return [
        [view.model(model), *(view.cell(metric, model, sample, **where) for metric in metrics)]
        for model in view.models
        if model in present
    ]


def model_table(
    view: View, name: str, caption: str, metrics: Sequence[str], subsets: Sequence[str] = ("all",)
) -> Iterator[Table]:
    rows: list[Row] = []
    for sample in view.samples:
        for subset in subsets:
            if len(view.table("metrics", sample=sample, subset=subset)):
                rows.append(sample_heading(view, sample, subset))
                rows += model_rows(view, metrics, sample, subset=subset)
    if rows and metrics:
        table = Table(name, caption, ["Model", *map(metric_label, metrics)], rows, INTERVALS)
        cells = (cell for row in table.body() if not isinstance(row, str) for cell in row)
        if any(cell.text == ABSENT for cell in cells):
            table.note += f" {ABSENT} Not estimable, or the model's output cannot give it."
        yield table


def headline(view: View) -> Iterator[Block]:
    subsets = ["all", "real"] if "synthetic" in view.subsets else ["all"]
    chosen = f", with the predictor set {view.primary}" * (len(view.sets) > 1)
    yield Paragraph(joined(summary(view), real_rows(view), ablation(view)), "Main result.")
    yield from model_table(view, "headline", f"Headline figures{chosen}.", view.headline, subsets)


def _quoted(view: View, sample: str, **where: str) -> str:
    # A model that gives labels alone is quoted on the figures that it has.
    own = set(view.table("metrics", model=view.focus, sample=sample, class_="")["metric"])
    wanted = dict.fromkeys((*view.headline, *OVERALL[view.kind]))
    return listed(
        f"{lower(metric_label(metric))} {view.quote(metric, view.focus, sample, **where)}"
        for metric in [name for name in wanted if name in own][:2] or view.headline[:2]
    )


def _range(view: View, sample: str, **where: str) -> str:
    values = [view.figure(view.headline[0], model, sample, **where)[0] for model in view.models]
    values = [value for value in values if not absent(value)] or values
    low, high = number(min(values)), number(max(values))
    return low if low == high else f"between {low} and {high}"


def summary(view: View) -> str:
    sentences = [
        f"{capital(view.within(sample))}, {view.the_model(view.focus)} had {_quoted(view, sample)}"
        for sample in view.samples
    ]
    if len(view.models) > 1:
        first = view.samples[0]
        sentences.insert(
            1,
            f"Across the {len(view.models)} models, {lower(metric_label(view.headline[0]))} was"
            f" {_range(view, first)}",
        )
    return joined(*sentences)


def real_rows(view: View) -> str:
    sample = view.samples[0]
    if view.table("metrics", sample=sample, subset="synthetic").empty:
        return ""
    return (
        f"Generated rows were scored too. On the {count(view.size(sample, 'real'))} real rows"
        f" alone, {view.the_model(view.focus)} had {_quoted(view, sample, subset='real')}."
    )


def ablation(view: View) -> str:
    sentences = []
    for name in view.sets[1:]:
        dropped = listed(map(view.column, view.spec.dropped(name))) if view.spec else ""
        sentences.append(
            f"{'Without ' + dropped if dropped else 'With the predictor set ' + name},"
            f" {lower(metric_label(view.headline[0]))} {view.within(view.samples[0])} was"
            f" {_range(view, view.samples[0], predictor_set=name)}; with the set {view.primary} it"
            f" was {_range(view, view.samples[0])}"
        )
    return joined(*sentences)


def overall(view: View) -> Iterator[Block]:
    metrics = view.measured(OVERALL[view.kind])
    yield Heading("overall", "Overall performance")
    first = lower(metric_label(view.headline[0]))
    ranges = ", and ".join(f"{_range(view, s)} {view.within(s)}" for s in view.samples)
    opening = f"Across the models, {first}" if len(view.models) > 1 else capital(first)
    yield Paragraph(f"{opening} was {ranges}.", see=("performance", "models"))
    yield from model_table(view, "performance", "Performance of each model.", metrics)
    if len(view.models) > 1:
        panels = {
            metric_label(metric): {
                view.sample(sample): [list(view.figure(metric, m, sample)[:3]) for m in view.models]
                for sample in view.samples
            }
            for metric in view.headline[:4]
        }
        chart = Intervals([view.model(model) for model in view.models], panels)
        yield Figure("models", "Headline figures with 95% intervals.", chart)
    yield from optimism(view)


def optimism(view: View) -> Iterator[Block]:
    table = view.table("optimism", predictor_set=view.primary)
    main = {*view.headline, *OVERALL[view.kind][:3], "calibration_slope"}
    rows: list[Row] = []
    for (sample, model), part in table.groupby(["sample", "model"], sort=False):
        how = ", out of bag" * (model in view.out_of_bag)
        rows.append(f"{view.model(model)}, {lower(view.sample(sample))}{how}")
        rows += [
            [metric_label(r.metric), *map(number, (r.apparent, r.optimism, r.corrected))]
            + [count(r.resamples)]
            for r in part.itertuples()
            if r.metric in main
        ]
    if rows:
        header = ["Measure", "Apparent", "Optimism", "Corrected", "Resamples"]
        caption = "Apparent performance, and its correction for optimism."
        note = (
            "Out of bag, the corrected figure is the mean score on the rows that each resample"
            " left out, which errs on the poor side."
        )
        yield Table("optimism", caption, header, rows, note * bool(view.out_of_bag))


def class_tables(view: View, name: str, caption: str, wanted: Sequence[str]) -> Iterator[Block]:
    """The singled-out model's table, and a supplementary one for the others."""
    metrics = view.measured(wanted, by_class=True)
    others = [model for model in view.models if model != view.focus]
    for models, extra in (([view.focus], False), (others, True)):
        rows: list[Row] = []
        for model in models:
            for sample in view.samples:
                for subset in ("all", "real") if "synthetic" in view.subsets else ("all",):
                    found = view.table("metrics", model=model, sample=sample, subset=subset)
                    if not (found["metric"].isin(metrics) & (found["class"] != "")).any():
                        continue
                    rows.append(f"{view.model(model)}: {sample_heading(view, sample, subset)}")
                    for label in view.classes:
                        where = {"subset": subset, "class_": label}
                        cells = [view.cell(metric, model, sample, **where) for metric in metrics]
                        rows.append([view.level(label), count(view.size(sample, **where)), *cells])
        if rows and metrics:
            header = ["Class", "n", *map(metric_label, metrics)]
            title = f"{caption}: {'the other models' if extra else view.the_model(view.focus)}."
            note = joined("Each class is set against the rest", INTERVALS, view.withheld_note)
            yield Table(name + "-others" * extra, title, header, rows, note, supplementary=extra)


def by_class(view: View) -> Iterator[Block]:
    return class_tables(view, "classes", "Performance by class", BY_CLASS)


def at_thresholds(view: View) -> Iterator[Block]:
    names = ("sensitivity", "specificity", "ppv", "npv", "net_benefit")
    rows: list[Row] = []
    for sample in view.samples:
        for risk in thresholds(view) if view.kind == "binary" else ():
            rows.append(f"{view.sample(sample)}, risk of {risk} or more")
            rows += model_rows(view, [f"{name}@{risk}" for name in names], sample)
    if rows:
        header = ["Model", "Sensitivity", "Specificity", "PPV", "NPV", "Net benefit"]
        note = joined(INTERVALS, "PPV and NPV are the positive and negative predictive values")
        yield Table("thresholds", "Performance at the stated risk thresholds.", header, rows, note)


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


def definitions(view: View) -> Iterator[Block]:
    names = view.table("metrics")["metric"].unique()
    # One threshold's definitions serve for all.
    first = [name for name in names if name.partition("@")[2] in ("", *thresholds(view)[:1])]
    rows: list[Row] = [[metric_label(name), describe(name).definition] for name in first]
    caption = "Definitions. Every measure, for every model and subset, is in metrics.csv."
    header = ["Measure", "Definition"]
    yield Table("definitions", caption, header, rows, "", 2, (1, 3), supplementary=True)
    rows = []
    notes = view.table("metric_notes")
    # These counts differ from figure to figure, and would give each a line of its own.
    alike = (
        notes["note"]
        .astype("str")
        .str.replace(r"[\d,]+ of [\d,]+ resamples", "some resamples", regex=True)
    )
    alike = alike.str.replace(r"[\d,]+ of the rows", "some rows", regex=True)
    for note, part in notes.groupby(alike, sort=False):
        scope = {
            "Measures": [metric_label(name) for name in part["metric"].unique() if name],
            "Models": map(view.model, part["model"].unique()),
            "Samples": map(view.sample, part["sample"].unique()),
            "Subsets": [name for name in part["subset"].unique() if name != "all"],
            "Classes": filter(None, part["class"].unique()),
        }
        applies = [f"{k}: {text}" for k, v in scope.items() if (text := listed(v, most=4))]
        rows.append([capital(view.text(note)), joined(*applies)])
    if rows:
        caption = "Notes on figures that have no estimate or no ordinary interval."
        header = ["Note", "Applies to"]
        yield Table("metric-notes", caption, header, rows, "", 2, (2, 3), supplementary=True)
