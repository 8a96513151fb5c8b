"""One job's figures: pooled over folds, averaged over repeats, then pooled over imputations."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from foldproof.runner.assessment import notes
from foldproof.runner.assessment.jobs import Job
from foldproof.runner.assessment.plotting import CurveSet
from foldproof.stats.bootstrap import resample, summarise, widened
from foldproof.stats.differences import delong, placements, wald
from foldproof.stats.labels import confusion
from foldproof.stats.metrics import METRICS, Compute, Metric, available, describe, threshold_names
from foldproof.stats.scored import Draws, Scored

# Compared fold by fold, where the outcome and the models give them.
FOLD_METRICS = (
    *("accuracy", "balanced_accuracy", "macro_f1", "auc", "macro_auc", "brier", "log_loss"),
    *("rmse", "mae", "r2"),
)


class Figure(NamedTuple):
    level: str
    metric: str
    estimate: float
    low: float
    high: float
    error: float
    note: str


@dataclass
class Measures:
    """A job's results. They hold no participant's values."""

    rows: int
    note: str
    # Every row is its own unit and was predicted once, as DeLong's variance assumes.
    single: bool
    figures: list[Figure] = field(default_factory=list)
    confusion: np.ndarray | None = None
    # Class, curve, and the columns x, y, low and high.
    curves: list[tuple[str, str, np.ndarray]] = field(default_factory=list)
    # For comparisons: each overall metric's resamples by imputation, and its value in each fold.
    resamples: dict[str, np.ndarray] = field(default_factory=dict)
    folds: dict[str, dict[tuple[int, ...], float]] = field(default_factory=dict)


def measure(job: Job) -> Measures:
    predictions, target = job.predictions, job.target
    passes = predictions.positions("imputation", "repeat")
    first = predictions.scored(target, next(iter(passes.values())))
    rows = len(np.unique(predictions.row))
    imputations = len({imputation for imputation, _ in passes})
    single = job.independent and rows == len(predictions.row)
    measures = Measures(rows, notes.on_method(job, imputations, rows), single)

    metrics = _metrics(job, first)
    statistics: dict[Hashable, Compute] = {
        (level, name): partial(_of_class, metric, level)
        for (level, name), metric in metrics.items()
    }
    curves = CurveSet(first, target.classes) if job.scope == "whole" else None
    values = _resampled(job, passes, statistics | (curves.statistics if curves else {}))
    explain = notes.Explainer(first, target.classes, job.plan.resamples)
    for (level, name), metric in metrics.items():
        interval = summarise(values[level, name], metric.scale)
        estimate, lost = float(interval.estimate), int(interval.lost)
        low, high, error = float(interval.low), float(interval.high), float(interval.error)
        if single and target.kind == "binary" and name in ("auc", "macro_auc"):
            (low, high, error), lost = _delong_spread(first), 0
        if job.plan.units < 2:
            low = high = error = np.nan
        note = explain.figure(name, level, estimate, low, high, lost)
        label = "" if level is None else target.classes[level]
        measures.figures.append(Figure(label, name, estimate, low, high, error, note))

    if target.classes and first.predicted is not None:
        measures.confusion = Draws(first).get(confusion).counts[..., 0].astype(int)
    if curves:
        measures.curves = curves.points(values)
        overall = {name: metric for (level, name), metric in metrics.items() if level is None}
        measures.resamples = {
            name: values[None, name]
            for name, metric in overall.items()
            if metric.higher_is_better is not None and job.plan.units > 1
        }
        measures.folds = _by_fold(job, {n: overall[n] for n in FOLD_METRICS if n in overall})
    return measures


def _metrics(job: Job, scored: Scored) -> dict[tuple[int | None, str], Metric]:
    names = [*METRICS, *threshold_names(job.thresholds)]
    usable = {name: describe(name) for name in names if available(describe(name), scored)}
    chosen: dict[tuple[int | None, str], Metric] = {
        (None, name): metric for name, metric in usable.items() if scored.kind in metric.kinds
    }
    if scored.classes > 2 and job.scope != "centre":
        for level in range(scored.classes):
            chosen |= {(level, name): metric for name, metric in usable.items() if metric.per_class}
    return chosen


def _of_class(metric: Metric, level: int | None, draws: Draws) -> np.ndarray:
    return metric.compute(draws.against_rest(level))


def _resampled(
    job: Job, passes: dict[tuple[int, ...], np.ndarray], statistics: dict[Hashable, Compute]
) -> dict[Hashable, np.ndarray]:
    """Every repeat sees the same resamples, so a row's predictions are drawn together."""
    means = []
    for imputation in dict.fromkeys(key[0] for key in passes):
        repeats = [rows for key, rows in passes.items() if key[0] == imputation]
        total: dict[Hashable, np.ndarray] = {}
        for rows in repeats:
            scored = job.predictions.scored(job.target, rows)
            for key, values in resample(scored, job.units[rows], job.plan, statistics).items():
                total[key] = total.get(key, 0) + values
        means.append({key: values / len(repeats) for key, values in total.items()})
    stacked = {key: np.stack([mean[key] for mean in means]) for key in statistics}
    if job.independent:
        return stacked
    return {key: widened(values, job.plan.units) for key, values in stacked.items()}


def _delong_spread(scored: Scored) -> list[float]:
    auc, error = delong(scored.outcome, placements(scored.outcome, scored.risk))
    test = wald(auc, error)
    return [*np.clip([test.low, test.high], 0, 1), error]


def _by_fold(job: Job, metrics: dict[str, Metric]) -> dict[str, dict[tuple[int, ...], float]]:
    """Each repeat and fold's figures, averaged over imputations."""
    predictions = job.predictions
    if not np.ptp(predictions.fold):
        return {}
    found: dict[str, dict[tuple[int, ...], list[float]]] = {name: {} for name in metrics}
    for key, rows in predictions.positions("repeat", "fold", "imputation").items():
        draws = Draws(predictions.scored(job.target, rows))
        for name, metric in metrics.items():
            found[name].setdefault(key[:2], []).append(metric.compute(draws)[0])
    return {
        name: {fold: float(np.mean(values)) for fold, values in folds.items()}
        for name, folds in found.items()
    }
