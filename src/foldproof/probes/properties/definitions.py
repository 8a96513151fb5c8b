"""The five properties: what each changes, what must then stay put, and which rule is at stake."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from foldproof.probes.properties.edits import (
    How,
    changed,
    differing,
    is_identifier,
    planted,
    with_cells,
)
from foldproof.probes.properties.scene import Channel, Scene, Seen
from foldproof.record.observations import Property


@dataclass(frozen=True)
class Edit:
    """Changed copies of some columns, or of the outcome, and the rows to take from them."""

    rows: np.ndarray
    columns: dict[Any, pd.Series] = field(default_factory=dict)
    outcome: pd.Series | None = None
    # Held-out rows that are left as they were. None when every row is watched.
    watched: np.ndarray | None = None

    def applied(self, scene: Scene) -> tuple[pd.DataFrame, pd.Series]:
        # Built afresh even when nothing changes: the order in memory decides how ties round.
        old = scene.table
        if set(old.dtypes) == {np.dtype(float)}:
            values = np.array(old, order="F")
            for name, source in self.columns.items():
                values[self.rows, old.columns.get_loc(name)] = source.to_numpy()[self.rows]
            table = pd.DataFrame(values, old.index, old.columns, copy=False)
        else:
            columns = [
                with_cells(column, self.columns[name], self.rows)
                if name in self.columns
                else column
                for name, column in old.items()
            ]
            table = pd.concat(columns, axis=1).set_axis(old.columns, axis=1).copy()
        if self.outcome is None:
            return table, scene.outcome.copy()
        return table, with_cells(scene.outcome, self.outcome, self.rows)

    def narrowed(self, columns: tuple[int, ...], rows: tuple[int, ...]) -> "Edit":
        kept = {n: c for i, (n, c) in enumerate(self.columns.items()) if i in columns}
        return replace(self, rows=self.rows[list(rows)], columns=kept)


@dataclass(frozen=True)
class Example:
    number: int
    seed: int
    # Off for a second try, where values past the observed range made the pipeline raise.
    beyond: bool = True

    def how(self, *ways: How) -> How:
        return ways[self.number % len(ways)]


@dataclass(frozen=True)
class Definition:
    name: Property
    edit: Callable[[Scene, Example], Edit]
    channels: tuple[Channel, ...]
    # From the first values that moved, and all that did.
    rule: Callable[[Seen, list[Seen]], str]


def _cells(scene: Scene, names: list[Any], rows: np.ndarray, how: How, example: Example) -> Edit:
    columns = {
        name: changed(scene.columns[name], rows, how, example.seed + i, beyond=example.beyond)
        for i, name in enumerate(names)
    }
    return Edit(rows, {n: c for n, c in columns.items() if len(differing(c, scene.columns[n]))})


def _predictors(scene: Scene) -> list[Any]:
    names = [name for name in scene.predictors if not is_identifier(scene.columns[name])]
    return names or list(scene.predictors)


def _held_out_predictors(scene: Scene, example: Example) -> Edit:
    how = example.how("high", "low", "scatter", "blank")
    if how == "blank" and not scene.table.isna().any(axis=None):
        how = "scatter"
    return _cells(scene, _predictors(scene), scene.held_out, how, example)


def _other_rows(scene: Scene, example: Example) -> Edit:
    rows = np.random.default_rng(example.seed).permutation(scene.held_out)
    # Few watched rows let the batch's median, range and levels move; many leave less unseen.
    count = max(1, len(rows) // (10, 10, 2, 50, 3)[example.number % 5])
    if example.number % 5 != 3:
        # A batch's mean fills only the gaps, so a row is watched for each column that has some.
        missing = scene.table[list(scene.predictors)].iloc[rows].isna().to_numpy()
        gaps = np.unique(missing.argmax(axis=0)[missing.any(axis=0)])[: len(rows) // 4]
        rows = np.concatenate([rows[gaps], np.delete(rows, gaps)])
        count = max(count, len(gaps))
    how = example.how("high", "low", "scatter")
    edit = _cells(scene, _predictors(scene), np.sort(rows[count:]), how, example)
    return replace(edit, watched=rows[:count])


def _dropped_columns(scene: Scene, example: Example) -> Edit:
    rows = np.concatenate([scene.held_out, scene.training])
    how = example.how("scatter", "high", "low", "blank")
    if how != "scatter":  # A column pushed whole into a tail is constant, or wholly missing.
        rows = rows[np.random.default_rng(example.seed).random(len(rows)) < 0.5]
    return _cells(scene, list(scene.dropped), rows, how, example)


def _outcomes(scene: Scene, rows: np.ndarray, how: How, seed: int) -> Edit:
    if how != "planted":
        return Edit(rows, outcome=changed(scene.outcome, rows, how, seed, beyond=False))
    signal = scene.table[scene.predictors[seed % len(scene.predictors)]]
    return Edit(rows, outcome=planted(scene.outcome, rows, signal))


def _held_out_outcomes(scene: Scene, example: Example) -> Edit:
    how = example.how("scatter", "planted", "high", "planted", "low")
    return _outcomes(scene, scene.held_out, how, example.seed)


def _any_outcomes(scene: Scene, example: Example) -> Edit:
    # Outcomes are dealt out again: flipping them all would only rename the classes.
    rows = scene.held_out if example.number % 3 == 1 else scene.training
    noise = pd.Series(np.random.default_rng(example.seed).random(len(scene.outcome)))
    return Edit(rows, outcome=planted(scene.outcome, rows, noise))


# The rule at stake, by the kind of step that first moved.
_RULES = {
    "select": "selection-not-nested",
    "resample": "resampling-not-nested",
    "choose": "tuning-on-evaluation",
    **dict.fromkeys(("fit", "predict", "calibrate"), "row-overlap"),
}


def _predictors_rule(first: Seen, _: list[Seen]) -> str:
    if first.channel == "held-out":
        return "preprocessing-refitted"
    return _RULES.get(first.kind, "preprocessing-not-nested")


def _outcomes_rule(first: Seen, every: list[Seen]) -> str:
    if first.kind == "impute":
        return "outcome-in-imputation"
    if first.kind in _RULES:
        return _RULES[first.kind]
    if any(seen.channel == "held-out" and seen.kind != "predict" for seen in every):
        return "outcome-in-predictors"
    return "preprocessing-not-nested"


_EVERYTHING: tuple[Channel, ...] = ("training", "choice", "held-out")
DEFINITIONS = (
    Definition(
        "held-out-predictors", _held_out_predictors, ("training", "choice"), _predictors_rule
    ),
    Definition("held-out-outcomes", _held_out_outcomes, _EVERYTHING, _outcomes_rule),
    Definition("any-outcomes", _any_outcomes, ("imputed",), lambda *_: "outcome-in-imputation"),
    Definition("other-rows", _other_rows, _EVERYTHING, _predictors_rule),
    Definition("dropped-columns", _dropped_columns, _EVERYTHING, lambda *_: "forbidden-predictor"),
)
