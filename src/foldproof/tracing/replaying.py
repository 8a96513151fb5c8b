"""Runs a scene again, with an edit or without one, and tells what moved."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd

from foldproof.tracing.blaming import Blame
from foldproof.tracing.comparing import Movement, movement
from foldproof.tracing.events import Events, Node, at, distinct
from foldproof.tracing.scenes import Scene, training_rows
from foldproof.tracing.scores import Scores

# Takes a replay's plan and its named arrays of row ids.
Launch = Callable[[dict[str, Any], dict[str, np.ndarray]], Events]
# What the agent gives for a pipeline whose steps it could not run by themselves.
UNSEEN: dict[str, Any] = {}
NONE = np.empty(0, dtype=int)


class Undecided(Exception):
    """A replay could not give its answer. The message says why."""


@dataclass
class Edit:
    # "push" moves values to a tail, "nudge" keeps to values at hand, "swap" takes the donors'.
    how: str = "swap"
    columns: tuple[str, ...] = ()
    ids: np.ndarray = field(default_factory=lambda: NONE)
    donors: np.ndarray = field(default_factory=lambda: NONE)


class Replayer:
    def __init__(self, scene: Scene, scores: Scores, launch: Launch) -> None:
        self.scene, self.table, self.links = scene, scores.table, scores.links
        self.first, self._launch = scores.events, launch
        self.training = distinct(*(training_rows(scores, score) for score in scene.scores))
        # A fifth of the held-out rows stay as they are, to show whether the others move them.
        order = np.random.default_rng(0).permutation(scene.held)
        self.unchanged, self.changed = np.split(order, [len(order) // 5])

    def run(self, edit: Edit) -> Events:
        scene, family = self.scene, self.table.family
        feeding = list(self.links.slice(*scene.inputs))
        needed = {node.call for node in feeding if node["step"]}
        plan = {
            "edit": edit.how,
            "columns": edit.columns,
            "outcomes": scene.outcome.columns if scene.outcome else (),
            "keys": sorted(frozenset().union(*(node["keys"] or () for node in feeding))),
            "awaited": sorted({node.call for node in scene.awaited}),
            "needed": sorted(needed),
            "masks": sorted(self.links.masks),
            "created": [event["path"] for event in self.first["created"]],
        }
        sides = {"training": self.training, "held": scene.held, "unchanged": self.unchanged}
        arrays = {name: family(rows) for name, rows in sides.items()}
        return self._launch(plan, {**arrays, "edited": edit.ids, "donors": edit.donors})

    def is_complete(self, events: Events) -> bool:
        return all(node.key in events.nodes for node in self.scene.awaited)

    @cached_property
    def _plain(self) -> Events:
        return self.run(Edit())

    def plain(self) -> Events:
        """An unchanged replay, which must agree with the first run before anything is blamed."""
        events = self._plain
        if not self.is_complete(events):
            raise Undecided(f"even unchanged, {why_incomplete(events)}")
        for node in self.scene.watched:
            moved = movement(node, events.nodes[node.key], self.table)
            if moved or moved.unmeasured:
                raise Undecided("the model's input differs between two unchanged runs")
        return events

    def moves(self, edited: Events, node: Node, rows: np.ndarray | None = None) -> Movement:
        """Against the first run, and then against an unchanged replay to be sure."""
        if node.key not in edited.nodes:
            raise Undecided(why_incomplete(edited))
        new = edited.nodes[node.key]
        moved = movement(node, new, self.table, rows)
        # Only replays look inside a pipeline of the user's own steps.
        if moved or moved.unmeasured or any(score.fit["custom"] for score in self.scene.scores):
            old = self.plain().nodes[node.key]
            moved = movement(old, new, self.table, rows)
            if not moved and (moved.unmeasured or UNSEEN in (old["inner"], new["inner"])):
                raise Undecided(f"the input of the model{at(node.place)} could not be compared")
        return moved

    def blame(self, edited: Events, rows: np.ndarray, side: str) -> Blame:
        return Blame(self.plain(), edited, self.links, self.table, rows, side)

    def starts(self, node: Node) -> list[Node]:
        """What a fit or a prediction was made from, in the unchanged replay."""
        twin = self.plain().nodes[node.key]
        return twin.parents if twin["step"] == "fit" else [twin["data"]["node"]]

    def push(self, columns: frozenset[str], rows: np.ndarray) -> Events:
        """Move values past their extremes or, if the script cannot take that, within them."""
        for how in ("push", "nudge"):
            edited = self.run(Edit(how, tuple(sorted(columns)), self.table.family(rows)))
            if self.is_complete(edited) or edited.ending["status"] == "timed out":
                break
        return edited

    def swap(self, rows: np.ndarray, *, keeping_shares: bool = True) -> Edit:
        """Give rows other outcomes: one another's if possible, so that no total or median moves."""
        assert self.scene.outcome
        columns, table = self.scene.outcome.columns, self.table
        draws, edited, donors = np.random.default_rng(0), [NONE], [NONE]
        cells = reduce(lambda a, b: np.where(pd.isna(a), b, a), map(table.by_id, columns))
        ranks = np.where(pd.isna(cells), -1, 0)
        known = cells[ranks == 0]
        ranks[ranks == 0] = pd.factorize(
            known.astype(str) if cells.dtype == object else known, True
        )[0]
        ours = table.family(rows)
        for first, size in {(source["first"], source["size"]) for source in table.sources}:
            pool = first + np.flatnonzero(ranks[first : first + size] >= 0)
            ids = draws.permutation(pool[np.isin(pool, ours)])
            if not len(ids):
                continue
            ids = ids[np.argsort(ranks[ids], kind="stable")]
            given = np.roll(ids, len(ids) // 2)
            if not keeping_shares or (ranks[given] == ranks[ids]).all():
                lowest, highest = pool[ranks[pool].argmin()], pool[ranks[pool].argmax()]
                given = np.where(2 * ranks[ids] > ranks[lowest] + ranks[highest], lowest, highest)
            moves = ranks[given] != ranks[ids] if len(columns) == 1 else given != ids
            edited.append(ids[moves])
            donors.append(given[moves])
        return Edit("swap", columns, np.concatenate(edited), np.concatenate(donors))


def why_incomplete(events: Events) -> str:
    ending = events.ending
    if ending["status"] == "timed out":
        return "the time limit ran out; raise --timeout"
    if ending["status"] == "died":
        return "the interpreter died"
    if ending["status"] != "failed":
        return "the script took another path, and did not reach the same fit"
    place = at(ending["place"])
    if events["refused"] and ending["error"] not in ("ValueError", "KeyError", "IndexError"):
        return f"the script needs {events['refused'][-1]['what']}{place}, which replays refuse"
    return f"the script stopped with {ending['error']}{place}"
