"""Describes the data handed to a fit or a prediction: its rows, its columns and its values."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from . import rows
from .calls import Call
from .estimators import described, is_estimator, members, used_columns
from .flows import Arg, Cut, Tag, union
from .values import checksum, is_a, kind, labels, length, matrix, np, shape, summary

# Values are kept for the first runs of each site, and for a spread of rows if they are many.
MOST_SNAPSHOTS, MOST_CELLS = 30, 2_000_000
# Stands for the inside of a pipeline whose steps could not be run by themselves.
UNSEEN: dict[str, Any] = {}


def unpack(call: Call, inputs: Arg | None, outcomes: Arg | None) -> tuple[Any, Any]:
    """Predictors and outcomes, from a container such as a DMatrix if they are in one."""
    if inputs and inputs.tag and inputs.tag.held:
        return inputs.tag.held[0], outcomes or inputs.tag.held[1]
    if inputs and not inputs.cut and kind(inputs.value) in ("list", "dict"):
        parts = [part for part in inputs.parts() if part.cut]
        if 0 < len(parts) == len(inputs.value) < 50:  # A network with several inputs.
            columns = [column for part in parts if part.tag for column in part.tag.columns]
            joined = call.wrap(np.column_stack([matrix(part.value) for part in parts]))
            joined.tag = Tag(columns, parts[0].cut)
            return joined, outcomes
    return inputs, outcomes


def narrowed(call: Call, arg: Arg, positions: list[int] | None) -> Arg:
    tag, table = arg.tag, arg.value
    if positions is None or not tag or tag.labels is None:
        return arg
    part = call.wrap(table.iloc[:, positions] if kind(table) == "frame" else table[:, positions])
    columns = [tag.columns[j] for j in positions] or tag.columns
    part.tag, part.extras = Tag(columns, tag.cut, labels(part.value), picked=tag.picked), arg.extras
    return part


def cut_of(call: Call, arg: Arg | None) -> Cut | None:
    if arg is None or arg.cut:
        return arg.cut if arg else None
    spans = (node.span for node in arg.nodes() if node.span)
    if span := next((cut for cut in spans if len(cut.rows) == length(arg.value)), None):
        return span
    return rows.recovered(call, arg.value) if length(arg.value) else None


class Handed:
    def __init__(self, call: Call, arg: Arg, estimator: Any = None) -> None:
        self.call, self.whole = call, arg
        self.arg = arg = narrowed(call, arg, used_columns(estimator, arg.value))
        self.cut = cut_of(call, arg)
        self.node = call.join([arg])
        self.node.predictions = union(parent.predictions for parent in self.node.parents)
        self.origin = arg.origin() if arg.cut else self.node.seen
        self.layout = [shape(arg.value)[1:], [str(label) for label in labels(arg.value) or ()]]
        self.cells = None
        with suppress(TypeError, ValueError):
            self.cells = matrix(arg.value)
        self.content = None if self.cells is None else checksum(self.cells)

    def outline(self) -> dict[str, Any]:
        return {"cut": self.cut, "node": self.node, "origin": self.origin}

    def facts(self) -> dict[str, Any]:
        picked = self.arg.tag.picked if self.arg.tag else None
        values = snapshot(self.call, self.cells, self.cut)
        cells = {"layout": self.layout, "values": values, "content": self.content}
        return {**self.outline(), "picked": picked, **cells}


def snapshot(call: Call, cells: Any, cut: Cut | None) -> Any:
    replay = call.run.replay
    wanted = call.key in replay["awaited"] if replay else call.occurrence <= MOST_SNAPSHOTS
    if not wanted or cells is None or cut is None or len(cells) != len(cut.rows):
        return None
    stride = -(-cells.size // MOST_CELLS) | 1
    kept = slice(None) if stride == 1 else cut.rows % stride == 0
    store = call.run.journal.store
    return {"rows": store(cut.rows[kept]), "cells": store(cells[kept])}


def is_custom(call: Call, estimator: Any) -> bool:
    """Whether its input says too little: it runs the user's own code, or drops columns late."""
    is_users = call.run.is_users
    later = estimator.steps[1:] if is_a(estimator, "Pipeline") else ()
    return any(is_a(step, "ColumnTransformer") for _, step in later) or any(
        is_users(getattr(one, "transform", None) if is_estimator(one) else one)
        for one in members(estimator)
    )


def inner(call: Call, pipeline: Any, table: Any, cut: Cut | None) -> Any:
    """In a replay, what a fitted pipeline's last step is given for a table."""
    pipeline = getattr(pipeline, "best_estimator_", pipeline)
    if not call.run.replay or call.key not in call.run.replay["awaited"]:
        return None
    if not is_a(pipeline, "Pipeline") or not is_custom(call, pipeline):
        return None
    try:
        for _, step in pipeline.steps[:-1]:
            table = step.transform(table) if hasattr(step, "transform") else table
        return snapshot(call, matrix(table), cut)
    except Exception:
        return UNSEEN


def row_weights(call: Call) -> float | None:
    """A figure that moves with a fit's weights, though not with their scale."""
    given = (arg.value for name, arg in call.kwargs.items() if name.endswith("sample_weight"))
    cells = next((matrix(value) for value in given if length(value)), None)
    return summary(cells / cells.mean()) if cells is not None and cells.mean() > 0 else None


def options(call: Call, estimator: Any) -> str:
    """Settings given to the estimator or with the call."""
    simple = [
        arg.value for arg in call.operands[1:] if kind(arg.value) in ("plain", "number", "dict")
    ]
    return described([estimator, *simple])
