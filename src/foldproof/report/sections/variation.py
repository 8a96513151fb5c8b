"""How performance differs between models, folds and centres."""

from collections.abc import Iterable, Iterator

from foldproof.report.document import Block, Cell, Figure, Heading, Paragraph, Row, Table
from foldproof.report.figures.charts import Intervals
from foldproof.report.sections.performance import INTERVALS
from foldproof.report.view import View, metric_label
from foldproof.report.wording import (
    ABSENT,
    capital,
    count,
    interval,
    joined,
    lower,
    number,
    p_value,
    percent,
    span,
    spread,
)
from foldproof.stats.metrics import describe
from foldproof.text import listed

TESTS = {
    "delong": "p, DeLong",
    "bootstrap": "p, bootstrap",
    "paired_t": "p, paired t",
    "corrected_t": "p, corrected t",
}
MOST_CENTRES_DRAWN = 60


def _main(view: View, found: Iterable[str], most: int) -> list[str]:
    names = list(found)
    return ([name for name in view.headline if name in names] or names)[:most]


def comparisons(view: View) -> Iterator[Block]:
    table = view.table("comparisons", predictor_set=view.primary)
    blocks = [*_differences(view), *_folds(view)]
    if blocks:
        yield Heading("variation", "Differences between models" if len(table) else "Folds")
        yield from blocks


def _differences(view: View) -> Iterator[Block]:
    table = view.table("comparisons", predictor_set=view.primary)
    metrics = _main(view, table["metric"].unique(), 2)
    table = table[table["metric"].isin(metrics)]
    if table.empty:
        return
    tests = [test for test in TESTS if (table["test"] == test).any()]
    rows: list[Row] = []
    for (sample, metric), part in table.groupby(["sample", "metric"], sort=False):
        rows.append(f"{view.sample(sample)}: {metric_label(metric)}")
        for model, results in part.groupby("model", sort=False):
            by_test = {row.test: row for row in results.itertuples()}
            lead = next(by_test[test] for test in tests if test in by_test)
            p = [p_value(by_test[test].p) if test in by_test else ABSENT for test in tests]
            rows.append([view.model(model), interval(lead.estimate, lead.low, lead.high), *p])
    caption = f"Each model less {view.the_model(table['reference'].iloc[0])}, on the same rows."
    note = joined(
        INTERVALS,
        "Folds share training rows, so the paired t-test gives p-values that are too small; Nadeau"
        " and Bengio's corrected test allows for that" * ("paired_t" in tests),
        "An interval is that of the first test in its row",
        "A bootstrap p-value cannot fall below about 2 over the number of resamples"
        * (view.imputations == 1),
        "No p-value is adjusted for multiple comparisons",
    )
    rivals = table[table["metric"] == metrics[0]]
    rivals = rivals[rivals["sample"] == rivals["sample"].iloc[0]]
    first = rivals[rivals["test"] == next(test for test in tests if test in set(rivals["test"]))]
    apart = first[(first["low"] > 0) | (first["high"] < 0)]["model"]
    yield Paragraph(
        f"{capital(view.within(first['sample'].iloc[0]))},"
        f" {listed(map(view.the_model, apart)) or 'no model'} differed in"
        f" {lower(metric_label(first['metric'].iloc[0]))} from"
        f" {view.the_model(first['reference'].iloc[0])} beyond chance (95% interval).",
        see=("comparisons",),
    )
    yield Table(
        "comparisons",
        caption,
        ["Model", "Difference", *map(TESTS.__getitem__, tests)],
        rows,
        note,
        supplementary=len(rows) > 12,
    )


