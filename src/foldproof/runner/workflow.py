"""Expands a spec into a graph of tasks. Equal work has one key, so it is done once."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldproof.models.sharing import shared_settings
from foldproof.record.arrays import digest
from foldproof.runner import ensembles, fitting, tuning
from foldproof.runner.building import Builder
from foldproof.runner.chain import Keyed, prepare
from foldproof.runner.execution.tasks import Task, fingerprint, given, part_of
from foldproof.runner.frames import Frame
from foldproof.runner.log import Log
from foldproof.runner.members import Recipe
from foldproof.runner.partitions import Partition, inner_partitions
from foldproof.spec.study import Spec

# Past this many predictions of training rows in one sample, only their scores are stored.
MOST_KEPT = 5_000_000
# Shown for each candidate beside the ranking metrics.
_ALSO_TUNED = {
    "binary": ["auc", "brier"],
    "continuous": ["rmse", "r2"],
    "multiclass": ["accuracy", "balanced_accuracy", "macro_f1", "macro_auc", "macro_ap"],
    "ordinal": ["accuracy", "balanced_accuracy", "macro_f1", "macro_auc", "macro_ap"],
}


@dataclass(frozen=True, eq=False)
class Site:
    """Where a model is fitted. With no sample it is the final fit, on all development rows."""

    predictor_set: str
    sample: str
    partition: Partition
    imputation: int = 0


@dataclass(frozen=True)
class Planned:
    site: Site
    model: str
    task: Task


def rank_by(spec: Spec) -> list[str]:
    return spec.tuning.rank_by or ["rmse" if spec.outcome.kind == "continuous" else "log_loss"]


def can_memorise(spec: Spec, name: str) -> bool:
    """Such a model scores well on every row it saw, and Harrell's correction then fails."""
    model = spec.models[name]
    if model.combines:
        return any(can_memorise(spec, member) for member in model.members)
    return model.kind not in ("regression", "penalised", "linear_svm")


def _shared_count(spec: Spec) -> int:
    """How many steps are fitted once for all models.

    Recalibration needs rows that were neither rebalanced nor used to select predictors, so from
    such a step on, each model fits the steps for itself.
    """
    calibrates = any(model.calibrate for model in spec.models.values())
    kinds, steps = ("resample", "select") if calibrates else ("resample",), spec.preprocessing
    for i, step in enumerate(steps):
        if step.kind in kinds and all(later.fit_on != "all" for later in steps[i:]):
            return i
    return len(steps)


