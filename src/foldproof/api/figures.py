"""Figures of merit as plain tables, for a terminal or a pull request."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from foldproof.report.formats.phrases import one_line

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


def grid(rows: Sequence[Sequence[str]], markdown: bool = False) -> str:
    """The first row is the header."""
    cells = [[escaped(cell, markdown) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    padded = [[cell.ljust(width) for cell, width in zip(row, widths, strict=True)] for row in cells]
    if not markdown:
        return "\n".join("  ".join(row).rstrip() for row in padded)
    padded.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def escaped(text: str, markdown: bool) -> str:
    text = one_line(text)
    return re.sub(r"([\\`*_\[\]<>|&~$#!@])", r"\\\1", text) if markdown else text


def figures_text(tables: Mapping[str, pd.DataFrame]) -> str:
    """Each model's main figures and DeLong's tests, for each predictor set and sample."""
    keys = ["predictor_set", "sample"]
    parts = tables["metrics"].query("subset == 'all' and `class` == ''").groupby(keys, sort=False)
    tests = tables.get("comparisons", pd.DataFrame(columns=[*keys, "test"]))
    texts = []
    for (chosen, sample), part in parts:
        title = one_line(f"set {chosen}, sample {sample}:") + "\n" if len(parts) > 1 else ""
        own = tests[(tests["predictor_set"] == chosen) & (tests["sample"] == sample)]
        texts.append(title + _sample_text(part, own))
    return "\n\n".join(texts)


def _sample_text(overall: pd.DataFrame, tests: pd.DataFrame) -> str:
    cells = {(r.metric, r.model): interval(r.estimate, r.low, r.high) for r in overall.itertuples()}
    models = list(overall["model"].unique())
    rows = [[f"{overall['n'].max():,} rows, 95% intervals", *models]] + [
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
