"""For each computation, the nearest steps behind it, and the way by which they reach it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from foldproof.tracing.deadline import Deadline
from foldproof.tracing.events import Cut, Events, Node, ancestry
from foldproof.tracing.table import SourceTable

SORTS = ("sorted", "sort", "sort_values", "argsort", "rank")
ALTERING = ("step", "pick", "layout", "settings", "decision", "end")


class Link(NamedTuple):
    step: Node
    # It decides which columns are taken.
    picks: bool = False
    # It sets an estimator's settings.
    sets: bool = False
    # The first comparison or ranking that it goes through, and whether one item is taken of that.
    decision: Node | None = None
    narrowed: bool = False


class Links:
    def __init__(self, events: Events, table: SourceTable, deadline: Deadline) -> None:
        self.deadline = deadline
        scored = [node["rows"] for node in events.steps("score") if node["rows"]]
        cuts: set[Cut] = {*table.lineage, *ancestry(scored)}
        # Masks that filter or split the rows. The properties start after those.
        self.masks = {cut["digest"] for cut in cuts if cut["digest"] is not None}
        self._behind: dict[Node, frozenset[Link]] = {}
        # For a best-so-far comparison, the last one at its place that has a part in it.
        self.follows: dict[Node, Node] = {}
        uses = Counter(parent for node in events.nodes.values() for parent in node.parents)
        # A list that grows is a chain of nodes used once. A set for each would be quadratic.
        for node in deadline.within(events.in_order):
            if uses[node] > 1 or not self._passes_on(node):
                self.behind(node)

    def of(self, *nodes: Node) -> set[Link]:
        """The nodes themselves if they are steps, or else the steps behind them."""
        return {link for node in nodes for link in self._through(node)}

    def behind(self, node: Node) -> frozenset[Link]:
        if node not in self._behind:
            self._behind[node] = self._gather(node)
        return self._behind[node]

    def is_open(self, node: Node) -> bool:
        return node["gate"] is None or node["gate"] not in self.masks

    def slice(self, *nodes: Node) -> Iterator[Node]:
        return ancestry(nodes, self.is_open)

    def _through(self, node: Node) -> frozenset[Link]:
        return frozenset([Link(node)]) if node["step"] else self.behind(node)

    def _passes_on(self, node: Node) -> bool:
        """Whether its links are just those of its parents."""
        return self.is_open(node) and not any(node[fact] for fact in ALTERING)

    def _merged(self, start: Node) -> frozenset[Link]:
        found, waiting = set(), [start]
        while waiting:
            node = waiting.pop()
            if node["step"] or node in self._behind:
                found.add(self._through(node))
            else:
                waiting += node.parents
        return found.pop() if len(found) == 1 else frozenset().union(*found)

    def _gather(self, node: Node) -> frozenset[Link]:
        if not self.is_open(node):
            return frozenset()
        found: list[frozenset[Link]] = []
        for position, parent in enumerate(node.parents):
            links = self._merged(parent)
            if picks(node, position):
                links = frozenset(link._replace(picks=True) for link in links)
            found.append(links)
        links = found[0] if len(found) == 1 else frozenset().union(*found)
        if node["layout"]:
            # A table's column names and length tell only of what chose them.
            links = frozenset(k for k in links if k.picks or k.step["step"] == "choose")
        if node["settings"]:
            links = frozenset(link._replace(sets=True) for link in links)
        if node["decision"]:
            links = self._without_earlier_rounds(node, links)
            links = frozenset(k if k.decision else k._replace(decision=node) for k in links)
        if node["end"] or (node["decision"] and node.name not in SORTS):
            links = frozenset(
                k._replace(narrowed=True) if k.decision and not k.narrowed else k for k in links
            )
        return links

    def _without_earlier_rounds(self, node: Node, links: frozenset[Link]) -> frozenset[Link]:
        """The last round of a contest stands for the one before, or the sets would be quadratic."""
        rounds = [k.decision for k in links if k.decision and k.decision.site == node.site]
        if not rounds:
            return links
        last = self.follows[node] = max(rounds, key=lambda decision: decision.id)
        if (before := self.follows.get(last)) is None:
            return links
        return frozenset(k for k in links if k.decision is not before or k.step["step"] != "score")


def picks(node: Node, position: int) -> bool:
    """Whether a parent says which columns to take, as against being one of them."""
    return bool(node["pick"]) and position >= node.facts.get("own", 1)
