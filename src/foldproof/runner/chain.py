"""Fits and applies preprocessing steps, recording each call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from foldproof.preprocessing.encode import OneHot
from foldproof.record.steps import StepKind
from foldproof.runner.building import Builder
from foldproof.runner.frames import Frame, joined, take
from foldproof.runner.log import Log
from foldproof.runner.partitions import Partition
from foldproof.spec.modelling import Step

Keyed = tuple[str, Step]
_KINDS: dict[str, StepKind] = {"impute": "impute", "select": "select"}


@dataclass(frozen=True)
class Link:
    """A fitted step. The one-hot encoder, which no spec lists, has no `step`."""

    key: str
    step: Step | None
    transformer: Any
    learned: tuple[str, ...] = ()
    # The same imputer, fitted with the outcome as one more column.
    with_outcome: "Link | None" = None
    # The encoder's column for each category's first level among the training rows.
    reference: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return step_name(self.step) if self.step else "one-hot encoding"


@dataclass
class Prepared:
    """A partition after the shared steps."""

    log: Log
    links: list[Link]
    train: Frame
    held_out: Frame


def step_name(step: Step) -> str:
    if step.kind == "import":
        return step.path.rpartition(".")[2]
    return f"{step.kind} ({step.method})" if hasattr(step, "method") else step.kind


def prepare(
    table: Frame,
    partition: Partition,
    columns: tuple[str, ...],
    steps: list[Keyed],
    builder: Builder,
    like: list[Link] | None = None,
) -> Prepared:
    """Run the shared steps. Categories are encoded once their gaps are filled."""
    log, links = Log(), []
    train = take(table, partition.train, columns)
    held_out = take(table, partition.held_out, columns)
    cut = next((i + 1 for i, (_, step) in enumerate(steps) if step.kind == "impute"), 0)
    stages: list[Keyed | None] = [*steps[:cut], None, *steps[cut:]]
    for stage in stages:
        if stage is None:
            link = _encoder(train, builder)
            train = apply(log, link, train, builder)
        else:
            fitted, train = fit_link(log, *stage, train, held_out, builder, like)
            if fitted is None:
                continue
            link = fitted
        held_out = apply(log, link, held_out, builder)
        links.append(link)
    return Prepared(log, links, train, held_out)


def fit_link(
    log: Log,
    key: str,
    step: Step,
    train: Frame,
    held_out: Frame | None,
    builder: Builder,
    like: list[Link] | None = None,
) -> tuple[Link | None, Frame]:
    """Fit a step and give the training rows after it. A sampler leaves nothing to apply later.

    Imputations after the first take its knots, limits and selection (`like`), so that their
    coefficients describe the same terms and can be pooled.
    """
    learn_from = train
    if step.fit_on == "all" and held_out is not None and not held_out.X.empty:
        learn_from = joined(train, held_out)
    transformer = builder.transformer(key, step)
    if hasattr(transformer, "fit_resample"):
        return None, _resample(log, key, step, transformer, learn_from, len(train.X))
    link = next((link for link in like or () if link.key == key and step.kind != "impute"), None)
    sees_outcome = step.kind == "impute" and step.outcome != "never"
    if link is None and learn_from is train and not sees_outcome:
        return _fit_transform(log, key, step, transformer, train)
    link = link or _fit(log, key, step, transformer, learn_from)
    if sees_outcome:
        handed = _with_outcome(learn_from, builder)
        link = replace(
            link, with_outcome=_fit(log, key, step, builder.transformer(key, step), handed)
        )
    return link, apply(log, link, train, builder, training=True)


def apply(log: Log, link: Link, frame: Frame, builder: Builder, training: bool = False) -> Frame:
    step = link.step
    if frame.X.empty:
        return frame
    if step and step.fit_on == "each_sample" and not training and frame.y is not None:
        link = _fit(log, link.key, step, builder.transformer(link.key, step), frame)
    sees_all = step is not None and step.kind == "impute" and step.outcome == "all"
    if link.with_outcome and frame.y is not None and (training or sees_all):
        filled = _transform(log, link.with_outcome, _with_outcome(frame, builder))
        return replace(filled, X=filled.X[list(frame.X.columns)])
    return _transform(log, link, frame)


def apply_all(log: Log, links: Sequence[Link], frame: Frame, builder: Builder) -> Frame:
    for link in links:
        frame = apply(log, link, frame, builder)
    return frame


def _encoder(frame: Frame, builder: Builder) -> Link:
    schema = builder.schema
    nominal = [name for name in frame.columns if schema.types.get(name) == "nominal"]
    levels = {} if builder.rehearsal else {name: schema.levels[name] for name in nominal}
    first = {name: frame.X[name].min() for name in levels}
    reference = tuple(
        f"{n}={levels[n][int(k)]}" for n, k in first.items() if 0 <= k < len(levels[n])
    )
    return Link("predictors", None, OneHot(levels).fit(frame.X.iloc[:1]), reference=reference)


def _with_outcome(frame: Frame, builder: Builder) -> Frame:
    X = frame.X.copy(deep=False)
    X[builder.schema.target.column] = frame.outcomes.astype(float)
    return replace(frame, X=X)


def _outcomes_for(transformer: Any, frame: Frame) -> np.ndarray | None:
    """A foreign step gets them, as it would in a scikit-learn pipeline."""
    return frame.outcomes.copy() if getattr(transformer, "needs_outcome", True) else None


def _fit(log: Log, key: str, step: Step, transformer: Any, frame: Frame) -> Link:
    y = _outcomes_for(transformer, frame)
    transformer.fit(frame.X.copy(deep=False), y)
    return _recorded(log, key, step, transformer, frame, y is not None)


def _fit_transform(
    log: Log, key: str, step: Step, transformer: Any, train: Frame
) -> tuple[Link, Frame]:
    """As in a scikit-learn pipeline: an encoder may cross-fit its own training rows."""
    X, y = train.X.copy(deep=False), _outcomes_for(transformer, train)
    if hasattr(transformer, "fit_transform"):
        output = transformer.fit_transform(X, y)
    else:
        transformer.fit(X, y)
        output = transformer.transform(X)
    link = _recorded(log, key, step, transformer, train, y is not None)
    return link, _transformed(log, link, train, output)


def _recorded(
    log: Log, key: str, step: Step, transformer: Any, frame: Frame, outcomes: bool
) -> Link:
    if not getattr(transformer, "learns", True):
        return Link(key, step, transformer)
    kind = "select" if hasattr(transformer, "get_support") else _KINDS.get(step.kind, "preprocess")
    learned = log.saw(kind, step_name(step), frame, key, result=transformer, outcomes=outcomes)
    return Link(key, step, transformer, (learned,))


def _transform(log: Log, link: Link, frame: Frame) -> Frame:
    return _transformed(log, link, frame, link.transformer.transform(frame.X.copy(deep=False)))


def _transformed(log: Log, link: Link, frame: Frame, output: Any) -> Frame:
    X = _as_table(link.transformer, output, frame.X)
    own, before = getattr(link.transformer, "sources_", {}), dict.fromkeys(frame.columns)
    sources, reference = {}, list(link.reference)
    for column in X.columns.tolist():
        # A foreign step's new column may have come from any of its inputs.
        inputs = own.get(column, (column,) if column in before else before)
        if inputs != (column,) or column in frame.sources:
            sources[column] = frame.sources_of(inputs)
        if frame.reference and not set(own.get(column, (column,))).isdisjoint(frame.reference):
            reference.append(column)
    result = replace(frame, X=X, sources=sources, reference=tuple(reference))
    applied = log.saw("transform", link.name, frame, link.key, inputs=link.learned, result=result)
    return replace(result, after=(applied,))


def _as_table(transformer: Any, output: Any, before: pd.DataFrame) -> pd.DataFrame:
    if len(before) != output.shape[0]:
        raise ValueError("a transformer must give one row for each row it is given")
    if isinstance(output, pd.DataFrame):
        named = output if output.columns.dtype == "str" else output.rename(columns=str)
        return named.set_axis(before.index)
    values = output.toarray() if sparse.issparse(output) else np.asarray(output)
    if hasattr(transformer, "get_feature_names_out"):
        names = list(transformer.get_feature_names_out())
    elif values.shape[1] == before.shape[1]:
        names = list(before.columns)
    else:
        names = [f"{type(transformer).__name__}{i}" for i in range(values.shape[1])]
    return pd.DataFrame(values.astype(float), before.index, names)


def _resample(log: Log, key: str, step: Step, sampler: Any, frame: Frame, training: int) -> Frame:
    """Rows past `training` are held out: the sampler saw them, but they stay out of the result."""
    X, y = sampler.fit_resample(frame.X.copy(deep=False), frame.outcomes)
    if step.kind == "import" and not hasattr(sampler, "learns"):
        X = _foreign_rows(sampler, X, frame)
    seen = log.saw("resample", step_name(step), frame, key, outcomes=True, result=(X, y))
    held_out = X.index.isin(frame.rows[training:]) & ~X.index.duplicated()
    keep = np.flatnonzero(~held_out | X.index.isin(frame.rows[:training]))
    return replace(frame, X=X, y=np.asarray(y), units=None, after=(seen,)).at(keep)


def _foreign_rows(sampler: Any, output: Any, frame: Frame) -> pd.DataFrame:
    """A foreign sampler drops the index. Rows equal to an input row get that row's identity."""
    X = pd.DataFrame(np.asarray(output, dtype=float), columns=frame.X.columns)
    if hasattr(sampler, "sample_indices_"):
        return X.set_axis(frame.X.index[sampler.sample_indices_])
    before, after = (pd.util.hash_pandas_object(t, index=False) for t in (frame.X, X))
    known = dict(zip(before, frame.rows, strict=True))
    return X.set_axis(pd.Index([known.get(value, -1) for value in after]))
