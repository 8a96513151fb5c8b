"""Each model's part in each scoring call, with the rows that it was trained and scored on."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from foldproof.record.steps import Role
from foldproof.tracing.events import GENERATED, Cut, Events, Node, distinct
from foldproof.tracing.links import Links
from foldproof.tracing.table import SourceTable


def bits(positions: np.ndarray) -> int:
    """A set of rows as one integer."""
    flags = np.zeros(positions.max(initial=0) + 1, dtype=bool)
    flags[positions] = True
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


@dataclass(eq=False)
class Score:
    """One model's part in one scoring call."""

    node: Node
    prediction: Node
    # None when row identity was lost.
    rows: np.ndarray | None
    trained: int
    role: Role = "evaluation"
    # The comparisons of other scores that steered it.
    choices: list["Choice"] = field(default_factory=list)
    # A hold-out's figure that is shown and steers nothing, though a later model trains on its rows.
    interim: bool = False

    @property
    def fit(self) -> Node:
        return self.prediction["model"]

    @cached_property
    def scored(self) -> int:
        return 0 if self.rows is None else bits(self.rows)

    @property
    def is_held_out(self) -> bool:
        return bool(self.scored) and not self.scored & self.trained


@dataclass(eq=False)
class Choice:
    """Scores that were compared with one another."""

    candidates: list[Score]
    # It decides which columns are taken.
    picks: bool = False

    @cached_property
    def fits(self) -> set[Node]:
        return {score.fit for score in self.candidates}

    @cached_property
    def rows(self) -> np.ndarray:
        known = {s.scored: s.rows for s in self.candidates if s.rows is not None}
        return distinct(*known.values())

    @cached_property
    def scored(self) -> int:
        return bits(self.rows)


class Scores:
    def __init__(self, events: Events, table: SourceTable, links: Links) -> None:
        self.events, self.table, self.links = events, table, links
        self.within = links.deadline.within
        self._bits: dict[Cut, int] = {}
        self.helpers = self._helpers()
        self.all: list[Score] = []
        self.by_node: dict[Node, list[Score]] = defaultdict(list)
        self.by_fit: dict[Node, list[Score]] = defaultdict(list)
        self._collect()

    def rows(self, cut: Cut | None) -> int:
        if cut is not None and cut not in self._bits:
            self._bits[cut] = bits(self.table.positions(cut.distinct))
        return self._bits[cut] if cut else 0

    def trained(self, fit: Node | None) -> int:
        rows = 0
        while fit:
            rows |= self.rows(fit["data"]["cut"])
            fit = fit["continues"]
        return rows

    def steering(self, score: Score) -> int:
        """The rows on which its model was stopped, or its choices were made."""
        rows = 0
        for cut in score.fit["stopped_on"] or ():
            rows |= self.rows(cut)
        for choice in score.choices:
            rows |= choice.scored
        return rows

    def _helpers(self) -> set[Node]:
        """Models of something other than the outcome, whose predictions fill in a predictor."""
        found = set()
        for fit in self.within(self.events.steps("fit")):
            for link in self.links.of(fit["data"]["node"]):
                base = link.step["model"]
                if base and base["target"] and fit["target"]:
                    ours, theirs = fit["target"]["origin"], base["target"]["origin"]
                    if ours and theirs and ours.isdisjoint(theirs):
                        found.add(base)
        return found

    def _collect(self) -> None:
        known = set()
        for node in self.within(self.events.steps("score")):
            cut = node["rows"]
            own = None if cut is None else self.table.positions(cut.rows)
            predictions = [p for p in node["predictions"] if p["model"] not in self.helpers]
            related = any(self.rows(cut) & self.rows(p["data"]["cut"]) for p in predictions)
            for prediction in predictions:
                rows = self._known(prediction["data"]["cut"])
                if rows is not None and own is not None and related:
                    rows = own[np.isin(own, rows, kind="table")]
                    if not len(rows):
                        continue
                if rows is None and (node["context"], prediction["context"]) in known:
                    continue  # A long loop, of which enough has been seen.
                if rows is not None:
                    known.add((node["context"], prediction["context"]))
                score = Score(node, prediction, rows, self.trained(prediction["model"]))
                self.all.append(score)
                self.by_node[node].append(score)
                self.by_fit[score.fit].append(score)

    def _known(self, cut: Cut | None) -> np.ndarray | None:
        if cut is None or ((cut.rows < 0) & (cut.rows != GENERATED)).any():
            return None
        return self.table.positions(cut.rows)
