"""The main result in a few sentences, and the tables that open the results."""

from collections.abc import Iterator

from foldproof.report.document import Block, Figure, Heading, Paragraph
from foldproof.report.figures.charts import Intervals
from foldproof.report.sections.performance import OVERALL, model_table, optimism
from foldproof.report.view import View, metric_label
from foldproof.report.wording import absent, capital, count, joined, lower, number
from foldproof.text import listed


def headline(view: View) -> Iterator[Block]:
    subsets = ["all", "real"] if "synthetic" in view.subsets else ["all"]
    chosen = f", with the predictor set {view.primary}" * (len(view.sets) > 1)
    yield Paragraph(joined(main_result(view), real_rows(view), ablation(view)), "Main result.")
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


def main_result(view: View) -> str:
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
