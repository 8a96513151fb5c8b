"""What was tried before a model was settled: settings and imputers."""

import json
from collections.abc import Iterator

import pandas as pd

from foldproof.report.document import Block, Cell, Figure, Heading, Paragraph, Row, Table
from foldproof.report.figures.charts import Curves, Matrices, Panel, Series
from foldproof.report.sections.curves import matrix, matrix_note
from foldproof.report.sections.modelling import IMPUTERS
from foldproof.report.view import View, metric_label
from foldproof.report.wording import absent, capital, joined, lower, number, settings_text, spread

MOST_METRICS, MOST_CANDIDATES, FEWEST_SWEPT, MOST_SWEPT = 4, 40, 5, 12


def choices(view: View) -> Iterator[Block]:
    blocks = [*_tuning(view), *_imputers(view)]
    if blocks:
        yield Heading("choices", "Tuning" + " and imputation" * bool(len(view.table("imputers"))))
        yield Paragraph(
            "These scores served to compare candidates. They are not estimates of performance.",
            see=("tuning", "imputers"),
        )
    yield from blocks
    yield from _settings(view)


def _tuning(view: View) -> Iterator[Block]:
    table = view.table("tuning", predictor_set=view.primary)
    if table.empty:
        return
    ranked = view.spec.tuning.rank_by if view.spec else []
    found = list(table["metric"].unique())
    metrics = [m for m in dict.fromkeys([*ranked, *view.headline, *found]) if m in found]
    metrics = metrics[:MOST_METRICS]
    chosen: list[Row] = []
    tried: list[Row] = []
    sweeps: dict[str, list[Block]] = {}
    for (sample, model), rows in table.groupby(["sample", "model"], sort=False):
        searches = rows["fold"].nunique(dropna=False)
        by_settings = rows.groupby(["settings", "metric"], sort=False)[["mean", "sd"]].mean()
        wins = rows[rows["chosen"].astype(bool)].groupby("settings")["fold"].nunique(dropna=False)
        # A search that belongs to no sample is the final model's.
        scope = lower(view.sample(sample)) or "final model"
        title = view.model(model) + f", {scope}" * (table["sample"].nunique() > 1)
        candidates = list(rows["settings"].unique())
        lines: dict[str, list[Cell]] = {}
        for settings in candidates:
            scores = by_settings.loc[settings].reindex(metrics)
            won = wins.get(settings, 0)
            remark = f"chosen in {won} of {searches} searches" if searches > 1 else "chosen"
            cells = [Cell(spread(*pair)) for pair in scores.to_numpy()]
            lines[settings] = [Cell(settings_text(settings), remark * bool(won)), *cells]
        if len(wins):
            best = lines[wins.idxmax()]
            chosen.append([title, best[0] if searches > 1 else best[0].text, *best[1:]])
        shown = sorted(candidates, key=lambda settings: settings not in wins)[:MOST_CANDIDATES]
        part = f" ({len(shown)} of {len(candidates)} candidates)" * (len(shown) < len(candidates))
        tried += [title + part, *(lines[settings] for settings in candidates if settings in shown)]
        sweeps.setdefault(model, list(_sweep(view, sample, model, by_settings, metrics)))
    labels = [metric_label(metric) for metric in metrics]
    note = "Mean ± SD over a search's folds; where there were several searches, their average."
    caption = "The chosen settings, and their scores in tuning."
    yield Table("tuning", caption, ["Model", "Settings", *labels], chosen, note, words=2)
    caption = "The candidates that were tried."
    yield Table("candidates", caption, ["Settings", *labels], tried, note, supplementary=True)
    for blocks in sweeps.values():
        yield from blocks


def _sweep(
    view: View, sample: str, model: str, scores: pd.DataFrame, metrics: list[str]
) -> Iterator[Block]:
    """A search along one setting is also drawn."""
    candidates = {text: json.loads(text) for text in scores.index.unique("settings")}
    first = next(iter(candidates.values()))
    varied = [key for key in first if any(c.get(key) != first[key] for c in candidates.values())]
    if len(varied) != 1 or not FEWEST_SWEPT <= len(candidates) <= MOST_SWEPT:
        return
    (setting,) = varied
    values = {text: str(settings[setting]) for text, settings in candidates.items()}
    panels = []
    for metric in metrics[:2]:
        mean, sd = scores.xs(metric, level="metric").reindex(list(values)).to_numpy(float).T
        x = list(map(float, range(len(values))))
        line = Series("", x, mean.tolist(), (mean - sd).tolist(), (mean + sd).tolist(), "marked")
        label = metric_label(metric)
        panels.append(Panel(label, setting, "Mean ± SD", [line], x_ticks=list(values.values())))
    subject = f"{view.the_model(model)} for each value of {setting}"
    means = panels[0].series[0].y
    yield Paragraph(
        f"Over {len(values)} values of {setting}, the mean {lower(panels[0].title)} of"
        f" {view.the_model(model)} ran from {number(min(means))} to {number(max(means))}.",
        see=(f"sweep-{model}", f"sweep-confusion-{model}"),
    )
    yield Figure(f"sweep-{model}", f"Scores of {subject}.", Curves(panels, [""]))
    cells = view.table("tuning_confusion", predictor_set=view.primary, sample=sample, model=model)
    matrices = {
        f"{setting} = {values[text]}": matrix(view, rows)
        for text, rows in cells.groupby("settings", sort=False)
    }
    if matrices:
        caption, chart = f"Confusion matrices of {subject}.", Matrices(view.classes, matrices)
        yield Figure(f"sweep-confusion-{model}", caption, chart, matrix_note(view), True)


def _imputers(view: View) -> Iterator[Block]:
    later = ("balanced_accuracy", "macro_auc", "macro_ap")
    rows: list[Row] = [
        [
            Cell(capital(IMPUTERS[row["method"]]), "used" * bool(row["used"])),
            *(number(row[name]) for name in ("nrmse", "nmae", "categorical_accuracy")),
            spread(row["macro_f1"], row["macro_f1_sd"]),
            *(number(row[name]) for name in later),
        ]
        for row in view.table("imputers").to_dict("records")
    ]
    if rows:
        header = ["Imputer", "NRMSE", "NMAE", "Categorical accuracy", "Macro-F1 ± SD"]
        note = joined(
            "The first three measure how well masked training values were recovered; NRMSE and NMAE"
            " are normalised errors, and lower is better",
            "The others score a classifier in folds of the training rows",
        )
        header += map(metric_label, later)
        yield Table("imputers", "Imputers compared on training rows.", header, rows, note)


def _settings(view: View) -> Iterator[Block]:
    rows: list[Row] = []
    for row in view.table("settings").itertuples():
        given = {k: v for k, v in json.loads(row.settings).items() if v not in (None, "deprecated")}
        cut = "" if absent(row.threshold) else f"Threshold: {number(row.threshold)}"
        name = Cell(view.model(row.model), row.predictor_set * (len(view.sets) > 1))
        rows.append([name, row.estimator, Cell(settings_text(given), cut)])
    if rows:
        caption = "Settings of the models fitted on all development rows, defaults included."
        header = ["Model", "Estimator", "Settings"]
        note = "Settings left at None are not listed."
        yield Table("settings", caption, header, rows, note, 3, (20, 25, 55), supplementary=True)
