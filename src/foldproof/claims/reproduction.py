"""Sets claims of performance beside a run's figures and their 95% intervals."""

import json
import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from foldproof.claims.claim import Claim, Claims, Group, Quantity, Reproduction
from foldproof.claims.performance import ranked_pairs
from foldproof.data.labels import loose_key, name_key
from foldproof.record.record import Record
from foldproof.stats.metrics import METRICS

SECTIONS = ("performance", "rankings", "curves", "paired_tests", "importances")
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float = math.nan
    high: float = math.nan


class Run:
    """A record's tables, looked up by the names that claims use."""

    def __init__(self, record: Record) -> None:
        self.record = record
        metrics = record.tables.get("metrics")
        # A name that the file leaves out is the run's first; a model, only if there is just one.
        self.names = {
            key: [] if metrics is None else list(metrics[key].unique())
            for key in ("predictor_set", "sample", "model")
        }

    def rows(self, table: str, quantity: Quantity, **more: str) -> pd.DataFrame:
        found = self.record.tables.get(table, pd.DataFrame())
        wanted = {
            key: getattr(quantity, key) or next(iter(names), "")
            for key, names in self.names.items()
        }
        if (
            not quantity.model
            and len(self.names["model"]) > 1
            and quantity.metric not in ("n", "support")
        ):
            return found.iloc[:0]
        for column, value in (wanted | more).items():
            if column in found:
                found = found[found[column] == value]
        return found

    def label(self, model: str) -> str:
        models = self.record.protocol.spec.models if self.record.protocol else {}
        return (models[model].label if model in models else None) or model

    def estimate(self, quantity: Quantity, subset: str = "all") -> Estimate | None:
        if quantity.metric in ("n", "support", "cell", "non_adjacent_errors"):
            return self._count(quantity)
        keys = {"metric": quantity.metric, "subset": subset, "class": quantity.of_class}
        rows = self.rows("metrics", quantity, **keys)
        if rows.empty or pd.isna(rows["estimate"].iloc[0]):
            return None
        value, low, high = rows[["estimate", "low", "high"]].iloc[0]
        folds = self.rows("fold_metrics", quantity, metric=quantity.metric)
        if not (quantity.pooled or quantity.of_class or folds.empty) and subset == "all":
            shift = folds["evaluation"].mean() - value
            return Estimate(value + shift, low + shift, high + shift)
        return Estimate(value, low, high)

    def _count(self, quantity: Quantity) -> Estimate | None:
        cells = self.rows("confusion", quantity, subset="all")
        if quantity.of_class and not cells.empty:
            cells = cells[cells["observed"] == quantity.of_class]
        if cells.empty or not self.record.target:
            return None
        rows = cells["count"].sum()
        if quantity.metric in ("n", "support"):
            return Estimate(rows, rows, rows)
        place = {name: i for i, name in enumerate(self.record.target.classes)}
        far = (cells["observed"].map(place) - cells["predicted"].map(place)).abs() > 1
        count = cells["count"][
            cells["predicted"] == quantity.detail if quantity.detail else far
        ].sum()
        from scipy.stats import binomtest

        bounds = binomtest(round(count), max(round(rows), 1)).proportion_ci()
        return Estimate(count, math.ceil(bounds.low * rows), math.floor(bounds.high * rows))

    def of_models(self, quantity: Quantity, subset: str = "all") -> dict[str, Estimate]:
        plain = replace(quantity, detail="")
        found = {m: self.estimate(replace(plain, model=m), subset) for m in self.names["model"]}
        return {model: estimate for model, estimate in found.items() if estimate}

    def in_order(self, quantity: Quantity) -> dict[str, Estimate]:
        sign = -1 if METRICS[quantity.metric].higher_is_better else 1
        return dict(sorted(self.of_models(quantity).items(), key=lambda item: sign * item[1].value))


def reproduce(claims: Claims, run: Run, comparable: bool) -> None:
    for claim in claims.of("performance"):
        _figure(claim, run)
    for group in claims.sections["rankings"]:
        _ranking(group, run)
    for group in claims.sections["curves"]:
        _curve(group, run)
    for claim in claims.of("paired_tests"):
        _paired(claim, claims, run)
    for claim in claims.of("importances"):
        _importance(claim, run)
    for claim in claims.of(*SECTIONS):
        if not comparable:
            claim.reproduction = "not comparable"
        elif claim.reproduction == "not run":
            claim.notes.append("the run has no such figure")


def _set_beside(claim: Claim, estimate: Estimate | None) -> None:
    if estimate is None:
        return
    claim.observed = float(estimate.value)
    if estimate.low < estimate.high:
        claim.low, claim.high = estimate.low, estimate.high
    if claim.printed.meets(estimate.value, estimate.value) or claim.printed.meets(
        estimate.low, estimate.high
    ):
        claim.reproduction = "reproduced"
    elif not (estimate.low < estimate.high or claim.quantity.metric in ("n", "support")):
        claim.reproduction = "inconclusive"
        claim.notes.append("the run gives no interval for it")
    else:
        claim.reproduction = "not reproduced"


