"""Tries candidates on inner folds, and chooses settings and thresholds from them."""

import json
from dataclasses import dataclass, field
from itertools import product

import numpy as np
import pandas as pd

from foldproof.runner.building import Builder
from foldproof.runner.chain import Prepared
from foldproof.runner.log import Log
from foldproof.runner.members import Recipe, Settings, fit_members
from foldproof.runner.predictions import Predictions
from foldproof.spec.modelling import Model, Threshold
from foldproof.stats.metrics import describe
from foldproof.stats.thresholds import choose_threshold

# More candidates than this get no confusion matrix each.
MOST_CONFUSIONS = 10


@dataclass
class Trial:
    """Some candidates' predictions on one inner fold, by their settings as JSON."""

    log: Log
    repeat: int
    predictions: dict[str, Predictions] = field(default_factory=dict)
    scores: dict[str, dict[str, float]] = field(default_factory=dict)
    scored: list[str] = field(default_factory=list)


@dataclass
class Choice:
    settings: Settings = field(default_factory=dict)
    after: tuple[str, ...] = ()


@dataclass
class Search:
    """A choice with the evidence for it."""

    choice: Choice
    log: Log
    scores: pd.DataFrame
    confusion: pd.DataFrame | None


@dataclass
class Cut:
    log: Log
    threshold: float | None
    after: tuple[str, ...] = ()


def candidates_of(model: Model) -> list[Settings]:
    return [dict(zip(model.grid, row, strict=True)) for row in product(*model.grid.values())]


def choice_of(search: Search) -> Choice:
    return search.choice


def run_trial(
    prepared: Prepared,
    recipe: Recipe,
    tried: list[Settings] | Choice,
    metrics: list[str],
    builder: Builder,
    threshold: float | None = None,
) -> Trial:
    """With a Choice, only predict: the folds then serve a stack or a threshold."""
    trial = Trial(Log().include(prepared.log), builder.repeat)
    log, frozen = trial.log, isinstance(tried, Choice)
    candidates = [tried.settings] if isinstance(tried, Choice) else tried
    after = tried.after if isinstance(tried, Choice) else ()
    members = fit_members(log, prepared.train, recipe, candidates, builder, after)
    for settings, member in zip(candidates, members, strict=True):
        name = json.dumps(settings)
        made = trial.predictions[name] = member.predict(log, prepared.held_out)
        if not frozen:
            trial.scores[name] = (made.at_threshold(threshold) if threshold else made).scores(
                builder, metrics
            )
            trial.scored.append(
                log.saw(
                    "score",
                    recipe.name,
                    made.rows,
                    "tuning",
                    inputs=made.after,
                    result=trial.scores[name],
                    role="validation",
                    model=recipe.name,
                )
            )
    return trial


def choose_settings(
    trials: list[Trial], recipe: Recipe, rank_by: list[str], place: str, builder: Builder
) -> Search:
    """The best mean over folds wins; later metrics, and then the grid's order, break ties."""
    names = [json.dumps(settings) for settings in candidates_of(recipe.model)]
    by_fold = pd.DataFrame(
        (name, metric, value)
        for trial in trials
        for name, scores in trial.scores.items()
        for metric, value in scores.items()
    ).set_axis(["settings", "metric", "value"], axis=1)
    # A fold that lacks a class has no AUC for any candidate, so the rest compare like with like.
    scores = by_fold.groupby(["settings", "metric"], sort=False).value.agg(mean="mean", sd="std")
    means = scores["mean"].unstack().reindex(index=names, columns=rank_by)
    if means[rank_by[0]].isna().any():
        raise ValueError(f"no fold gives {rank_by[0]}; rank by another metric, or use fewer folds")
    losses = [means[m].to_numpy() * (-1 if describe(m).higher_is_better else 1) for m in rank_by]
    winner = names[np.lexsort(np.round(losses[::-1], 12))[0]]

    log, settings = Log(), json.loads(winner)
    rows = np.unique(np.concatenate([p.rows for t in trials for p in t.predictions.values()]))
    scored = tuple(step for trial in trials for step in trial.scored)
    name = f"{recipe.name}: " + ", ".join(recipe.model.grid)
    chosen = log.saw("choose", name, rows, place, inputs=scored, result=settings, outcomes=True)
    table = scores.reset_index().assign(chosen=lambda t: t.settings == winner)
    table = table.sort_values("settings", key=lambda c: c.map(names.index), kind="stable")
    few = builder.classes > 2 and len(names) <= MOST_CONFUSIONS
    confusion = pd.concat([_confusion(trials, n, builder) for n in names]) if few else None
    return Search(Choice(settings, (chosen,)), log, table, confusion)


def _confusion(trials: list[Trial], name: str, builder: Builder) -> pd.DataFrame:
    classes = builder.schema.target.classes
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    for trial in trials:
        if trial.repeat == 0 and (made := trial.predictions.get(name)):
            np.add.at(counts, (made.observed, made.predicted.astype(int)), 1)
    cells = pd.MultiIndex.from_product([classes, classes], names=["observed", "predicted"])
    return pd.Series(counts.ravel(), cells, name="count").reset_index().assign(settings=name)


def out_of_fold(trials: list[Trial], choice: Choice, recipe: Recipe) -> tuple[Log, Predictions]:
    """Each row's predictions from models that never saw it, averaged over the repeats."""
    log, name = Log(), json.dumps(choice.settings)
    folds = [trial.predictions[name] for trial in trials if name in trial.predictions]
    after = tuple(
        log.saw("predict", recipe.name, made.rows, recipe.place, inputs=made.after + choice.after)
        for made in folds
    )
    all_rows = np.concatenate([made.rows for made in folds])
    rows, first, position, times = np.unique(
        all_rows, return_index=True, return_inverse=True, return_counts=True
    )
    total = np.zeros((len(rows), folds[0].values.shape[1]))
    np.add.at(total, position, np.concatenate([made.values for made in folds]))
    outcome = np.concatenate([made.observed for made in folds])[first]
    shape = Predictions(rows, outcome, rows, folds[0].probabilities, ())
    return log, shape.with_values(total / times[:, None], after)


def choose_cut(source: tuple[Log, Predictions], threshold: Threshold) -> Cut:
    log, made = Log().include(source[0]), source[1]
    value = choose_threshold(made.observed, made.values[:, 1], threshold.method, threshold.target)
    name = f"threshold ({threshold.method})"
    chosen = log.saw(
        "choose", name, made.rows, "threshold", inputs=made.after, result=value, outcomes=True
    )
    return Cut(log, float(value), (chosen,))
