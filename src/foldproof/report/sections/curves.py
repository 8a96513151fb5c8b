"""Confusion matrices, and the curves of discrimination, calibration and net benefit."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from foldproof.report.document import Block, Figure, Paragraph
from foldproof.report.figures.charts import Curves, Matrices, Panel, Series
from foldproof.report.sections.performance import class_tables, model_table
from foldproof.report.view import View
from foldproof.report.wording import capital, joined, span
from foldproof.text import listed

UNIT = (0.0, 1.0)
CALIBRATION = ("oe_ratio", "calibration_intercept", "calibration_slope", "ici", "brier")
RANKING = {
    "roc": ("ROC", "1 − specificity", "Sensitivity"),
    "precision_recall": ("Precision–recall", "Recall", "Precision"),
}
NO_CALIBRATION = "The predictions are not probabilities, so calibration was not assessed."
MOST_POINTS = 200


def matrix(view: View, cells: pd.DataFrame) -> list[list[float]]:
    counts = np.zeros((len(view.classes),) * 2)
    names = pd.Index(view.classes)
    at = names.get_indexer(cells["observed"]), names.get_indexer(cells["predicted"])
    counts[at] = cells["count"]
    return counts.tolist()


def matrix_note(view: View) -> str:
    text = "Rows are observed classes, shaded by their share of the row; an empty cell is zero"
    return joined(text, view.withheld_note)


def confusion(view: View) -> Iterator[Block]:
    counted = set(view.table("confusion")["sample"])
    for index, sample in enumerate(filter(counted.__contains__, view.samples)):
        for subset in ("all", "real") if "synthetic" in view.subsets else ("all",):
            table = view.table(
                "confusion", predictor_set=view.primary, sample=sample, subset=subset
            )
            panels = {
                view.model(model): matrix(view, cells)
                for model, cells in table.groupby("model", sort=False)
            }
            if panels:
                real = subset == "real"
                yield Figure(
                    f"confusion-{sample}" + "-real" * real,
                    f"Confusion matrices {view.within(sample)}{', real rows only' * real}.",
                    Matrices(view.classes, panels),
                    joined(matrix_note(view), _first_pass(view, sample)),
                    supplementary=bool(index) or real,
                )


def _series(name: str, points: pd.DataFrame, style: str = "line", band: bool = True) -> Series:
    if len(points) > MOST_POINTS:
        points = points.iloc[np.linspace(0, len(points) - 1, MOST_POINTS).round().astype(int)]
    x, y, low, high = (points[c].astype(float).tolist() for c in ("x", "y", "low", "high"))
    banded = band and points["low"].notna().any()
    return Series(name, x, y, low if banded else [], high if banded else [], style)


def _lines(
    table: pd.DataFrame, curve: str, names: dict[str, str], by: str, **how: Any
) -> list[Series]:
    groups = table[table["curve"] == curve].groupby(by, sort=False)
    return [_series(names[key], points, **how) for key, points in groups]


def _samples(view: View) -> Iterator[tuple[str, pd.DataFrame, bool]]:
    """Each sample's curves, and whether they are supplementary."""
    table = view.table("curves", predictor_set=view.primary)
    apparent = [sample for sample in view.samples if _bootstrapped(view, sample)]
    # A forest's curves on its own training rows are perfect, whatever it is worth.
    table = table[~(table["sample"].isin(apparent) & table["model"].isin(view.out_of_bag))]
    drawn = [sample for sample in view.samples if (table["sample"] == sample).any()]
    for index, sample in enumerate(sorted(drawn, key=apparent.__contains__)):
        yield sample, table[table["sample"] == sample], bool(index)


def _bootstrapped(view: View, sample: str) -> bool:
    return bool(view.spec and view.spec.splits[sample].kind == "bootstrap")


def _where(view: View, sample: str) -> str:
    return "on the training rows" if _bootstrapped(view, sample) else view.within(sample)


def _caveat(view: View, sample: str) -> str:
    absent = listed(map(view.the_model, view.out_of_bag))
    return _bootstrapped(view, sample) * joined(
        "These curves are apparent: they are not corrected for optimism",
        absent and f"None is drawn for {absent}, which can memorise those rows",
    )


def _first_pass(view: View, sample: str) -> str:
    passes = ["repeat"] * (view.repeats(sample) > 1) + ["imputation"] * (view.imputations > 1)
    first = listed(passes)
    return first and f"These come from the first {first}"


def _note(view: View, sample: str, text: str) -> str:
    return joined(
        "Each class is set against the rest" * (len(view.classes) > 2),
        text,
        _caveat(view, sample),
        f"Classes with fewer than {view.minimum} rows are left out" * (view.minimum > 1),
    )


