"""Held-out outcomes must not move predictions after the model has made them, either."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np

from foldproof.record.observations import Counterexample, Replay
from foldproof.text import counted
from foldproof.tracing.adjustments import Adjustment, Adjustments
from foldproof.tracing.blaming import Blame
from foldproof.tracing.events import Events, Node, ancestry, at, distinct
from foldproof.tracing.outcomes import Outcome, as_scored
from foldproof.tracing.replaying import Edit, Launch, Replayer, Undecided, why_incomplete
from foldproof.tracing.scenes import MOST_SCENES, Scene
from foldproof.tracing.scores import Score, Scores

THRESHOLDS = ("gt", "ge", "lt", "le")


class Blends:
    def __init__(
        self, scores: Scores, outcome: Outcome, launch: Launch, times: np.ndarray | None
    ) -> None:
        self.scores, self.outcome, self.launch, self.times = scores, outcome, launch, times
        truths = (score.node["truth"] or () for score in scores.all)
        # A file of held-out rows may have the outcome under another name.
        renamed = frozenset().union(*truths) - {
            name for score in scores.all for name in score.fit["data"]["origin"]
        }
        self.columns = frozenset(outcome.columns) | renamed
        self.adjustments = Adjustments(scores, self.columns)

    def test(self, among: list[Score]) -> Iterator[Replay]:
        ways, places = self._ways(among), set()
        for suspects in ways[:MOST_SCENES]:
            result = Replay("held-out-outcomes", "held", "", 1, suspects[0][0].scored.bit_count())
            # Both ends of a loop, as one of them may give the outcomes no weight.
            ends = suspects[:: max(len(suspects) - 1, 1)]
            try:
                example = next(filter(None, (self._test(*end) for end in ends)), None)
            except Undecided as reason:
                yield Replay(result.property, "unverified", str(reason))
                continue
            if example is None:
                yield result
            elif example.place not in places:
                places.add(example.place)
                result.status, result.counterexamples = "violated", [example]
                yield result
        if len(ways) > MOST_SCENES:
            cause = f"only {MOST_SCENES} of {len(ways)} ways of adjusting predictions were replayed"
            yield Replay("held-out-outcomes", "unverified", cause)

    def _ways(self, among: list[Score]) -> list[list[tuple[Score, Adjustment]]]:
        """The adjusted scores, by the statements that adjust them. The plainest come first."""
        scores, sources_of, made_of = self.scores, cache(self.adjustments.sources), cache(_behind)
        found = {n: list(self.adjustments.behind(n)) for n in scores.within(list(scores.by_node))}
        original = {score.prediction for score in scores.all if not found[score.node]}
        pairs = [(s, one) for s in among if s.is_held_out for one in found[s.node]]
        pairs.sort(key=lambda pair: not pair[1].plain)
        ways: dict[tuple[object, bool], dict[object, tuple[Score, Adjustment]]] = defaultdict(dict)
        for score, adjustment in scores.within(pairs):
            if score.prediction not in made_of(adjustment.value):
                continue
            sources = sources_of(adjustment.value)
            if score.prediction in original and self._recalibrates(score, adjustment, sources):
                continue
            # One line may learn from training rows in one round of a loop, and from others next.
            way = frozenset(
                (node.site, bool(scores.rows(node["over"]) & score.scored))
                for node in sources
                if node["over"] or (node.predicted and node.name != "getitem")
            )
            ways[way, adjustment.plain].setdefault(
                (adjustment.value, score.scored), (score, adjustment)
            )
        # A way that a plain score decides needs no second opinion.
        return [
            list(suspects.values())
            for (way, plain), suspects in ways.items()
            if plain or (way, True) not in ways
        ]

    def _is_uniform(self, score: Score, sources: list[Node]) -> bool:
        """Every row gets the same change, from figures of all the scored rows together."""
        cuts = (node["over"] for node in sources if node["over"])
        return not any(
            (node.predicted and (node.brings or node["partly"])) or node["cells"] or node["grouped"]
            for node in sources
        ) and not any(score.scored & ~self.scores.rows(cut) for cut in cuts)

    def _recalibrates(self, score: Score, adjustment: Adjustment, sources: list[Node]) -> bool:
        return self._is_uniform(score, sources) and not self._is_threshold(adjustment)

    def _is_threshold(self, adjustment: Adjustment) -> bool:
        return self.adjustments.path(adjustment.value)[0].name in THRESHOLDS

    def _replayer(self, score: Score, held: np.ndarray) -> Replayer:
        outcome = as_scored(self.outcome, self.scores.table, score.node, held)
        scene = Scene(held, outcome, False, [score], [score.node])
        return Replayer(scene, self.scores, self.launch)

    def _test(self, score: Score, adjustment: Adjustment) -> Counterexample | None:
        assert score.rows is not None
        held = distinct(score.rows)
        replayer = self._replayer(score, held)
        # A swap moves no total. Turning an odd number of outcomes round does.
        turned = replayer.swap(held[: len(held) // 2 | 1], keeping_shares=False)
        for edit in (replayer.swap(held), turned):
            if not (edited := self._moving(replayer, edit, adjustment)):
                continue
            blame = replayer.blame(edited, held, "held")
            value = blame.plain.nodes[adjustment.value.key]
            if blame.differs(blame.plain.nodes[score.prediction.key]):
                raise Undecided(
                    f"the predictions adjusted{at(value.place)} move with held-out outcomes already"
                )
            sources = self.adjustments.sources(adjustment.value)
            culprit = self._culprit(blame, sources) or value
            if culprit["local"] and self._is_history(score, adjustment, culprit):
                return None
            if not adjustment.plain:
                raise Undecided(
                    f"held-out outcomes change the predictions{at(value.place)}, which may or may "
                    "not be part of the metric; score them with sklearn.metrics to find out"
                )
            change = f"changing the outcome in {counted(len(edit.ids), 'held-out row')}"
            cut = self._is_threshold(adjustment) and self._is_uniform(score, sources)
            return Counterexample(
                "tuning-on-evaluation" if cut else "outcome-in-predictors",
                f"{change} changed the predictions that are scored{at(score.node.place)}",
                culprit.place,
                rows_changed=len(edit.ids),
                outcomes=True,
            )
        return None

    def _culprit(self, blame: Blame, sources: list[Node]) -> Node | None:
        used = (node for node in sources if not self.adjustments.is_truth(node))
        twins = filter(None, (blame.plain.nodes.get(node.key) for node in used))
        return min(filter(blame.differs, twins), key=lambda node: node.id, default=None)

    def _moving(self, replayer: Replayer, edit: Edit, adjustment: Adjustment) -> Events | None:
        """The edited replay, if the adjusted predictions of the held-out rows differ in it."""
        edited = replayer.run(edit)
        if not replayer.is_complete(edited):
            raise Undecided(why_incomplete(edited))
        if not edited["edited"]:
            raise Undecided("no held-out outcome could be changed")
        moved = _differs(replayer.blame(edited, replayer.scene.held, "held"), adjustment)
        if moved is None:
            raise Undecided(f"the predictions{at(adjustment.value.place)} could not be compared")
        return edited if moved else None

    def _is_history(self, score: Score, adjustment: Adjustment, culprit: Node) -> bool:
        """Whether only earlier rows' outcomes reach a row, as with a lag."""
        assert score.rows is not None
        order = self.scores.table.positions(culprit["rows"].rows) if culprit["rows"] else score.rows
        order = order[np.isin(order, score.rows)]
        if self.times is not None:
            order = order[np.argsort(self.times[order], kind="stable")]
        middle = len(order) // 2
        replayer = self._replayer(score, order[: middle + 1])
        edit = replayer.swap(order[middle:], keeping_shares=False)
        return not self._moving(replayer, edit, adjustment)


def _behind(value: Node) -> set[Node]:
    """Back to the predictions that it holds."""
    return set(ancestry([value], lambda node: node.predicted and not node["step"]))


def _differs(blame: Blame, adjustment: Adjustment) -> bool | None:
    old, new = (run.nodes.get(adjustment.meeting.key) for run in (blame.plain, blame.edited))
    if old and new and old["estimates"] and new["estimates"]:
        return not np.allclose(old["estimates"], new["estimates"], rtol=1e-11, atol=1e-11)
    value = blame.plain.nodes.get(adjustment.value.key)
    # A subscript is not measured, and changes no value.
    while value and value["held"] is None and value.name == "getitem" and value.parents:
        value = value.parents[0]
    return blame.differs(value) if value and value["held"] is not None else None
