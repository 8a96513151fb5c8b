"""The property tests of a protocol: the runner's own tasks, on a few hundred rows of one fold."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from foldproof.probes.properties import suite
from foldproof.probes.properties.constants import Statistics
from foldproof.probes.properties.imputed import Filler
from foldproof.probes.properties.mirrors import Mirrors
from foldproof.probes.properties.pins import Pins
from foldproof.probes.properties.sampling import ROWS, small_fold
from foldproof.probes.properties.scene import Scene, Seen, Source
from foldproof.probes.properties.surroundings import Surroundings
from foldproof.record.observations import Counterexample, Replay
from foldproof.runner import quick, tuning
from foldproof.runner.execution.tasks import Task, TaskError
from foldproof.runner.frames import Frame
from foldproof.runner.imports import imported, instantiate
from foldproof.runner.log import watching
from foldproof.runner.partitions import Partition
from foldproof.runner.replay_reuse import Trials, reusing
from foldproof.runner.replay_watch import Watch
from foldproof.runner.study import Study
from foldproof.runner.workflow import Site, Workflow
from foldproof.spec.study import Spec

TREES = 5
EDIT_KINDS = 5
# Keys with the values that ask for a leak.
ALL_ROWS = (("fit_on", "all"), ("rows", "evaluation"))
OTHER_LEAKS = (("fit_on", "each_sample"), ("outcome", "all"))
HELD_OUT_KINDS = ("holdout", "folds", "centres", "later", "external")

Fold = tuple[np.ndarray, np.ndarray]


def replay_protocol(study: Study) -> list[Replay]:
    """One result for each property, over every predictor set and model."""
    whole, spec = study.frame(), study.spec
    training, held_out, *set_aside = _fold(study)
    classes = whole.y if study.target.classes else None
    # A protocol may need more rows than the usual few: many terms, rare classes, large groups.
    for size in (ROWS, 10 * ROWS):
        trained, held = small_fold(whole.X, classes, training, held_out, spec.seed, size)
        for rows in set_aside:
            held = np.union1d(
                held, small_fold(whole.X, classes, training, rows, spec.seed, size // 3)[1]
            )
        small = trained, held
        try:
            return suite.merged(
                replay
                for name in study.cohort.predictors
                for replay in _Replayer(study, whole, name, (training, held_out), small).check()
            )
        except suite.ReplayFailed as failure:
            cause = failure.__cause__
            if len(small[0]) == len(training) and isinstance(cause, TaskError):
                raise cause from None  # These are the real rows, so the real run would fail too.
            reason = f"{failure} on {sum(map(len, small)):,} rows"
    return suite.unverified(reason)


def _fold(study: Study) -> list[np.ndarray]:
    """One training set, with its held-out rows and those of each later or external sample."""
    kinds = {name: split.kind for name, split in study.spec.splits.items()}
    names = [name for kind in HELD_OUT_KINDS for name in kinds if kinds[name] == kind]
    if not names:  # A bootstrap holds nothing out, but its steps can still be tested.
        rows = np.random.default_rng(study.spec.seed).permutation(study.cohort.development)
        return [np.sort(rows[len(rows) // 5 :]), np.sort(rows[: len(rows) // 5])]
    first = study.samples[names[0]][0]
    others = [rows for name, rows in study.cohort.set_aside.items() if name != names[0]]
    # Rows on both sides are the record's to report.
    return [np.setdiff1d(first.train, first.held_out), np.sort(first.held_out), *others]


def _smaller(spec: Spec) -> Spec:
    spec = quick.shrunk(spec, candidates=2)
    models = {}
    for name, model in spec.models.items():
        sizes = {n: min(v, TREES) for n, v in model.settings.items() if n == "n_estimators"}
        calibrate = model.calibrate and model.calibrate.model_copy(update={"folds": 2})
        changes: dict[str, Any] = {"settings": model.settings | sizes, "calibrate": calibrate}
        if model.meta == "neural":  # What it is handed is the point, and Keras is slow to load.
            changes |= {"meta": "regression", "settings": {}}
        models[name] = model.model_copy(update=changes)
    spec = spec.model_copy(
        update={"models": models, "tuning": spec.tuning.model_copy(update={"folds": 2})}
    )
    if any(split.kind in HELD_OUT_KINDS for split in spec.splits.values()):
        return spec
    # With nothing held out, "all rows" and "training rows" are the same rows.
    return _without(spec, ALL_ROWS)


def _without(spec: Spec, leaks: tuple[tuple[str, str], ...]) -> Spec:
    def nested(value: Any) -> Any:
        if isinstance(value, dict):
            return {k: "training" if (k, v) in leaks else nested(v) for k, v in value.items()}
        return [nested(item) for item in value] if isinstance(value, list) else value

    return Spec.model_validate(nested(spec.model_dump()))


class _OneSet(Workflow):
    def choice(self, site: Site, model: str) -> Task | tuning.Choice:
        """Settings carried over from another set are held still: that set may have the column."""
        if self.spec.predictors[site.predictor_set].settings_from:
            return tuning.Choice(tuning.candidates_of(self.recipes[model].model)[0])
        return super().choice(site, model)


class _Replayer:
    def __init__(self, study: Study, whole: Frame, name: str, fold: Fold, small: Fold) -> None:
        self.study, self.spec = study, _smaller(study.spec)
        rows = np.union1d(*small)
        training, held_out = (np.searchsorted(rows, side) for side in small)
        self.frame = whole.at(rows)
        pins = Pins()
        self.builder = reusing(study.builder, pins)
        late = [n for n, c in self.spec.data.columns.items() if c.measured == "after_prediction"]
        banned = {*self.spec.dropped(name), *self.spec.leakage.forbidden, *late}
        self.scene = Scene(
            self.frame.X,
            pd.Series(self.frame.outcomes, name=study.target.column),
            rows,
            training,
            held_out,
            predictors=study.cohort.predictors[name],
            dropped=tuple(column for column in whole.X.columns if column in banned),
            replay=self.replay,
            predictor_set=name,
            pins=pins,
        )
        self.workflow, self.tasks = self._planned(Partition(training, held_out))
        made = [instantiate(path, settings, 0) for _, path, settings in imported(self.spec)]
        self.surroundings = Surroundings(made)
        source = Source(whole.X, whole.outcomes, bool(study.target.classes))
        self.mirrors = Mirrors(self.surroundings, source, rows, fold[1])
        self.statistics = Statistics(source, fold[0], small[0])
        self._trials = Trials(pure=not made)
        self._first: Watch | None = None
        self._earlier: tuple[Workflow, dict[str, Task]] | None = None

    def check(self) -> list[Replay]:
        spec = self.study.spec
        # The sets share the examples, but each gets one of every kind of edit.
        wanted = spec.leakage.examples
        examples = max(-(-wanted // len(spec.predictors)), min(wanted, EDIT_KINDS))
        how = {"seed": spec.seed, "examples": examples}
        replays = last = suite.check_properties(self.scene, **how)
        # A leak that the spec asks for hides those after it. Only imported code can hide one from
        # the record too, so it gets another look without.
        if suite.violated(last) and self.surroundings.classes and self._without_leaky_keys():
            last = suite.check_properties(self.scene, **how)
            replays = replays + last
        if self.mirrors.in_use or self._earlier:
            replays += suite.past_leaks(self.scene, last, self._isolate, **how)
        return suite.with_counterexamples(suite.merged(replays), self._held_statistics())

    def _isolate(self) -> None:
        self.mirrors.in_use, self._earlier = False, None

    def _without_leaky_keys(self) -> bool:
        stated, self.spec = self.spec, _without(self.spec, (*ALL_ROWS, *OTHER_LEAKS))
        self.workflow, self.tasks = self._planned(
            Partition(self.scene.training, self.scene.held_out)
        )
        return self.spec != stated

    def replay(self, table: pd.DataFrame, outcome: pd.Series) -> list[Seen]:
        scene, unchanged = self.scene, table.equals(self.scene.table)
        watch = Watch(self.spec, scene, imputed=unchanged)
        frame = replace(self.frame, X=table, y=outcome.to_numpy())
        if self._first is None and self._remembers():
            # Such code is first shown another fold, in which the held-out rows are training rows.
            rest = scene.training[::5]
            self._earlier = self._planned(
                Partition(np.setdiff1d(np.arange(len(table)), rest), rest)
            )
        with self.mirrors.edited(scene, table, outcome):
            if self._earlier:
                self._run(*self._earlier, frame, Watch(self.spec, scene))
            # New training outcomes matter to imputers alone.
            trained = outcome.iloc[scene.training].equals(scene.outcome.iloc[scene.training])
            with scene.pins.holding():
                self._run(self.workflow, self.tasks if trained else self._imputing(), frame, watch)
            self._first = self._first or watch
            fillers = self._fillers() if unchanged else ()
            return watch.seen + [s for f in fillers for s in f.imputations(scene.outcome, outcome)]

    def _planned(self, partition: Partition) -> tuple[Workflow, dict[str, Task]]:
        """Every sample is this one partition, so a step that looks at any of them shows it."""
        samples = {name: [partition] for name in self.spec.splits}
        predictors = self.study.cohort.predictors
        workflow = _OneSet(self.spec, self.frame, predictors, samples, self.builder)
        site = Site(self.scene.predictor_set, next(iter(samples)), partition)
        models = sorted(self.spec.models, key=lambda name: self.spec.models[name].combines)
        scores = {model: workflow.score(site, model) for model in models}
        return workflow, {"": workflow.prepared(site)} | scores

    def _imputing(self) -> dict[str, Task]:
        """The shared steps, and the models that have an imputer of their own."""
        recipes = self.workflow.recipes
        return {
            name: task
            for name, task in self.tasks.items()
            if not name or any(step.kind == "impute" for _, step in recipes[name].steps)
        }

    def _remembers(self) -> bool:
        """Whether there are several folds, and imported code keeps something between fits."""
        folds = any(split.kind in ("folds", "centres") for split in self.spec.splits.values())
        if not folds or not self.surroundings.classes:
            return False
        with self.surroundings.copied():
            before = self.surroundings.state()
            self._run(self.workflow, self.tasks, self.frame, Watch(self.spec, self.scene))
            return self.surroundings.state() != before

    def _fillers(self) -> Iterator[Filler]:
        assert self._first is not None
        for key, step in self._first.imported.items():
            if step.held_out is not None and step.seen.rows is not None:
                held = np.searchsorted(self.scene.source_rows, step.held_out.rows)
                seen = replace(step.seen, key=key, rows=np.concatenate([step.seen.rows, held]))
                yield Filler(step.fitted, step.training.X, step.training.y, step.held_out.X, seen)

    def _held_statistics(self) -> Iterator[Counterexample]:
        assert self._first is not None
        for key, step in self._first.imported.items():
            X, y = step.training.X, step.training.y
            for found in self.statistics.held_by(step.fitted, X, y, fitted=True):
                for model in step.seen.models:
                    yield replace(
                        found, place=key, model=model, predictor_set=self.scene.predictor_set
                    )

    def _run(self, workflow: Workflow, tasks: dict[str, Task], frame: Frame, watch: Watch) -> None:
        """The tasks were planned once, so their folds hold still whatever the frame's outcomes."""
        results: dict[str, Any] = {workflow.table.key: frame}
        with watching(watch):
            for model, task in tasks.items():
                watch.model = model
                self._result(results, watch, task)

    def _result(self, results: dict[str, Any], watch: Watch, task: Task) -> Any:
        # A closure would refer to itself, and keep each replay's tables until the collector came.
        if task.key not in results:
            resolve = partial(self._result, results, watch)
            results[task.key] = self._trials.call(task, resolve, watch)
        return results[task.key]
