"""From the record's predictions to its tables of performance."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from foldproof.record.record import Target
from foldproof.record.tables import KEY, SHARED
from foldproof.runner.assessment import contrasts
from foldproof.runner.assessment.jobs import (
    Job,
    Predictions,
    level_codes,
    resampling_units,
    subsets,
)
from foldproof.runner.assessment.measuring import Measures, measure
from foldproof.stats.bootstrap import Resampling

TABLES = (
    "metrics",
    "metric_notes",
    "confusion",
    "curves",
    "comparisons",
    "centres",
    "centres_pooled",
)
Key = tuple[str, str, str]


@dataclass(frozen=True)
class Done:
    key: Key
    subset: str
    job: Job
    measures: Measures


def assess(
    predictions: pd.DataFrame,
    target: Target,
    *,
    groups: np.ndarray | None = None,
    synthetic: np.ndarray | None = None,
    subgroups: Mapping[str, pd.Series] | None = None,
    thresholds: Sequence[float] = (),
    resamples: int = 1000,
    seed: int = 0,
    reference: str | None = None,
    centres: Mapping[str, Sequence[str]] | None = None,
    map: Callable[[Callable[[Job], Measures], list[Job]], Iterable[Measures]] = map,
) -> dict[str, pd.DataFrame]:
    """The tables that have rows. `groups`, `synthetic` and `subgroups` go by source row."""
    levels = {column: level_codes(values) for column, values in (subgroups or {}).items()}
    planned: list[tuple[Key, str, Job]] = []
    for (predictor_set, sample), models in _samples(predictions, target).items():
        for subset in subsets(models, synthetic, levels, (centres or {}).get(sample, ())):
            parts = {
                model: models[model] if rows is None else models[model].take(rows)
                for model, rows in subset.members.items()
            }
            units, count, independent = resampling_units(
                [part.row for part in parts.values()],
                groups,
                within_centre=subset.scope == "centre",
            )
            plan = Resampling(count, resamples, seed)
            for (model, part), codes in zip(parts.items(), units, strict=True):
                job = Job(target, part, codes, plan, tuple(thresholds), independent, subset.scope)
                planned.append(((predictor_set, model, sample), subset.name, job))
    results = map(measure, [job for *_, job in planned])
    done = [Done(*task, measures) for task, measures in zip(planned, results, strict=True)]

    rows: dict[str, list[tuple]] = {name: [] for name in TABLES}
    for item in done:
        for name, row in _rows(item, target.classes):
            rows[name].append((*item.key, *row))
    rows["comparisons"] = list(_comparisons(done, reference, set(centres or ())))
    rows["centres_pooled"] = list(_pooled(done))
    return {name: pd.DataFrame(rows[name], columns=SHARED[name]) for name in TABLES if rows[name]}


def _samples(table: pd.DataFrame, target: Target) -> dict[tuple[str, str], dict[str, Predictions]]:
    found: dict[tuple[str, str], dict[str, Predictions]] = defaultdict(dict)
    for (predictor_set, model, sample), frame in table.groupby(list(KEY), sort=False):
        found[predictor_set, sample][model] = Predictions.of(frame, target)
    return found


def _rows(item: Done, classes: Sequence[str]) -> Iterator[tuple[str, tuple[Any, ...]]]:
    measures, subset = item.measures, item.subset
    if item.job.scope == "centre":
        for f in measures.figures:
            yield "centres", (subset, f.metric, f.estimate, f.low, f.high, measures.rows)
        return
    if measures.note:
        yield "metric_notes", (subset, "", "", measures.note)
    for f in measures.figures:
        yield "metrics", (subset, f.level, f.metric, f.estimate, f.low, f.high, measures.rows)
        if f.note:
            yield "metric_notes", (subset, f.level, f.metric, f.note)
    if measures.confusion is not None:
        for (observed, predicted), count in np.ndenumerate(measures.confusion):
            yield "confusion", (subset, classes[observed], classes[predicted], int(count))
    for level, curve, points in measures.curves:
        for point in points.T.tolist():
            yield "curves", (level, curve, *point)


def _comparisons(done: list[Done], reference: str | None, by_centre: set[str]) -> Iterator[tuple]:
    samples: dict[tuple[str, str], dict[str, tuple[Job, Measures]]] = defaultdict(dict)
    for item in done:
        if item.job.scope == "whole":
            predictor_set, model, sample = item.key
            # Centres are not random folds, which the t-tests assume.
            measures = replace(item.measures, folds={}) if sample in by_centre else item.measures
            samples[predictor_set, sample][model] = item.job, measures
    for (predictor_set, sample), models in samples.items():
        base = reference if reference in models else next(iter(models))
        for model in (model for model in models if model != base):
            for metric, name, test in contrasts.compared(models[model], models[base]):
                yield (predictor_set, model, sample, base, metric, name, *test)


def _pooled(done: list[Done]) -> Iterator[tuple]:
    centres: dict[Key, list[Measures]] = defaultdict(list)
    for item in done:
        if item.job.scope == "centre":
            centres[item.key].append(item.measures)
    for key, measures in centres.items():
        for row in contrasts.pooled(measures):
            yield (*key, *row)
