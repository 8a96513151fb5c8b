"""A record as a report may show it: its suppressed tables, and the figures in them."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from foldproof.record.record import Record
from foldproof.record.tables import INTERVAL, KEY, SHARED
from foldproof.report import wording
from foldproof.report.document import Cell
from foldproof.report.masking import Mask
from foldproof.report.names import Names
from foldproof.report.suppression import (
    COUNT_METRICS,
    SUPPORT_KEY,
    supports,
    suppress_tables,
)

HEADLINES = {
    "binary": ("auc", "calibration_slope", "oe_ratio", "brier"),
    "multiclass": ("accuracy", "balanced_accuracy", "macro_f1", "macro_auc"),
    "ordinal": ("accuracy", "macro_f1", "macro_auc", "ordinal_mae"),
    "continuous": ("rmse", "mae", "r2", "calibration_slope"),
}
_TEXT_COLUMNS = {*KEY, "subset", "class", "level", "group", "observed", "predicted", "centre"}


def stamp(quick: bool, simulated: bool) -> str:
    marks = ["SIMULATED DATA"] * simulated + ["QUICK RUN"] * quick
    return f"{', '.join(marks)}: not study results" if marks else ""


def metric_label(name: str) -> str:
    from foldproof.stats.metrics import describe

    return wording.capital(describe(name).label)


class View(Names):
    def __init__(self, record: Record) -> None:
        super().__init__(record)
        self.minimum = self.spec.report.min_count if self.spec else 0
        self.classes = list(record.target.classes) if record.target else []
        self.stamp = stamp(record.provenance.quick, record.provenance.simulated)

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        tables = {}
        for name, table in self.record.tables.items():
            if name in SHARED and len(table):
                text = _TEXT_COLUMNS.intersection(table.columns)
                tables[name] = table.assign(
                    **{c: table[c].astype("str").fillna("") for c in text}
                ).reset_index(drop=True)
        if self.classes and "metrics" in tables:
            tables["supports"] = self._supports(tables)
        return suppress_tables(tables, self.minimum)

    def _supports(self, tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
        parts = [supports(tables["confusion"])] if "confusion" in tables else []
        # Models that give risks alone have no confusion matrix to count.
        for sample in tables["metrics"]["sample"].unique():
            if not any((part["sample"] == sample).any() for part in parts):
                scored = self.record.tables["predictions"]
                outcomes = scored[["row", "outcome"]][scored["sample"] == sample].drop_duplicates()
                n = np.bincount(outcomes["outcome"].astype(int), minlength=len(self.classes))
                sizes = {"sample": sample, "subset": "all", "class": self.classes, "n": n}
                parts.append(pd.DataFrame(sizes))
        return pd.concat(parts, ignore_index=True)

    def table(self, name: str, **where: Any) -> pd.DataFrame:
        """A shared table's rows that have these values; `class_` stands for `class`."""
        table = self._tables.get(name)
        if table is None:
            return pd.DataFrame(columns=[*SHARED.get(name, (*SUPPORT_KEY, "n"))])
        keep = np.ones(len(table), dtype=bool)
        for column, value in where.items():
            keep &= (table[column.rstrip("_")] == value).to_numpy()
        return table[keep]

    def _in_order(self, column: str, declared: Any) -> list[str]:
        seen = list(self.table("metrics")[column].unique())
        return [name for name in declared or seen if name in seen]

    @cached_property
    def sets(self) -> list[str]:
        return self._in_order("predictor_set", self.spec and self.spec.predictors)

    @cached_property
    def models(self) -> list[str]:
        return self._in_order("model", self.spec and self.spec.models)

    @cached_property
    def samples(self) -> list[str]:
        return self._in_order("sample", self.spec and self.spec.splits)

    @cached_property
    def subsets(self) -> list[str]:
        return self._in_order("subset", None)

    @property
    def primary(self) -> str:
        return self.sets[0] if self.sets else ""

    @property
    def focus(self) -> str:
        """The model that the protocol singles out, never the one that happened to score best."""
        explained = self.spec and self.spec.explain and self.spec.explain.model
        named = explained or (self.spec and self.spec.metrics.reference)
        return named or self.models[0]

    @cached_property
    def _figures(self) -> dict[tuple[str, ...], tuple[float, ...]]:
        metrics = self.table("metrics")
        keys = metrics[[*KEY, "subset", "class", "metric"]].to_numpy().tolist()
        known = self.record.tables["metrics"]["estimate"].notna().to_numpy()
        figures = metrics[list(INTERVAL)].assign(withheld=known & metrics["estimate"].isna())
        values = figures.to_numpy(float).tolist()
        return dict(zip(map(tuple, keys), map(tuple, values), strict=True))

    def figure(
        self,
        metric: str,
        model: str,
        sample: str,
        *,
        subset: str = "all",
        class_: str = "",
        predictor_set: str | None = None,
    ) -> tuple[float, ...]:
        """Estimate, low, high, and 1 if they are withheld; NaN where there is none."""
        key = (predictor_set or self.primary, model, sample, subset, class_, metric)
        return self._figures.get(key, (np.nan,) * 4)

    def cell(self, metric: str, model: str, sample: str, **where: str) -> Cell:
        estimate, low, high, withheld = self.figure(metric, model, sample, **where)
        cell = wording.interval(estimate, low, high, 0 if metric in COUNT_METRICS else 3)
        return replace(cell, text=wording.WITHHELD) if withheld == 1 else cell

    def quote(self, metric: str, model: str, sample: str, **where: str) -> str:
        cell = self.cell(metric, model, sample, **where)
        return f"{cell.text} (95% CI {cell.detail})" if cell.detail else cell.text

    def size(self, sample: str, subset: str = "all", class_: str = "") -> float:
        """Rows scored."""
        rows = self.table(
            "supports" if class_ else "metrics", sample=sample, subset=subset, class_=class_
        )
        return float(rows["n"].astype(float).max())

    @cached_property
    def groups(self) -> dict[str, int]:
        """The groups scored in each sample where some group has several rows."""
        codes, scored = self.record.rows.groups, self.record.tables.get("predictions")
        if codes is None or scored is None:
            return {}
        found = {}
        for sample, rows in scored["row"].groupby(scored["sample"], observed=True):
            own = codes[rows[rows >= 0].unique()]
            # A row with no group stands alone.
            if (distinct := len(np.unique(own[own >= 0])) + (own < 0).sum()) < len(own):
                found[str(sample)] = int(distinct)
        return found

    @cached_property
    def out_of_bag(self) -> list[str]:
        """The models whose bootstrap figures come from the rows that each resample left out."""
        return list(self.table("optimism", out_of_bag=True)["model"].unique())

    def repeats(self, sample: str) -> int:
        return self.table("fold_metrics", sample=sample)["repeat"].nunique()

    @property
    def imputations(self) -> int:
        return self.spec.imputation.imputations if self.spec and self.spec.imputation else 1

    @cached_property
    def _measured(self) -> set[tuple[str, bool]]:
        return {(key[-1], key[-2] != "") for key in self._figures}

    def measured(self, names: Any, by_class: bool = False) -> list[str]:
        return [name for name in dict.fromkeys(names) if (name, by_class) in self._measured]

    @cached_property
    def headline(self) -> list[str]:
        declared = self.measured(self.spec.metrics.headline) if self.spec else []
        usual = self.measured(HEADLINES[self.kind])
        return declared or usual or self.measured(self.table("metrics")["metric"])[:4]

    @cached_property
    def _predictors(self) -> dict[str, list[str]]:
        steps, reached = self.record.steps, {}
        for chosen in self.sets:
            waiting = [s.id for s in steps.values() if s.predictor_set == chosen and s.role]
            seen: set[str] = set()
            while waiting:
                step = steps[waiting.pop()]
                # Settings may have been chosen on another set's predictors.
                if step.id not in seen and step.kind != "choose" and step.role != "validation":
                    seen.add(step.id)
                    waiting += step.inputs
            fits = (step for step in steps.values() if step.id in seen and step.kind == "fit")
            reached[chosen] = list(dict.fromkeys(name for fit in fits for name in fit.columns))
        return reached

    def predictors(self, predictor_set: str) -> list[str]:
        """The columns that were seen to reach the set's models."""
        return self._predictors.get(predictor_set, [])

    @cached_property
    def mask(self) -> Mask:
        withheld: set[int] = set()
        for name, column in (("flow", "remaining"), ("metrics", "n"), ("splits", "n")):
            if name in self.record.tables and self.minimum > 1:
                shown = set(self.table(name)[column].dropna())
                withheld |= set(self.record.tables[name][column].dropna()) - shown
        return Mask(self.minimum, withheld, self.minimum > 1 and self.withholds_a_class)

    def text(self, text: str) -> str:
        """A sentence written elsewhere, with its small counts withheld."""
        return self.mask.text(text)

    @cached_property
    def withholds_a_class(self) -> bool:
        return any(self.table(name)["n"].isna().any() for name in ("supports", "splits"))

    @property
    def withheld_note(self) -> str:
        if self.minimum < 2:
            return ""
        return f"* Withheld: under {self.minimum}, or would reveal such a count."