def _figure(claim: Claim, run: Run) -> None:
    quantity = claim.quantity
    if quantity.metric != "cell" and quantity.detail:
        pick = min if quantity.detail == "lowest" else max
        _set_beside(
            claim, pick(run.of_models(quantity).values(), key=lambda e: e.value, default=None)
        )
    else:
        _set_beside(claim, run.estimate(quantity))


def _ranking(group: Group, run: Run) -> None:
    (claim,) = group.claims
    observed = run.in_order(claim.quantity)
    pairs, order = ranked_pairs(group.block, list(observed)), list(observed)
    if not pairs or not {model for pair in pairs for model in pair} <= set(observed):
        return
    reversed_pairs = [pair for pair in pairs if order.index(pair[0]) > order.index(pair[1])]
    verdict: Reproduction = "inconclusive" if reversed_pairs else "reproduced"
    if any(_apart(run, claim.quantity, pair, observed) for pair in reversed_pairs):
        verdict = "not reproduced"
    claim.reproduction = verdict
    claim.notes.append("in the run, " + " > ".join(order))


def _apart(
    run: Run, quantity: Quantity, pair: tuple[str, str], observed: dict[str, Estimate]
) -> bool:
    """By the interval of the paired difference, or failing that by their own intervals."""
    for model, reference in (pair, pair[::-1]):
        keys = {"metric": quantity.metric, "reference": reference, "test": "bootstrap"}
        for row in run.rows("comparisons", replace(quantity, model=model), **keys).to_dict(
            "records"
        ):
            return bool(row["low"] > 0 or row["high"] < 0)
    first, second = observed[pair[0]], observed[pair[1]]
    return first.low > second.high or second.low > first.high


def _curve(group: Group, run: Run) -> None:
    shape, *points = group.claims
    trials = run.rows("tuning", shape.quantity, metric=shape.quantity.metric, fold="")
    spec = run.record.protocol.spec if run.record.protocol else None
    if trials.empty or spec is None:
        return
    folds = spec.tuning.folds
    if spec.tuning.rows == "evaluation":
        folds = getattr(spec.splits[trials["sample"].iloc[0]], "folds", 1)
    settings = [json.loads(text) for text in trials["settings"]]
    # Every other setting is held at the winner's value.
    winner = settings[int(trials["chosen"].to_numpy().argmax())]
    for point in points:
        for tried, mean, sd in zip(settings, trials["mean"], trials["sd"], strict=True):
            value = tried.get(group.block.setting)
            if loose_key(str(value)) == loose_key(point.quantity.detail) and tried == winner | {
                group.block.setting: value
            }:
                half = stdtrit(folds - 1, 0.975) * sd / math.sqrt(folds)
                _set_beside(point, Estimate(mean, mean - half, mean + half))
    if not any(math.isnan(point.observed) for point in points):
        # A curve is its shape: it may sit higher or lower as a whole.
        gaps = np.array([point.printed.value - point.observed for point in points])
        room = np.array([p.high - p.observed + p.printed.step for p in points])
        shape.reproduction = "inconclusive" if np.isnan(room).any() else "reproduced"
        if (gaps - room).max() > (gaps + room).min():
            shape.reproduction = "not reproduced"
        shape.notes.append("in the run, " + ", ".join(p.printed.shown(p.observed) for p in points))


def _paired(claim: Claim, claims: Claims, run: Run) -> None:
    """A p-value has no interval. It is reproduced if it leads to the same conclusion."""
    quantity = claim.quantity
    keys = {"metric": quantity.metric, "reference": quantity.detail, "test": "paired_t"}
    printed = {c.quantity.model: c.printed.value for c in claims.of_models(quantity)}
    for row in run.rows("comparisons", quantity, **keys).to_dict("records"):
        if math.isnan(row["p"]):
            return
        claim.observed, significant = row["p"], row["p"] < SIGNIFICANT
        claimed = claim.printed.value <= SIGNIFICANT and claim.printed.high < math.inf
        alike = significant == claimed or claim.printed.meets(row["p"], row["p"])
        gap = printed.get(quantity.model, math.nan) - printed.get(quantity.detail, math.nan)
        opposite = significant and gap * row["estimate"] < 0
        claim.reproduction = "reproduced" if alike and not opposite else "not reproduced"
        if opposite:
            claim.notes.append("the run's difference has the opposite sign")


def _importance(claim: Claim, run: Run) -> None:
    quantity = claim.quantity
    rows = run.rows("importance", quantity, method=quantity.metric, **{"class": quantity.of_class})
    if not rows.empty and quantity.column:
        for share in rows["share"][rows["predictor"].map(name_key) == name_key(quantity.column)]:
            _set_beside(claim, Estimate(share))
