"""From a file of outcomes and predictions to a judged, published record."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from foldproof.api.evaluation.options import Options, as_command, checked, with_column_names
from foldproof.api.evaluation.outcomes import categories, read_outcome
from foldproof.api.evaluation.risks import Outputs, Scale, read_models, sum_to_one
from foldproof.api.folder import claimed, publish, verdict
from foldproof.api.result import Result
from foldproof.data import reading
from foldproof.data.columns import drop_missing_words
from foldproof.data.fingerprint import fingerprint
from foldproof.data.table import Table
from foldproof.errors import InputError, Problem
from foldproof.record.observations import RowFacts
from foldproof.record.record import Provenance, Record, Target
from foldproof.record.tables import SHARED
from foldproof.runner.assessment import assess
from foldproof.runner.assessment.sufficiency import validation_size
from foldproof.runner.execution.environment import versions
from foldproof.spec.data import OutcomeKind
from foldproof.text import counted

SET, SAMPLE = "primary", "evaluation"
MOST_LEVELS = {"subgroup": 50, "centre": 1000}
# All that a score which only ranks can give.
RANKING = {"metric": ("", "auc", "ap"), "curve": ("roc", "precision_recall")}


def evaluate(
    data: str | Path | pd.DataFrame,
    outcome: str,
    risk: str | Sequence[str],
    *,
    out: str | Path | None = None,
    kind: OutcomeKind | None = None,
    classes: Sequence[Any] = (),
    positive: Any = None,
    scale: Scale = "risk",
    group: str | None = None,
    subgroup: str | Sequence[str] = (),
    centre: str | None = None,
    threshold: float | Sequence[float] = (),
    resamples: int = 1000,
    seed: int = 0,
    read: Mapping[str, Any] | None = None,
    fail_on: Literal["error", "warning"] = "error",
) -> Result:
    """Assess the predictions in the `risk` columns, and write a report if `out` is given.

    The first model is the reference for comparisons. `read` takes the keys of a spec's
    `data.read`. Nothing here shows how the predictions were made, so leakage is not checked.
    """
    options = checked(locals() | {"read": reading.options(read)})
    record = _record(reading.read_table(data, options.read), options)
    audit = verdict(record, options.fail_on)
    folder = None if out is None else Path(out)
    if folder:
        with claimed(folder):
            publish(record, audit, folder)
    return Result(audit, record, folder)


def _record(table: Table, options: Options) -> Record:
    options = with_column_names(table, options)
    digest = fingerprint(table.frame)
    target, outcome = read_outcome(
        table,
        *(options.outcome, options.kind, options.classes, options.positive),
        risks_sum_to_one=sum_to_one(table, options.risk, options.scale),
    )
    models = read_models(table, options.risk, target, options.scale, in_order=bool(options.classes))
    if options.threshold and (not target.classes or options.scale == "score"):
        raise InputError(Problem("a threshold needs predicted risks", "leave out --threshold"))
    rows, flow = _complete_rows(table, outcome, models)
    groups = _levels(table, options.group, "group") if options.group else None
    centres = _levels(table, options.centre, "centre") if options.centre else None
    folds = np.zeros(len(outcome), dtype=int) if centres is None else centres.cat.codes.to_numpy()
    facts = RowFacts(len(outcome), None if groups is None else groups.cat.codes.to_numpy(np.int64))
    predictions = pd.concat(
        [_predictions(name, outputs, rows, outcome, folds) for name, outputs in models.items()],
        ignore_index=True,
    )
    tables = assess(
        predictions,
        target,
        groups=facts.groups,
        subgroups={name: _levels(table, name, "subgroup") for name in options.subgroup},
        thresholds=options.threshold,
        resamples=options.resamples,
        seed=options.seed,
        centres=None if centres is None else {SAMPLE: list(centres.cat.categories)},
    )
    if options.scale == "score":
        tables = {name: _ranking_only(part) for name, part in tables.items()}
    provenance = Provenance(
        as_command(table.file, options),
        datetime.now(UTC).isoformat(timespec="seconds"),
        data_file=table.file,
        reading=table.description,
        data_fingerprint=digest,
        seeds={"bootstrap": options.seed},
        versions=versions(),
    )
    overall = tables["metrics"].query("subset == 'all'").drop_duplicates("metric")
    seen = dict(zip(overall["metric"], overall["estimate"], strict=True))
    size = validation_size(SAMPLE, target, outcome[rows], seen, grouped=groups is not None)
    return Record(
        "evaluate",
        table.file,
        provenance=provenance,
        target=target,
        rows=facts,
        # Riley's minimum is mostly about calibration, which a score does not have.
        sizes=None if options.scale == "score" else [size],
        notes=_notes(table, options, target, flow, tables["metrics"], models),
        tables=tables | {"flow": flow, "predictions": predictions},
    )


def _complete_rows(
    table: Table, outcome: np.ndarray, models: Mapping[str, Outputs]
) -> tuple[np.ndarray, pd.DataFrame]:
    """Every model is judged on the same rows, so that their figures can be compared."""
    keep = np.ones(len(outcome), dtype=bool)
    flow = [("Rows in the file", 0, len(outcome))]
    gaps = {"No outcome": np.isnan(outcome)}
    gaps |= {f"No prediction from {name}": outputs.missing for name, outputs in models.items()}
    for reason, missing in gaps.items():
        if excluded := int((keep & missing).sum()):
            keep &= ~missing
            flow.append((reason, excluded, int(keep.sum())))
    if len(np.unique(outcome[keep])) < 2:
        left = "only rows with one outcome" if keep.any() else "no rows"
        message = f"{left} are left once those with a missing value are set aside"
        remedy = "check the columns in --outcome and --risk"
        raise InputError(Problem(message, remedy, table.file))
    return np.flatnonzero(keep), pd.DataFrame(flow, columns=SHARED["flow"])


def _levels(table: Table, name: str, role: str) -> pd.Series:
    if role == "group":
        drop_missing_words(table, name, [])
    values = categories(table, name)
    count = len(values.cat.categories)
    if not 0 < count <= MOST_LEVELS.get(role, count):
        message = f"column {name!r} has {counted(count, 'value')}, which cannot serve as {role}s"
        remedy = f"give --{role} a column " + (
            f"with at most {MOST_LEVELS[role]:,} levels" if count else "that has values"
        )
        raise InputError(Problem(message, remedy, table.file))
    return values


def _predictions(
    model: str, outputs: Outputs, rows: np.ndarray, outcome: np.ndarray, folds: np.ndarray
) -> pd.DataFrame:
    columns = {
        "predictor_set": SET,
        "model": model,
        "sample": SAMPLE,
        "repeat": 0,
        "imputation": 0,
        "fold": folds[rows].astype(int),
        "row": rows,
        "outcome": outcome[rows],
        "predicted": np.nan if outputs.predicted is None else outputs.predicted[rows],
    }
    if outputs.probabilities is not None:
        columns |= {f"p{code}": p for code, p in enumerate(outputs.probabilities[rows].T)}
    return pd.DataFrame(columns)


def _ranking_only(table: pd.DataFrame) -> pd.DataFrame:
    column = "metric" if "metric" in table else "curve"
    return table[table[column].isin(RANKING[column])].reset_index(drop=True)


def _notes(
    table: Table,
    options: Options,
    target: Target,
    flow: pd.DataFrame,
    metrics: pd.DataFrame,
    models: Mapping[str, Outputs],
) -> list[str]:
    notes = [f"read as {table.description}"]
    if target.kind == "binary":
        notes.append(f"the event is {target.column} = {target.classes[1]}")
    else:
        notes.append(f"{target.column} is assessed as {target.kind}")
    notes += [
        f"{reason[0].lower()}{reason[1:]}: {counted(excluded, 'row')} left out of every figure"
        for reason, excluded in zip(flow["reason"][1:], flow["excluded"][1:], strict=True)
    ]
    notes += [
        f"{model} holds predicted classes, not risks, so it has no AUC or calibration"
        for model, outputs in models.items()
        if target.classes and outputs.probabilities is None
    ]
    if options.scale == "score":
        notes.append("scores only rank, so there is no calibration, Brier score or net benefit")
    backwards = metrics.query("subset == 'all' and metric == 'auc' and high < 0.5")
    notes += [
        f"{model} ranks the rows backwards (AUC under 0.5): it may be the risk of another class"
        for model in backwards["model"].unique()
    ]
    return notes
