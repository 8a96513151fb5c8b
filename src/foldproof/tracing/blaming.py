"""Finds the earliest statement, feeding a model, at which two replays part."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from foldproof.tracing.events import Cut, Events, Node, ancestry
from foldproof.tracing.links import Links, picks
from foldproof.tracing.table import SourceTable

# Statistics that mostly stay put when some rows change.
STEADY = ("mode", "median", "nanmedian", "quantile", "percentile", "value_counts")
# Statistics by which columns are thinned out, with no outcome.
SPREADS = (
    *("var", "std", "nanvar", "nanstd", "cov", "corr", "corrcoef", "corrwith", "pearsonr"),
    *("spearmanr", "variance_inflation_factor"),
)


@dataclass(frozen=True)
class Route:
    """What a value does on its way to a model."""

    picks: bool = False
    fills: bool = False
    decided: bool = False


class Blame:
    """`side` names the rows on which to compare: training, held or unchanged."""

    def __init__(
        self,
        plain: Events,
        edited: Events,
        links: Links,
        table: SourceTable,
        rows: np.ndarray,
        side: str,
    ) -> None:
        self.plain, self.edited, self.links, self.side = plain, edited, links, side
        self.changed = table.family(rows)

    def differs(self, node: Node) -> bool | None:
        """None for a node that was not measured."""
        if node["step"] == "fit":
            return self.touches(node["data"]["cut"]) or None
        other = self.edited.nodes.get(node.key)
        measure = self.side if node[self.side] is not None else "whole"
        if other is None or node[measure] is None or other[measure] is None:
            return None
        return not _same(node[measure], other[measure])

    def touches(self, cut: Cut | None) -> bool:
        return cut is not None and bool(np.isin(cut.rows, self.changed).any())

    def culprit(self, starts: list[Node], outcome: frozenset[str] = frozenset()) -> Node | None:
        """The outcome differs wherever it is carried, which is no fault until it is used."""

        def suspect(node: Node) -> bool:
            carried = node["rows"] and node.seen <= outcome and not (node["fresh"] or node["local"])
            return bool(self.differs(node)) and not carried

        # A quiet value passes nothing on. But a choice may stay put, and what it steers move.
        connected = ancestry(
            starts, lambda n: self.links.is_open(n) and self.differs(n) is not False
        )
        found = [*filter(suspect, connected)] or [*filter(suspect, self.links.slice(*starts))]
        return _earliest(found)

    def routes(self, starts: list[Node]) -> Iterator[tuple[Node, Route]]:
        waiting = [(node, Route()) for node in starts]
        seen = set(waiting)
        while waiting:
            yield (state := waiting.pop())
            node, route = state
            if not self.links.is_open(node) or (node["layout"] and not route.picks):
                continue
            for position, parent in enumerate(node.parents):
                # A later fill of gaps does not make an imputer of what made the column.
                filling = node["fill"] and (position or self._fills_itself(node))
                onward = Route(
                    route.picks or picks(node, position),
                    route.fills or bool(filling),
                    route.decided or bool(node["decision"]),
                )
                if (parent, onward) not in seen:
                    seen.add((parent, onward))
                    waiting.append((parent, onward))

    def _fills_itself(self, node: Node) -> bool:
        """Whether the column was quiet until its gaps were filled."""
        other = self.edited.nodes.get(node.key)
        if not (other and node["unfilled"] and other["unfilled"]):
            return not node["unfilled"]
        return _same(node["unfilled"][self.side], other["unfilled"][self.side])

    def route(self, starts: list[Node], culprit: Node | None) -> Route:
        if culprit is None:
            return Route()
        found = [route for node, route in self.routes(starts) if node is culprit]
        kinds = [kind for kind, _ in culprit["parts"] or ()] if culprit["step"] == "prepare" else []
        return Route(
            any(route.picks for route in found) or "select" in kinds,
            bool(culprit["fill"] and self._fills_itself(culprit))
            or "impute" in kinds
            or (bool(found) and all(r.fills for r in found)),
        )

    def behind_choice(
        self, starts: list[Node], outcome: frozenset[str]
    ) -> tuple[Node, Route] | None:
        """An association with the outcome that moved, though the choice made from it did not."""
        found = [
            (node, route)
            for node, route in self.routes(starts)
            if route.decided
            and node.seen & outcome
            and node.seen - outcome
            and self.touches(node["over"])
            and self.differs(node)
        ]
        return min(found, key=lambda pair: pair[0].id, default=None)

    def behind_filter(self, starts: list[Node]) -> Node | None:
        """A spread or a correlation of the changed rows that picks columns, though they stayed."""
        found = [
            node
            for node, route in self.routes(starts)
            if route.picks and route.decided and node.name in SPREADS and self.touches(node["over"])
        ]
        return _earliest(filter(self.differs, found))

    def behind_fill(self, starts: list[Node]) -> Node | None:
        """A mode or a median of the changed rows that fills gaps, though it stayed put."""
        found = [
            node
            for node, route in self.routes(starts)
            if route.fills
            and node.name in STEADY
            and not node["grouped"]
            and self.touches(node["over"])
            and self.differs(node)
        ]
        return _earliest(found)

    def moved_fill(self, starts: list[Node]) -> Node | None:
        """The first fill whose values moved while the column that it fills did not."""
        fills = (node for node in self.links.slice(*starts) if node["fill"] and self.differs(node))
        return _earliest(filter(self._fills_itself, fills))


def _earliest(nodes: Iterable[Node]) -> Node | None:
    return min(nodes, key=lambda node: node.id, default=None)


def _same(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-11, abs_tol=1e-11)
