"""Runs a whole study, or rehearses it, and fills the record."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldproof.record.record import Record
from foldproof.runner import results
from foldproof.runner.assessment import assess
from foldproof.runner.assessment.jobs import level_codes
from foldproof.runner.execution.session import Session
from foldproof.runner.execution.tasks import Task, evaluate
from foldproof.runner.explaining import Explanations
from foldproof.runner.fitting import Scored
from foldproof.runner.frames import take
from foldproof.runner.frozen import freeze, save_models
from foldproof.runner.imputer_comparison import ImputerComparison
from foldproof.runner.log import Log
from foldproof.runner.optimism import correct_for_optimism
from foldproof.runner.quick import shrunk
from foldproof.runner.seeds import derive_seed
from foldproof.runner.study import Study
from foldproof.runner.workflow import Planned, Workflow

REFERENCE_ROWS = 10_000


def rehearse(study: Study, record: Record) -> None:
    """Send the real rows through the real code, with stand-ins that learn nothing."""
    spec = shrunk(study.spec, candidates=2)
    small = replace(study, protocol=replace(study.protocol, spec=spec))
    blank = np.broadcast_to(np.int8(0), (len(study.cohort.table), len(study.predictors)))
    table = study.frame(pd.DataFrame(blank, columns=study.predictors))
    builder = replace(study.builder, rehearsal=True)
    workflow = Workflow(spec, table, study.cohort.predictors, small.samples, builder)
    log = _split_log(small)
    memo: dict[Task, Any] = {}
    for planned in workflow.scores():
        log.include(evaluate(planned.task, memo).log)
    _finish(workflow, log, record, partial(evaluate, memo=memo))


def run_study(
    study: Study, record: Record, session: Session, private: Path, beside: list[Task]
) -> None:
    """The tasks `beside` are computed along with the study's own."""
    spec, sets, log = study.spec, study.cohort.predictors, _split_log(study)
    workflow = Workflow(
        spec, study.frame(), sets, study.samples, study.builder, share=session.mapped
    )
    scores = list(workflow.scores())
    frozen, summaries = _final_tasks(study, workflow)
    tasks = [*beside, *(planned.task for planned in scores), *frozen.values(), *summaries.values()]
    explanations = comparison = None
    if spec.explain:
        explained = frozen[next(iter(spec.predictors)), spec.explain.model]
        explanations = Explanations(study, workflow.frame, explained)
        tasks += explanations.tasks
    if spec.imputation and spec.imputation.compare:
        quick = record.provenance.quick
        comparison = ImputerComparison(workflow, study.cohort.development, quick)
        tasks += comparison.tasks
    searches = list(workflow.searches.values())
    session.run([*tasks, *workflow.trials.values(), *(s.task for s in searches)], "fitting")

    def scored() -> Iterator[tuple[Planned, Scored]]:
        for planned in scores:
            result = session.result(planned.task)
            log.include(result.log)
            yield planned, result

    tables = record.tables
    tables["splits"] = results.split_table(study)
    tables |= results.score_tables(scored(), len(study.target.classes))
    tables |= results.tuning_tables(study, ((s, session.result(s.task)) for s in searches))
    described = defaultdict(list)
    for (predictor_set, model), task in summaries.items():
        found, notes = session.result(task)
        for note in notes:
            log.note(note)
        for name, table in found.items():
            described[name].append(table.assign(predictor_set=predictor_set, model=model))
    tables |= results.stacked(described)
    if explanations:
        tables |= explanations.tables(session.result)
    if comparison:
        tables["imputers"] = comparison.table(session.result, log)
    _finish(workflow, log, record, session.result)
    tables |= _assessed(study, tables["predictions"], session)
    if "optimism" in tables:
        correct_for_optimism(tables)
    save_models({name: session.store.path(t.key) for name, t in frozen.items()}, private / "models")


def _final_tasks(
    study: Study, workflow: Workflow
) -> tuple[dict[tuple[str, str], Task], dict[tuple[str, str], Task]]:
    """For each set and model, a task that freezes its final fit and one that describes it."""
    development = study.cohort.development
    rng = np.random.default_rng(derive_seed(study.spec.seed, "reference"))
    rows = rng.permutation(development)[:REFERENCE_ROWS]
    frozen, summaries = {}, {}
    for predictor_set, columns in study.cohort.predictors.items():
        site = workflow.final_site(predictor_set, development)
        reference = Task(take, (workflow.tables[predictor_set], rows, columns), inline=True)
        builder = workflow.builders[predictor_set]
        levels = {name: study.learned_levels[name] for name in builder.schema.levels}
        for model in study.spec.models:
            fits = [workflow.fit(replace(site, imputation=m), model) for m in workflow.imputations]
            cut, about = (
                workflow.cut(site, model),
                (f"model {model} (final fit)", f"models.{model}"),
            )
            frozen[predictor_set, model] = Task(
                freeze, (fits, cut, reference, levels, builder), *about
            )
            summaries[predictor_set, model] = Task(results.model_tables, (fits, cut, model), *about)
    return frozen, summaries


def _split_log(study: Study) -> Log:
    log = Log()
    for sample, partitions in study.samples.items():
        for partition in partitions:
            if partition.role == "evaluation":
                log.saw("split", sample, partition.held_out, f"splits.{sample}")
    return log


def _finish(workflow: Workflow, log: Log, record: Record, result: Callable[[Task], Any]) -> None:
    for task in (*workflow.trials.values(), *(s.task for s in workflow.searches.values())):
        log.include(result(task).log)
    record.steps = log.steps
    record.notes += log.notes


def _assessed(study: Study, predictions: pd.DataFrame, session: Session) -> dict[str, pd.DataFrame]:
    spec, cohort = study.spec, study.cohort
    centres = {
        name: level_codes(cohort.table[split.column].take(cohort.development))[1]
        for name, split in spec.splits.items()
        if split.kind == "centres"
    }
    return assess(
        predictions,
        study.target,
        groups=cohort.groups,
        synthetic=cohort.synthetic if _scores_synthetic(study) else None,
        subgroups={name: cohort.table[name] for name in spec.metrics.subgroups},
        thresholds=spec.metrics.thresholds,
        resamples=spec.metrics.resamples,
        seed=derive_seed(spec.seed, "intervals"),
        reference=spec.metrics.reference or next(iter(spec.models)),
        centres=centres,
        map=partial(session.map, title="intervals"),
    )


def _scores_synthetic(study: Study) -> bool:
    synthetic = study.cohort.synthetic
    return synthetic is not None and bool(synthetic[study.cohort.eligible].any())