class Workflow:
    def __init__(
        self,
        spec: Spec,
        table: Frame,
        predictors: dict[str, tuple[str, ...]],
        samples: dict[str, list[Partition]],
        builder: Builder,
        inner: Callable[[np.ndarray], list[Partition]] | None = None,
        share: Callable[[Task], Task] = lambda table: table,
    ) -> None:
        """`inner` gives the folds inside a training set; replays pass one that holds them still."""
        self.spec, self.predictors, self.samples = spec, predictors, samples
        rest = fingerprint((table.rows, table.y, table.units))
        hashes = {name: digest(column.to_numpy()) for name, column in table.X.items()}
        self.table = share(given(table, (rest, hashes)))
        self.frame: Frame = self.table.args[0]
        # A set's tasks are keyed by its own columns, so another set's cannot make them stale.
        self.tables = {
            name: part_of(self.table, (rest, [hashes[column] for column in columns]))
            for name, columns in predictors.items()
        }
        self.builders = {name: builder.for_columns(columns) for name, columns in predictors.items()}
        self.imputations = range(spec.imputation.imputations if spec.imputation else 1)
        # Every task whose result has a log of its own that no later result includes.
        self.trials: dict[str, Task] = {}
        self.searches: dict[tuple[str, str, str, int, int], Planned] = {}
        self._inner = inner or (lambda rows: inner_partitions(spec, self.frame, rows))
        self._folds: dict[Partition, list[Partition]] = {}
        self._final = Partition(np.empty(0), np.empty(0))
        steps: list[Keyed] = [(f"preprocessing.{i}", s) for i, s in enumerate(spec.preprocessing)]
        cut = _shared_count(spec)
        self.shared = steps[:cut]
        self.recipes = {}
        for name, model in spec.models.items():
            own = [
                (f"models.{name}.preprocessing.{i}", s) for i, s in enumerate(model.preprocessing)
            ]
            self.recipes[name] = Recipe(
                name,
                model.model_copy(update={"label": None}),
                () if model.combines else (*steps[cut:], *own),
            )

    def scores(self) -> Iterator[Planned]:
        """A task for each score that the study reports; each gives a Scored."""
        for predictor_set in self.predictors:
            for sample, partitions in self.samples.items():
                for partition in partitions:
                    for imputation in self.imputations:
                        site = Site(predictor_set, sample, partition, imputation)
                        for model in self.recipes:
                            yield Planned(site, model, self.score(site, model))

    def final_site(self, predictor_set: str, development: np.ndarray) -> Site:
        """A sample whose model is trained on all development rows, or else a fit of its own."""
        for sample, partitions in self.samples.items():
            if self._is_final(sample, partitions[0]):
                return Site(predictor_set, sample, partitions[0])
        if not len(self._final.train):
            self._final = Partition(development.astype(np.int32), np.empty(0, dtype=np.int32))
        return Site(predictor_set, "", self._final)

    def score(self, site: Site, model: str) -> Task:
        label = fitting.Label(site.predictor_set, model, site.sample, site.partition.role)
        fit, thresholds = self.fit(site, model), self.spec.metrics.thresholds
        if len(self.samples[site.sample]) * len(site.partition.train) > MOST_KEPT:
            # Only the score needs such a fit, unless an ensemble or the final model is made of it.
            needed = any(model in other.members for other in self.spec.models.values())
            alone = not (needed or self._is_final(site.sample, site.partition))
            fit = replace(fit, inline=alone and len(self.imputations) == 1)
        out_of_bag = label.role == "optimism" and can_memorise(self.spec, model)
        args = (fit, self.cut(site, model), label, thresholds, out_of_bag, self._builder(site))
        return self._task(fitting.score, args, site, model)

    def fit(self, site: Site, model: str) -> Task:
        recipe = self.recipes[model]
        if recipe.model.combines:
            members = [self.fit(site, member) for member in recipe.model.members]
            return self._task(
                fitting.fit_ensemble, (members, self._combiner(site, model)), site, model
            )
        kind = self.spec.splits[site.sample].kind if site.sample else ""
        in_sample = any(m.meta_inputs == "in_sample" for m in self.spec.models.values())
        wanted = fitting.Wanted(
            model=self._is_final(site.sample, site.partition),
            training=in_sample or kind in ("folds", "centres", "bootstrap"),
        )
        choice, like = self.choice(site, model), self._like(site, model)
        args = (self.prepared(site), recipe, choice, self._builder(site), wanted, like)
        return self._task(fitting.fit_single, args, site, model)

    def prepared(self, site: Site, steps: list[Keyed] | None = None) -> Task:
        steps = self.shared if steps is None else steps
        single = next(name for name, recipe in self.recipes.items() if not recipe.model.combines)
        columns, builder = self.predictors[site.predictor_set], self._builder(site)
        table = self.tables[site.predictor_set]
        args = (table, site.partition, columns, steps, builder, self._like(site, single))
        costly = any(
            step.kind in ("select", "import") or (step.kind == "impute" and step.method != "median")
            for _, step in steps
        )
        label = f"preprocessing ({_where(site)})"
        return Task(prepare, args, label, "preprocessing", not costly or builder.rehearsal)

    def choice(self, site: Site, model: str) -> Task | tuning.Choice:
        recipe = self.recipes[model]
        if not recipe.model.grid:
            return tuning.Choice()
        site = self._tuned_at(site)
        fold = (site.partition.repeat, site.partition.fold)
        key = (site.predictor_set, model, site.sample, *fold)
        if key not in self.searches:
            leaky = self.spec.tuning.rows == "evaluation"
            place = "tuning.rows" if leaky else f"{recipe.place}.grid"
            trials = self._trials(site, model, self._choosing_folds(site, self.spec.tuning.rows))
            args = (trials, recipe, rank_by(self.spec), place, self.builders[site.predictor_set])
            search = self._task(tuning.choose_settings, args, site, model)
            self.searches[key] = Planned(site, model, search)
        # A search's log is large; the many fits that follow need only the choice.
        return Task(tuning.choice_of, (self.searches[key].task,))

    def cut(self, site: Site, model: str) -> Task | tuning.Cut:
        threshold = self.spec.threshold
        if threshold is None or threshold.at is not None:
            return tuning.Cut(Log(), threshold.at if threshold else None)
        site = replace(site, imputation=0)
        source = self._out_of_fold(site, model, self._choosing_folds(site, threshold.rows))
        return self._task(tuning.choose_cut, (source, threshold), site, model)

    def inner_folds(self, partition: Partition) -> list[Partition]:
        if partition not in self._folds:
            self._folds[partition] = self._inner(partition.train)
        return self._folds[partition]

    def _combiner(self, site: Site, model: str) -> Task | ensembles.Combiner:
        recipe, site = self.recipes[model], replace(site, imputation=0)
        if recipe.model.kind == "voting":
            return ensembles.Combiner(Log(), recipe)
        sources = [
            Task(fitting.in_sample, (self.fit(site, member), self.recipes[member]), inline=True)
            if recipe.model.meta_inputs == "in_sample"
            else self._out_of_fold(site, member, self.inner_folds(site.partition))
            for member in recipe.model.members
        ]
        return self._task(ensembles.fit_meta, (sources, recipe, self._builder(site)), site, model)

    def _out_of_fold(self, site: Site, model: str, folds: list[Partition]) -> Task:
        recipe, choice = self.recipes[model], self.choice(site, model)
        if recipe.model.combines:
            sources = [self._out_of_fold(site, member, folds) for member in recipe.model.members]
            return Task(ensembles.combined, (sources, self._combiner(site, model)), inline=True)
        tuned_at = self._tuned_at(site)
        # The search has already predicted these very folds with every candidate.
        searched = (
            recipe.model.grid
            and tuned_at.predictor_set == site.predictor_set
            and folds is self._choosing_folds(tuned_at, self.spec.tuning.rows)
        )
        trials = self._trials(site, model, folds, None if searched else choice)
        return Task(tuning.out_of_fold, (trials, choice, recipe), inline=True)

    def _trials(
        self, site: Site, model: str, folds: list[Partition], choice: Any = None
    ) -> list[Task]:
        recipe, batches = self.recipes[model], defaultdict(list)
        shared = shared_settings(recipe.model.kind)
        for settings in tuning.candidates_of(recipe.model):
            rest = {k: v for k, v in settings.items() if k not in shared}
            batches[json.dumps(rest)].append(settings)
        metrics = list(dict.fromkeys(rank_by(self.spec) + _ALSO_TUNED[self.spec.outcome.kind]))
        tasks, stated = [], self.spec.threshold and self.spec.threshold.at
        for fold in folds:
            inner = replace(site, partition=fold, imputation=0)
            prepared = self.prepared(inner)
            for tried in batches.values() if choice is None else [choice]:
                args = (prepared, recipe, tried, metrics, self._builder(inner), stated)
                task = self._task(tuning.run_trial, args, inner, model)
                tasks.append(self.trials.setdefault(task.key, task))
        return tasks

    def _tuned_at(self, site: Site) -> Site:
        """The site whose search decides this one's settings."""
        predictor_set, sample, partition = site.predictor_set, site.sample, site.partition
        while source := self.spec.predictors[predictor_set].settings_from:
            predictor_set = source
        frozen = sample and self.spec.splits[sample].settings_from
        if frozen or self.spec.tuning.rows == "evaluation":
            sample = frozen or sample or next(iter(self.samples))
            partition = self.samples[sample][0]
        return Site(predictor_set, sample, partition)

    def _choosing_folds(self, site: Site, rows: str) -> list[Partition]:
        if rows == "evaluation":
            return self.samples[site.sample or next(iter(self.samples))]
        return self.inner_folds(site.partition)

    def _is_final(self, sample: str, partition: Partition) -> bool:
        if not sample:
            return True
        whole = self.spec.splits[sample].kind in ("later", "external", "apparent", "bootstrap")
        return whole and partition.fold == 0

    def _like(self, site: Site, model: str) -> Task | None:
        if site.imputation == 0:
            return None
        return Task(fitting.links_of, (self.fit(replace(site, imputation=0), model),), inline=True)

    def _builder(self, site: Site) -> Builder:
        repeat, fold = site.partition.repeat, site.partition.fold
        builder = self.builders[site.predictor_set]
        return replace(builder, repeat=repeat, fold=fold, imputation=site.imputation)

    def _task(self, function: Callable[..., Any], args: tuple, site: Site, model: str) -> Task:
        return Task(function, args, f"model {model} ({_where(site)})", f"models.{model}")


def _where(site: Site) -> str:
    partition = site.partition
    fold = "inner fold" if partition.role == "validation" else "fold"
    sample = f"sample {site.sample}" if site.sample else "final fit"
    numbers = f"repeat {partition.repeat + 1}, {fold} {partition.fold + 1}"
    return f"set {site.predictor_set}, {sample}, {numbers}"
