"""Figures of merit as plain tables, for a terminal or a pull request."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from foldproof.record.record import Record
from foldproof.report.formats.grid import grid
from foldproof.report.formats.phrases import one_line
from foldproof.report.view import View
from foldproof.report.wording import count

# What a short table shows, of those that it has. Metrics at a stated threshold are shown too.
MAIN = (
    *("auc", "macro_auc", "accuracy", "balanced_accuracy", "macro_f1", "ordinal_mae", "brier"),
    *("rmse", "mae", "r2", "oe_ratio", "calibration_intercept", "calibration_slope", "ici"),
)


def main_metrics(names: Sequence[str]) -> list[str]:
    shown = [name for name in MAIN if name in names] + [name for name in names if "@" in name]
    return [name for name in shown if name != "macro_auc" or "auc" not in shown]


def number(value: float, sign: str = "") -> str:
    """Three decimals, or three digits for a value too small to show in them."""
    if np.isnan(value):
        return "-"
    return f"{value:{sign}.2g}" if 1e-9 < abs(value) < 0.001 else f"{round(value, 3) + 0:{sign}.3f}"


def interval(estimate: float, low: float, high: float) -> str:
    return number(estimate) + ("" if np.isnan(low) else f" ({number(low)} to {number(high)})")


def figures_text(record: Record) -> str:
    """Each model's main figures and DeLong's tests, for each predictor set and sample."""
    view, keys = View(record), ["predictor_set", "sample"]
    parts = view.table("metrics", subset="all", class_="").groupby(keys, sort=False)
    tests = view.table("comparisons")
    texts = []
    for (chosen, sample), part in parts:
        title = one_line(f"set {chosen}, sample {sample}:") + "\n" if len(parts) > 1 else ""
        own = tests[(tests["predictor_set"] == chosen) & (tests["sample"] == sample)]
        texts.append(title + _sample_text(part, own))
    return "\n\n".join(texts)


def _sample_text(overall: pd.DataFrame, tests: pd.DataFrame) -> str:
    cells = {(r.metric, r.model): interval(r.estimate, r.low, r.high) for r in overall.itertuples()}
    models = list(overall["model"].unique())
    rows = [[f"{count(overall['n'].astype(float).max())} rows, 95% intervals", *models]] + [
        [name, *(cells.get((name, model), "-") for model in models)]
        for name in main_metrics(list(overall["metric"].unique()))
    ]
    lines = [
        one_line(
            f"AUC of {r.model} less {r.reference}: {interval(r.estimate, r.low, r.high)},"
            f" DeLong's p = {number(r.p) if not r.p < 0.001 else format(r.p, '.2g')}"
        )
        for r in tests[tests["test"] == "delong"].itertuples()
    ]
    return "\n".join([grid(rows), *lines])
