"""The properties, tested on a script: change what must not matter, replay, and compare."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldproof.record.observations import Counterexample, Property, Replay
from foldproof.text import counted
from foldproof.tracing.blaming import SPREADS, STEADY, Route
from foldproof.tracing.classes import Classes
from foldproof.tracing.comparing import Movement
from foldproof.tracing.events import Events, Node
from foldproof.tracing.replaying import Replayer, Undecided
from foldproof.tracing.scores import Score
from foldproof.tracing.witnesses import pushing, witness

PROPERTIES: tuple[Property, ...] = (
    *("held-out-outcomes", "held-out-predictors", "other-rows", "any-outcomes", "dropped-columns"),
)


class Inapplicable(Exception):
    """There is nothing to change. The message says why."""


@dataclass
class Known:
    """What the host knows beyond the script's own events."""

    group: str | None
    time: str | None
    times: np.ndarray | None
    banned: tuple[str, ...]
    classes: Classes


class Properties:
    def __init__(self, replayer: Replayer, known: Known) -> None:
        self.replayer, self.known = replayer, known
        self.scene, self.table = replayer.scene, replayer.table
        self.outcome = frozenset(self.scene.outcome.columns if self.scene.outcome else ())
        self.slice = list(replayer.links.slice(*self.scene.inputs))
        self._pushed: Events | None = None
        self.found: list[Counterexample] = []

    def test(self) -> Iterator[Replay]:
        tests = (self.outcomes, self.predictors, self.other_rows, self.imputation, self.banned)
        for name, test in zip(PROPERTIES, tests, strict=True):
            yield self._result(name, test())

    def _result(self, name: Property, examples: Iterator[Counterexample]) -> Replay:
        found: list[Counterexample] = []
        result = Replay(name, "held", "", 1, len(self.scene.held))
        try:
            # One by one, so that what was found outlasts a later model's doubt.
            for example in examples:
                found.append(example)
        except Inapplicable as reason:
            result = Replay(name, "not-applicable", str(reason))
        except Undecided as reason:
            result = Replay(name, "unverified", str(reason))
        except Exception as error:
            # The error's text could quote a cell.
            result = Replay(name, "unverified", f"the comparison failed ({type(error).__name__})")
        # A line that uses outcomes mostly uses predictors too. That is one leak.
        places = {example.place for example in self.found}
        fresh = {(e.rule, e.place): e for e in found if e.place not in places}
        result.counterexamples = list(fresh.values())
        self.found += fresh.values()
        if result.status == "held" and fresh:
            result.status = "violated"
        elif result.status == "held" and found:
            return Replay(name, "not-applicable", "what moved is reported under another property")
        return result

    def outcomes(self) -> Iterator[Counterexample]:
        if not self.scene.outcome:
            raise Undecided("the outcome could not be traced to a column; name it with --outcome")
        if not self.outcome:
            raise Inapplicable("the outcome is derived from predictors alone")
        edit = self.replayer.swap(self.scene.held)
        edited = self.replayer.run(edit)
        if not edited["edited"] and self.replayer.is_complete(edited):
            raise Undecided("no held-out outcome could be changed")
        change = f"changing the outcome in {counted(len(edit.ids), 'held-out row')}"
        for score in self.scene.scores:
            example = self._in_training(edited, score, change) or self._in_choice(
                edited, score, change
            )
            if example := example or self._in_held_out(edited, score, change):
                example.outcomes, example.rows_changed = True, len(edit.ids)
                yield example

    def _in_training(self, edited: Events, score: Score, change: str) -> Counterexample | None:
        if not (moved := self.replayer.moves(edited, score.fit)):
            return None
        blame, starts = (
            self.replayer.blame(edited, self.scene.held, "training"),
            self.replayer.starts(score.fit),
        )
        culprit = blame.culprit(starts, self.outcome)
        route = blame.route(starts, culprit)
        rule = "outcome-in-imputation" if route.fills else "outcome-in-predictors"
        return witness(
            _steered(moved, route) or rule, change, moved, "training", culprit, score.fit
        )

    def _in_choice(self, edited: Events, score: Score, change: str) -> Counterexample | None:
        if not any(node["decision"] and node.seen & self.outcome for node in self.slice):
            return None
        blame = self.replayer.blame(edited, self.scene.held, "training")
        if not (found := blame.behind_choice(self.replayer.starts(score.fit), self.outcome)):
            return None
        rule, what = (
            ("selection-not-nested", "predictors")
            if found[1].picks
            else ("tuning-on-evaluation", "settings or cut points")
        )
        return Counterexample(
            rule, f"{change} changed the figures that chose the {what}", found[0].place
        )

    def _in_held_out(self, edited: Events, score: Score, change: str) -> Counterexample | None:
        if not (moved := self.replayer.moves(edited, score.prediction, self.scene.held)):
            return None
        blame, starts = (
            self.replayer.blame(edited, self.scene.held, "held"),
            self.replayer.starts(score.prediction),
        )
        culprit = blame.culprit(starts, self.outcome)
        if culprit and self._is_history(score, culprit, moved):
            return None
        fills = blame.route(starts, culprit).fills
        if not culprit and any(kind == "impute" for kind, _ in score.fit["parts"]):
            # Inside a pipeline. The outcome itself would have moved in every row that changed.
            fills = len(moved.rows) < edited["edited"][0]["rows"] and not moved.sampled
        rule = "outcome-in-imputation" if fills else "outcome-in-predictors"
        example = witness(rule, change, moved, "held-out predictor", culprit, score.fit)
        if not culprit and not fills:
            # Where the outcome was left among the predictors.
            example.place = score.fit["data"]["picked"] or score.fit.place
        return example

    def _is_history(self, score: Score, culprit: Node, moved: Movement) -> bool:
        """Whether only earlier rows' outcomes reach a row, as with a lag."""
        order = self.table.positions((culprit["rows"] or score.prediction["data"]["cut"]).rows)
        order = order[np.isin(order, self.scene.held)]
        if self.known.times is not None:
            order = order[np.argsort(self.known.times[order], kind="stable")]
        if not len(at := np.flatnonzero(np.isin(order, moved.rows))):
            return False
        middle = at[len(at) // 2]
        edited = self.replayer.run(self.replayer.swap(order[middle:], keeping_shares=False))
        return not self.replayer.moves(edited, score.prediction, order[: middle + 1])

    def _pushed_run(self) -> Events:
        if self.scene.resample:
            raise Inapplicable("a bootstrap need repeat only the steps that learn from outcomes")
        if self._pushed is None:
            columns = self.scene.seen - self.outcome - {self.known.group, self.known.time}
            # Noise drawn for a shuffled table is not in the order of its source.
            read = {c["name"] for s in self.table.sources if not s["drawn"] for c in s["columns"]}
            self._pushed = self.replayer.push(columns & read or columns, self.replayer.changed)
        if not self._pushed["edited"] and self.replayer.is_complete(self._pushed):
            if not self.scene.seen:
                raise Undecided("the predictors could not be traced to columns of the data")
            raise Inapplicable("the held-out rows have no predictor that can be changed")
        return self._pushed

    def predictors(self) -> Iterator[Counterexample]:
        edited, rows = self._pushed_run(), self.replayer.changed
        change = pushing(edited, len(rows))
        for score in self.scene.scores:
            moved = self.replayer.moves(edited, score.fit)
            if not moved and not self._draws_on(STEADY + SPREADS):
                continue
            blame, starts = (
                self.replayer.blame(edited, rows, "training"),
                self.replayer.starts(score.fit),
            )
            if moved:
                culprit = blame.culprit(starts)
                route = blame.route(starts, culprit)
                rule = _steered(moved, route) or self._learning(
                    culprit, route, "preprocessing-not-nested"
                )
                example = witness(rule, change, moved, "training", culprit, score.fit)
            elif culprit := blame.behind_fill(starts):
                text = f"{change} changed the figures behind an imputed value"
                example = Counterexample("preprocessing-not-nested", text, culprit.place)
            elif culprit := blame.behind_filter(starts):
                text = f"{change} changed the figures that chose the predictors"
                example = Counterexample("selection-not-nested", text, culprit.place)
            else:
                continue
            example.rows_changed = len(rows)
            yield example

    def _draws_on(self, names: tuple[str, ...]) -> bool:
        """Whether such a statistic of held-out rows has a part in the model's input."""
        cuts = (node["over"] for node in self.slice if node.name in names and node["over"])
        return any(np.isin(self.table.positions(cut.rows), self.scene.held).any() for cut in cuts)

    def _learning(self, culprit: Node | None, route: Route, rule: str) -> str:
        """A fill computed within one class uses the outcome, though no replay can move its rows."""
        cut: Any = culprit and (
            culprit["over"] or culprit["rows"] or (culprit["data"] or {}).get("cut")
        )
        return (
            "outcome-in-imputation"
            if route.fills and self.known.classes.is_one_class(cut)
            else rule
        )

    def other_rows(self) -> Iterator[Counterexample]:
        edited, rows = self._pushed_run(), self.replayer.changed
        change = pushing(edited, len(rows))
        for score in self.scene.scores:
            if self.replayer.moves(edited, score.fit):
                continue
            moved = self.replayer.moves(edited, score.prediction, self.replayer.unchanged)
            if not moved and not self._draws_on(STEADY):
                continue
            blame, starts = (
                self.replayer.blame(edited, rows, "unchanged"),
                self.replayer.starts(score.prediction),
            )
            culprit = blame.culprit(starts) if moved else blame.behind_fill(starts)
            if self._is_local(culprit) if culprit else not moved:
                continue
            route = blame.route(starts, culprit)
            rule = self._learning(culprit, route, "preprocessing-refitted")
            example = witness(rule, change, moved, "other held-out", culprit, score.prediction)
            example.rows_changed = len(rows)
            yield example

    def _is_local(self, culprit: Node) -> bool:
        """A lag, or a patient's own mean, draws on other rows by design."""
        cut = culprit["rows"]
        both_sides = cut and np.isin(self.table.positions(cut.rows), self.replayer.training).any()
        return bool(culprit["local"] or both_sides or self.known.group in culprit.seen)

    def imputation(self) -> Iterator[Counterexample]:
        if any(example.rule == "outcome-in-imputation" for example in self.found):
            raise Inapplicable("held-out outcomes move imputed values already")
        if not self.outcome & self.scene.seen:
            raise Inapplicable("the outcome has no part in the model's input")
        nodes = self.replayer.plain().nodes.values()
        if not any(node["fill"] and node.seen & self.outcome for node in nodes):
            raise Inapplicable("the outcome has no part in any imputed value")
        edit = self.replayer.swap(self.replayer.training)
        edited = self.replayer.run(edit)
        for score in self.scene.scores:
            if not (moved := self.replayer.moves(edited, score.fit)):
                continue
            blame = self.replayer.blame(edited, self.replayer.training, "training")
            starts = self.replayer.starts(score.fit)
            if (fill := blame.moved_fill(starts)) and not fill.seen <= self.outcome:
                change = f"changing the outcome in {len(edit.ids):,} training rows"
                culprit = blame.culprit([fill], self.outcome)
                example = witness("outcome-in-imputation", change, moved, "training", culprit, fill)
                example.outcomes = example.training_only = True
                yield example

    def banned(self) -> Iterator[Counterexample]:
        columns = self.scene.seen.intersection(self.known.banned)
        if not columns:
            raise Inapplicable("no banned column has a part in the model's input")
        edited = self.replayer.push(columns, self.replayer.training)
        for score in self.scene.scores:
            if moved := self.replayer.moves(edited, score.fit):
                change = f"changing {', '.join(sorted(columns))}"
                yield witness("forbidden-predictor", change, moved, "training", None, score.fit)


def _steered(moved: Movement, route: Route) -> str | None:
    if route.picks:
        return "selection-not-nested"
    return (
        "tuning-on-evaluation" if moved.settings and not (moved.values or moved.columns) else None
    )
