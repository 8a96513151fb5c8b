"""What the models lean on: importances, SHAP values and the stability of LIME."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from foldproof.report.document import Block, Cell, Figure, Paragraph, Row, Table
from foldproof.report.figures.charts import Bars, Swarms
from foldproof.report.view import View
from foldproof.report.wording import count, joined, number, percent
from foldproof.text import listed

LEADING, MOST_PANELS, MOST_SWARMED = 5, 8, 2000


def explanations(view: View) -> Iterator[Block]:
    blocks = [*_shap(view), *_impurity(view), *_lime(view)]
    if blocks:
        yield Paragraph(
            joined(_leaders(view), "Importance describes the model; it does not show a cause"),
            see=("shap-leading", "shap", "importance"),
        )
    yield from blocks


def _leaders(view: View) -> str:
    table = view.table("importance", method="shap")
    if table.empty:
        return ""
    shares = table.groupby("predictor")["share"].mean().nlargest(3)
    names = listed(f"{view.column(name)} ({percent(share)})" for name, share in shares.items())
    averaged = ", averaged over classes," * (table["class"].nunique() > 1)
    model = view.the_model(table["model"].iloc[0])
    return f"In {model}, the largest shares of mean absolute SHAP value{averaged} went to {names}"


def _by_class(table: pd.DataFrame, order: str) -> dict[str, pd.DataFrame]:
    return {
        name: rows.dropna(subset=order).sort_values(order, ascending=False, kind="stable")
        for name, rows in table.groupby("class", sort=False)
    }


def _ranks(view: View, table: pd.DataFrame, share: str, most: int) -> list[Row]:
    """A row for each rank, and a column for each class."""
    columns = [
        [Cell(view.column(r.predictor), percent(getattr(r, share))) for r in rows.itertuples()]
        for rows in _by_class(table, share).values()
    ]
    ranks = zip(*columns, strict=False)
    return [[str(rank), *cells] for rank, cells in enumerate(ranks, 1) if rank <= most]


def _shap(view: View) -> Iterator[Block]:
    table = view.table("importance", method="shap")
    if table.empty:
        return
    table = table[table["class"].isin(table["class"].unique()[:MOST_PANELS])]
    model, classes = view.the_model(table["model"].iloc[0]), _by_class(table, "value")
    header = ["Rank", *(name or "Predictor" for name in classes)]
    rows: list[Row] = _ranks(view, table, "share", LEADING)
    note = "A share is a predictor's part of the sum of mean absolute SHAP values."
    if context := _ranks(view, table, "context_share", LEADING):
        left_out = table[table["context_share"].isna()]["predictor"].unique()
        without = f"Among the predictors other than {listed(map(view.column, left_out))}"
        rows = ["Among all predictors", *rows, without, *context]
    if len(classes) > 1 or context:
        caption = f"Leading predictors of {model}, by share of SHAP importance."
        yield Table("shap-leading", caption, header, rows, note, words=len(header))
    most = 20 if len(classes) == 1 else 10
    bars = {
        name: [(view.column(r.predictor), float(r.value)) for r in rows[:most].itertuples()]
        for name, rows in classes.items()
    }
    cut = f"The leading {most} predictors are shown" * (table["predictor"].nunique() > most)
    caption = f"SHAP importance in {model}."
    yield Figure("shap", caption, Bars(bars, "Mean absolute SHAP value"), joined(cut))
    yield from _swarm(view, model, {k: list(r["predictor"][:most]) for k, r in classes.items()})
    shares = table.pivot_table(index="predictor", columns="class", values="share")[list(classes)]
    shares = shares.loc[shares.mean(axis=1).sort_values(ascending=False, kind="stable").index]
    rows = [[view.column(name), *map(percent, values)] for name, values in shares.iterrows()]
    header = ["Predictor", *(name or "Share" for name in classes)]
    caption = f"Every predictor's share of SHAP importance in {model}."
    yield Table("shap-shares", caption, header, rows, note, supplementary=True)


def _swarm(view: View, model: str, leading: dict[str, list[str]]) -> Iterator[Block]:
    points = view.record.tables.get("shap_values")
    if points is None or points["row"].nunique() < max(view.minimum, 1):
        return
    points = points[points["row"].isin(points["row"].unique()[:MOST_SWARMED])]
    groups = dict(list(points.groupby([points["class"].fillna(""), "predictor"])))
    panels = {
        name: [
            (
                view.column(predictor),
                groups[name, predictor]["value"].tolist(),
                np.round(groups[name, predictor]["rank"], 2).tolist(),
            )
            for predictor in predictors
        ]
        for name, predictors in leading.items()
    }
    note = (
        "Each point is one explained row, from blue for a low value of the predictor, through grey,"
        " to orange for a high one. Points to the right raise the prediction."
    )
    caption = f"SHAP values in {model}."
    yield Figure("shap-beeswarm", caption, Swarms(panels), note, supplementary=len(panels) > 1)


def _impurity(view: View) -> Iterator[Block]:
    table = view.table("importance", method="impurity")
    if table.empty:
        return
    shares = table.pivot_table(index="predictor", columns="model", values="share", sort=False)
    lead = view.focus if view.focus in shares else shares.columns[0]
    shares = shares.sort_values(lead, ascending=False, kind="stable")
    bars = [(view.column(name), 100 * float(share)) for name, share in shares[lead][:20].items()]
    caption = f"Importance in {view.the_model(lead)}, from the loss that its splits removed."
    chart = Bars({"": bars}, "Share of the total (%)")
    yield Figure("importance", caption, chart, supplementary=lead != view.focus)
    rows: list[Row] = [[view.column(n), *map(percent, values)] for n, values in shares.iterrows()]
    header = ["Predictor", *map(view.model, shares.columns)]
    caption = "Each predictor's share of the loss removed by the trees' splits."
    yield Table("importances", caption, header, rows, supplementary=True)


def _lime(view: View) -> Iterator[Block]:
    leading = _by_class(view.table("lime_predictors"), "inclusion")
    rows: list[Row] = []
    stability = {row["class"]: row for row in view.table("lime_stability").to_dict("records")}
    for row in (stability[name] for name in [*view.classes, ""] if name in stability):
        # The cases are a quota from each class, so a small number is the class's own size.
        cases = view.text(f"{count(row['cases'])} rows").removesuffix(" rows")
        figures = [number(row[name]) for name in ("jaccard", "sign_concordance", "fidelity")]
        rows.append([row["class"] or "All", cases, *figures])
    if rows:
        header = ["Class", "Cases", "Jaccard stability", "Sign concordance", "Fidelity (R²)"]
        note = "Means over cases. Individual profiles are not part of this report."
        yield Table("lime", "Stability of LIME explanations between seeds.", header, rows, note)
    rows = []
    for name, part in leading.items():
        rows.append(name or "All")
        rows += [
            [view.column(r.predictor), percent(r.inclusion), percent(r.sign_concordance)]
            for r in part[: 2 * LEADING].itertuples()
        ]
    if rows:
        header = ["Predictor", "Inclusion", "Sign concordance"]
        caption = "The predictors that LIME listed most often."
        yield Table("lime-predictors", caption, header, rows, supplementary=True)