def discrimination(view: View) -> Iterator[Block]:
    models = {model: view.model(model) for model in view.models}
    classes = {name: name for name in view.classes}
    for sample, table, extra in _samples(view) if view.classes else ():
        figures: dict[str, tuple[str, list[Panel]]] = {}
        for curve, (title, x, y) in RANKING.items():
            if view.kind == "binary":
                parts = {title: _lines(table, curve, models, "model")}
                key, caption = "discrimination", "ROC and precision–recall curves"
            else:
                parts = {
                    models[model]: _lines(rows, curve, classes, "class")
                    for model, rows in table.groupby("model", sort=False)
                }
                key, caption = curve.replace("_", "-"), f"{title} curves"
            figures.setdefault(key, (caption, []))[1].extend(
                Panel(name, x, y, lines, UNIT, UNIT, diagonal=curve == "roc")
                for name, lines in parts.items()
                if lines
            )
        drawn = [models[model] for model in table["model"].unique()]
        legend = drawn if view.kind == "binary" else view.classes
        for key, (caption, panels) in figures.items():
            if panels:
                caption = f"{caption} {_where(view, sample)}."
                chart = Curves(panels, legend)
                note = _note(view, sample, _first_pass(view, sample))
                yield Figure(f"{key}-{sample}", caption, chart, note, extra)


def calibration(view: View) -> Iterator[Block]:
    several = len(view.classes) > 2
    figures = tuple(f"calibration-{sample}" for sample in view.samples)
    ideal = "A well calibrated model has an intercept of 0 and a slope of 1."
    first = view.samples[0]
    if not view.measured(CALIBRATION, by_class=several):
        drawn = len(view.table("curves", curve="calibration"))
        text = "Calibration was assessed by its curves alone." if drawn else NO_CALIBRATION
        yield Paragraph(text, see=figures)
    elif several:
        slopes = view.table(
            "metrics",
            predictor_set=view.primary,
            model=view.focus,
            sample=first,
            subset="all",
            metric="calibration_slope",
        )["estimate"]
        found = (
            f"{capital(view.within(first))}, the classes' slopes for {view.the_model(view.focus)}"
            f" ran from {span(slopes.min(), slopes.max())}"
        )
        text = joined(ideal, found * bool(slopes.notna().any()))
        yield Paragraph(text, see=("calibration-by-class", *figures))
        yield from class_tables(view, "calibration-by-class", "Calibration by class", CALIBRATION)
    else:
        found = (
            f"{capital(view.within(first))}, {view.the_model(view.focus)} had an intercept of"
            f" {view.quote('calibration_intercept', view.focus, first)} and a slope of"
            f" {view.quote('calibration_slope', view.focus, first)}"
        )
        measured = len(view.table("metrics", model=view.focus, metric="calibration_slope"))
        text = joined(ideal, found * bool(measured))
        yield Paragraph(text, see=("calibration-measures", *figures))
        yield from model_table(
            view, "calibration-measures", "Calibration.", view.measured(CALIBRATION)
        )
    names = {name: name for name in view.classes} if several else {"": "Observed"}
    axes = (
        ("Predicted probability", "Observed share") if view.classes else ("Predicted", "Observed")
    )
    for sample, table, extra in _samples(view):
        panels = []
        # Models are compared by eye, so their panels share their axes.
        values = table[table["curve"].str.startswith("calibration")][["x", "y"]].to_numpy(float)
        for model, rows in table.groupby("model", sort=False):
            lines = _lines(rows, "calibration_smooth", names, "class", band=not several)
            lines += _lines(rows, "calibration", names, "class", style="points")
            if lines:
                limits = _limits(view, values)
                panels.append(Panel(view.model(model), *axes, lines, limits, limits, True))
        if panels:
            text = "Points group like predictions, lines are smoothed, and the diagonal is ideal"
            yield Figure(
                f"calibration-{sample}",
                f"Calibration {_where(view, sample)}.",
                Curves(panels, list(names.values())),
                _note(view, sample, text),
                extra,
            )


def _limits(view: View, values: np.ndarray) -> tuple[float, float]:
    if not view.classes:
        return float(np.nanmin(values)), float(np.nanmax(values))
    # A rare event's risks would otherwise huddle in one corner.
    return 0.0, min(1.0, float(np.ceil(10 * np.nanmax(values) + 0.5)) / 10)


def decisions(view: View) -> Iterator[Block]:
    models = {model: view.model(model) for model in view.models}
    for sample, table, extra in _samples(view):
        panels = []
        for name, rows in table[table["curve"].isin(["decision", "treat_all"])].groupby(
            "class", sort=False
        ):
            lines = _lines(rows, "decision", models, "model", band=len(models) == 1)
            everyone = rows[
                (rows["curve"] == "treat_all") & (rows["model"] == rows["model"].iloc[0])
            ]
            ends = [float(rows["x"].min()), float(rows["x"].max())]
            lines += [
                _series("Treat all", everyone, "guide", False),
                Series("Treat none", ends, [0, 0], style="guide"),
            ]
            top = max(float(rows["y"].max()), 1e-3)
            panels.append(
                Panel(name, "Risk threshold", "Net benefit", lines, None, (-0.15 * top, 1.05 * top))
            )
        if panels:
            text = "A model helps at the thresholds where it lies above both grey lines"
            yield Figure(
                f"decision-{sample}",
                f"Decision curves {_where(view, sample)}.",
                Curves(panels, [models[model] for model in table["model"].unique()]),
                _note(view, sample, text),
                extra or view.kind != "binary",
            )
