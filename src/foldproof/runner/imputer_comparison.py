"""Compares imputers on training rows: by masked values, and by a classifier downstream."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldproof.preprocessing.masking import reconstruction_scores
from foldproof.runner.building import Builder
from foldproof.runner.execution.tasks import Task
from foldproof.runner.folding import make_folds
from foldproof.runner.frames import Frame, take
from foldproof.runner.log import Log
from foldproof.runner.members import Recipe
from foldproof.runner.partitions import Partition, tuning_seed
from foldproof.runner.tuning import run_trial
from foldproof.runner.workflow import Site, Workflow
from foldproof.spec.modelling import Impute, Model, Scale

QUICK_ROWS = 400
METRICS = ["macro_f1", "balanced_accuracy", "macro_auc", "macro_ap"]
_CLASSIFIER = Model(kind="penalised", class_weight="balanced")


class ImputerComparison:
    def __init__(self, workflow: Workflow, development: np.ndarray, quick: bool) -> None:
        spec, table = workflow.spec, workflow.frame
        assert spec.imputation is not None and table.units is not None
        self.used = spec.imputation
        key = next(key for key, step in workflow.shared if step is self.used)
        predictor_set, columns = next(iter(workflow.predictors.items()))
        rows, builder = development, workflow.builders[predictor_set]
        for sample, partitions in workflow.samples.items():
            if spec.splits[sample].kind == "holdout":
                rows = rows[np.isin(rows, partitions[0].train)]
        if quick:
            rows = np.sort(np.random.default_rng(spec.seed).permutation(rows)[:QUICK_ROWS])
        seed = tuning_seed(spec)
        sides = make_folds(table.units[rows], table.outcomes[rows], spec.tuning.folds, 1, seed)
        recipe = Recipe("imputer comparison", _CLASSIFIER, ((key, Scale(kind="scale")),))

        self.masked: dict[str, Task] = {}
        self.trials: dict[str, list[Task]] = {}
        for method in self.used.compare:
            settings = self.used.settings if method == self.used.method else {}
            step = Impute(kind="impute", method=method, settings=settings)
            label = f"comparing the {method} imputer"
            args = (workflow.tables[predictor_set], rows, columns, key, step, builder)
            self.masked[method] = Task(_masked, args, label, key)
            self.trials[method] = []
            for fold, (train, held_out) in enumerate(sides):
                partition = Partition(rows[train], rows[held_out], 0, fold, "validation")
                prepared = workflow.prepared(Site(predictor_set, "", partition), [(key, step)])
                trial: tuple = (replace(prepared, inline=True), recipe, [{}], METRICS, builder)
                self.trials[method].append(Task(run_trial, trial, label, key))

    @property
    def tasks(self) -> list[Task]:
        return [*self.masked.values(), *(t for trials in self.trials.values() for t in trials)]

    def table(self, result: Callable[[Task], Any], log: Log) -> pd.DataFrame:
        rows = []
        for method, task in self.masked.items():
            masking, errors = result(task)
            trials = [result(trial) for trial in self.trials[method]]
            for observed in (masking, *(trial.log for trial in trials)):
                log.include(observed)
            folds = pd.DataFrame([trial.scores["{}"] for trial in trials])
            row = {"method": method, "used": method == self.used.method, **errors, **folds.mean()}
            rows.append(row | {"macro_f1_sd": folds.macro_f1.std()})
        return pd.DataFrame(rows)


def _masked(
    table: Frame,
    rows: np.ndarray,
    columns: tuple[str, ...],
    key: str,
    step: Impute,
    builder: Builder,
) -> tuple[Log, dict[str, float]]:
    log, frame = Log(), take(table, rows, columns)
    imputer, seed = builder.transformer(key, step), builder.seed_for("masking")
    errors = reconstruction_scores(imputer, frame.X, builder.schema.types, seed)
    log.saw("score", f"masking ({step.method})", frame, key, role="validation")
    return log, errors