def _folds(view: View) -> Iterator[Block]:
    table = view.table("fold_metrics", predictor_set=view.primary)
    # A training set's calibration says nothing of overfitting.
    ranked = [m for m in table["metric"].unique() if describe(m).higher_is_better is not None]
    metrics = _main(view, ranked, 2)
    rows: list[Row] = []
    for sample, part in table.groupby("sample", sort=False):
        folds = len(part[["repeat", "fold"]].drop_duplicates())
        rows.append(view.sample(sample) + f" ({folds} folds)" * (folds > 1))
        for model, scores in part.groupby("model", sort=False):
            cells = []
            for metric in metrics:
                pairs = scores[scores["metric"] == metric][["training", "evaluation"]].astype(float)
                training, held = pairs.mean()
                cells += [number(training), spread(held, pairs["evaluation"].std())]
                cells.append(number(training - held))
            rows.append([view.model(model), *cells])
    if rows:
        parts = ("training", "validation", "gap")
        header = ["Model", *(f"{metric_label(m)},\n{part}" for m in metrics for part in parts)]
        caption = "Scores on training rows beside scores on held-out rows."
        note = joined(
            "Means over folds, ± SD; they can differ from the pooled figures of other tables",
            "The gap is training less validation",
        )
        yield Table("folds", caption, header, rows, note)


def centres(view: View) -> Iterator[Block]:
    table = view.table("centres", predictor_set=view.primary)
    if table.empty:
        return
    yield Heading("by-centre", "Centres")
    yield Paragraph(
        "The prediction interval is the range in which a new centre's figure is expected to lie."
        " It needs three centres, and all intervals are wide where centres are few.",
        see=("centres-pooled",),
    )
    metrics = _main(view, table["metric"].unique(), 4)
    pooled = view.table("centres_pooled", predictor_set=view.primary)
    pooled = pooled[pooled["metric"].isin(metrics)]
    summary: list[Row] = []
    each: list[Row] = []
    figures = []
    for (sample, model), part in table.groupby(["sample", "model"], sort=False):
        title = f"{view.model(model)}: {view.sample(sample)}"
        together = pooled[(pooled["sample"] == sample) & (pooled["model"] == model)]
        summary += [title] + [
            [
                metric_label(row.metric),
                interval(row.estimate, row.low, row.high),
                span(row.predicted_low, row.predicted_high) or ABSENT,
                number(row.tau2),
                percent(row.i2),
                count(row.centres),
            ]
            for metric in metrics
            for row in together[together["metric"] == metric].itertuples()
        ]
        values = {(r.centre, r.metric): [r.estimate, r.low, r.high] for r in part.itertuples()}
        sizes = part.groupby("centre", sort=False)["n"].max()
        none = [float("nan")] * 3
        each.append(title)
        for centre, size in sizes.items():
            cells: list[Cell] = [interval(*values.get((centre, m), none)) for m in metrics]
            each.append([centre, count(size), *cells])
        if len(sizes) <= MOST_CENTRES_DRAWN:
            ends = {r.metric: [r.estimate, r.low, r.high] for r in together.itertuples()}
            panels = {
                metric_label(m): {
                    "": [*(values.get((c, m), none) for c in sizes.index), ends.get(m, none)]
                }
                for m in metrics
            }
            figures.append(
                Figure(
                    f"centres-{sample}-{model}",
                    f"{view.model(model)} in each centre, with 95% intervals.",
                    Intervals([*sizes.index, "Pooled"], panels, pooled=True),
                    "The diamond is the random-effects summary.",
                    supplementary=model != view.focus,
                )
            )
    header = ["Measure", "Pooled", "95% prediction interval", "τ²", "I²", "Centres"]
    note = joined(
        INTERVALS,
        "τ² is on the logit scale for AUCs and shares, and on the log scale for O/E and losses",
        "A centre whose figure has no standard error is not pooled",
    )
    yield Table("centres-pooled", "Random-effects summary over centres.", header, summary, note)
    yield from figures
    header = ["Centre", "n", *map(metric_label, metrics)]
    note = joined(INTERVALS, view.withheld_note)
    yield Table("centres", "Performance in each centre.", header, each, note, supplementary=True)
