"""Tables of how well the models did: overall, by class and at thresholds."""

from collections.abc import Iterator, Sequence

from foldproof.report.document import Block, Row, Table
from foldproof.report.sections.modelling import thresholds
from foldproof.report.view import View, metric_label
from foldproof.report.wording import ABSENT, count, joined, lower, number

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
