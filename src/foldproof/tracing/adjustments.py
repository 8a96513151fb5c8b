"""Finds predictions that outcomes may have changed on their way from the model to a score.

A metric mixes predictions with outcomes too. So what counts is the value that is set against the
outcomes, and whether they had a part in it before that.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from foldproof.tracing.events import Node, ancestry
from foldproof.tracing.scores import Scores

# With the outcomes as the other operand, these begin a metric.
COMPARISONS = {"sub", "subtract", "eq", "equal", "ne", "not_equal", "and_", "logical_and", "xor"}
PRODUCTS = {"mul", "multiply"}


@dataclass
class Adjustment:
    # Predictions in which outcomes have a part, and the computation that sets them against those.
    value: Node
    meeting: Node
    # It is plainly the prediction that is scored, and not some term of a metric.
    plain: bool


class Adjustments:
    def __init__(self, scores: Scores, outcome: frozenset[str]) -> None:
        self.links, self.outcome = scores.links, outcome
        targets = (fit["target"]["node"] for fit in scores.events.steps("fit") if fit["target"])
        coding = set(self.links.slice(*targets))
        # Outcomes have a part in these, other than through a model's predictions.
        self.carrying: set[Node] = set()
        # What draws on several rows, other than to code the outcome.
        self._pooled: set[Node] = set()
        # Predictions that have met their own rows' outcomes: in any way, and as a metric does.
        self._met: set[Node] = set()
        self._compared: set[Node] = set()
        for node in scores.within(scores.events.in_order):
            if not self.links.is_open(node) or node["layout"]:
                continue
            pools = node["over"] or node["step"] or node["local"] or node.name == "groupby"
            if node not in coding and (pools or not self._pooled.isdisjoint(node.parents)):
                self._pooled.add(node)
            if self._carries(node):
                self.carrying.add(node)
                self._note_meeting(node)

    def _carries(self, node: Node) -> bool:
        if node["step"] == "predict":
            return False
        # What single scores steer is a choice, and `choices` judges it. A table by group is not.
        if node["step"] == "score" and (node["metric"] or not node["curve"]):
            return False
        return bool(self.outcome & node.brings) or not self.carrying.isdisjoint(node.parents)

    def is_truth(self, node: Node) -> bool:
        """Whether it is made of each row's own outcome, with no other row's."""
        return node in self.carrying and node not in self._pooled and not node.predicted

    def _meets(self, node: Node) -> bool:
        columns = (one for one, origin in node["beside"] or () if origin & self.outcome)
        return any(one not in self._pooled for one in columns) or any(
            map(self.is_truth, node.parents)
        )

    def _note_meeting(self, node: Node) -> None:
        if not node.predicted:
            return
        meets = self._meets(node)
        if meets or not self._met.isdisjoint(node.parents):
            self._met.add(node)
        compares = meets and node.name in COMPARISONS | PRODUCTS
        if compares or not self._compared.isdisjoint(node.parents):
            self._compared.add(node)

    def behind(self, score: Node) -> Iterator[Adjustment]:
        for node in (score, *self.path(*score.parents)):
            for value in node.parents:
                if value.predicted and value in self.carrying:
                    yield from self._at(node, value)

    def path(self, *nodes: Node) -> list[Node]:
        """The predictions among and behind these in which outcomes have a part, in order."""

        def follow(node: Node) -> bool:
            return node.predicted and node in self.carrying

        return sorted(filter(follow, ancestry(nodes, follow)), key=lambda node: node.id)

    def sources(self, value: Node) -> list[Node]:
        """All by which outcomes reach a value."""
        return [n for n in ancestry([value], self.carrying.__contains__) if n in self.carrying]

    def _at(self, node: Node, value: Node) -> Iterator[Adjustment]:
        meets = self._meets(node)
        if node["metric"]:
            if self.outcome & (node["truth"] or frozenset()):
                yield Adjustment(value, node, plain=True)
        elif meets and node.name in COMPARISONS:
            if value not in self._compared:
                yield Adjustment(value, node, plain=True)
        # Predictions that are summed up by class have not been changed.
        elif value not in self._met and self.path(value)[0].name != "groupby":
            cuts = ancestry([node["rows"]] if node["step"] and node["rows"] else [])
            if meets or any(self.outcome & (cut["sieve"] or frozenset()) for cut in cuts):
                yield Adjustment(value, node, plain=False)
