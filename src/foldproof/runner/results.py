"""Gathers finished tasks into the record's tables."""

import json
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from foldproof.record.tables import KEY
from foldproof.runner.equation import equation, has_equation
from foldproof.runner.fitting import Fit, Scored
from foldproof.runner.members import Member
from foldproof.runner.optimism import optimism_table
from foldproof.runner.predictions import Predictions
from foldproof.runner.study import Study
from foldproof.runner.tuning import Cut, Search
from foldproof.runner.workflow import Planned

Tables = dict[str, pd.DataFrame]


def stacked(tables: dict[str, list[pd.DataFrame]]) -> Tables:
    return {name: pd.concat(parts, ignore_index=True) for name, parts in tables.items() if parts}


def _key(planned: Planned) -> dict[str, Any]:
    site = planned.site
    return dict(zip(KEY, (site.predictor_set, planned.model, site.sample), strict=True))


def split_table(study: Study) -> pd.DataFrame:
    rows, classes = [], study.target.classes
    for sample, partitions in study.samples.items():
        for partition in partitions:
            if partition.repeat or (partition.role == "optimism" and partition.fold):
                continue
            for part, members in (
                ("training", partition.train),
                ("evaluation", partition.held_out),
            ):
                rows.append((sample, partition.fold, part, "", len(members)))
                outcome = study.cohort.outcome[members]
                for code, name in enumerate(classes):
                    rows.append((sample, partition.fold, part, name, int((outcome == code).sum())))
    return pd.DataFrame(rows, columns=["sample", "fold", "part", "class", "n"])


def score_tables(results: Iterable[tuple[Planned, Scored]], classes: int) -> Tables:
    predictions, folds = [], []
    for planned, scored in results:
        site, partition = planned.site, planned.site.partition
        key = _key(planned) | {"repeat": partition.repeat, "fold": partition.fold}
        if scored.predictions:
            table = _prediction_rows(scored.predictions, classes)
            predictions.append(table.assign(**key, imputation=site.imputation))
        folds += [
            key
            | {"metric": name, "training": value, "evaluation": scored.held_out.get(name)}
            | {"optimism": partition.role == "optimism", "out_of_bag": scored.out_of_bag}
            for name, value in scored.training.items()
        ]
    tables = stacked({"predictions": predictions})
    if folds:
        keys = ["optimism", "out_of_bag", *KEY, "repeat", "fold", "metric"]
        means = pd.DataFrame(folds).groupby(keys, sort=False).mean().reset_index()
        resampled = means.pop("optimism")
        if not resampled.all():
            tables["fold_metrics"] = means[~resampled].drop(columns="out_of_bag")
        if resampled.any():
            tables["optimism"] = optimism_table(means[resampled])
    return tables


def _prediction_rows(made: Predictions, classes: int) -> pd.DataFrame:
    outcome = made.observed.astype(float)
    table = pd.DataFrame({"row": made.rows, "outcome": outcome, "predicted": made.predicted})
    for code in range(classes):
        table[f"p{code}"] = np.nan if made.probabilities is None else made.probabilities[:, code]
    return table


def tuning_tables(study: Study, searches: Iterable[tuple[Planned, Search]]) -> Tables:
    found: dict[str, list[pd.DataFrame]] = {"tuning": [], "tuning_confusion": []}
    for planned, search in searches:
        site, key = planned.site, _key(planned)
        partitions = study.samples.get(site.sample, [site.partition])
        shared = len(partitions) == 1 or study.spec.tuning.rows == "evaluation"
        fold = "" if shared else str(partitions.index(site.partition))
        found["tuning"].append(search.scores.assign(**key, fold=fold))
        if shared and search.confusion is not None:
            found["tuning_confusion"].append(search.confusion.assign(**key))
    return stacked(found)


def model_tables(fits: list[Fit], cut: Cut, name: str) -> tuple[Tables, list[str]]:
    """What a model fitted on all development rows was given, its equation, and notes on it."""
    model, notes = fits[0].model, []
    assert model is not None
    member = model if isinstance(model, Member) else model.combiner.meta
    estimator = member.parts[0].estimator if member else None
    get_params: Callable[..., dict[str, Any]] = getattr(estimator, "get_params", lambda deep: {})
    settings = get_params(deep=False)
    settings |= settings.pop("settings", None) or {}
    row = {
        "estimator": type(estimator).__name__ if member else "mean of probabilities",
        "settings": json.dumps(settings, default=lambda value: type(value).__name__),
        "threshold": np.nan if cut.threshold is None else cut.threshold,
    }
    tables = {"settings": pd.DataFrame([row])}
    if has_equation(fits[0]):
        tables["coefficients"] = equation(fits)
    if isinstance(model, Member) and (aliased := getattr(estimator, "aliased_", None)):
        notes.append(
            f"{name} leaves out terms that are constant or that earlier terms determine"
            f" (aliased): {', '.join(aliased)}."
        )
    return tables, notes
