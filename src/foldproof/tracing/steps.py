"""Turns the agent's graph of computations into the record's graph of steps."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from foldproof.record.steps import Location, Step, StepKind
from foldproof.tracing.classes import Classes
from foldproof.tracing.events import Cut, Node, ancestry, distinct
from foldproof.tracing.links import Link
from foldproof.tracing.outcomes import Outcome
from foldproof.tracing.scores import Choice, Score, Scores


class Steps:
    """Each method adds a step once, after its inputs, and gives its id."""

    def __init__(self, scores: Scores, winners: Iterable[Choice], outcome: Outcome | None) -> None:
        self.scores, self.table, self.links = scores, scores.table, scores.links
        self.outcome = outcome
        self.steps: dict[str, Step] = {}
        self._made: dict[Any, list[str]] = {}
        self._culls: dict[Node, list[str]] = {}
        self._positions: dict[Cut, np.ndarray] = {}
        self.classes = Classes(self.table, outcome)
        self._order = {name: n for n, name in enumerate(self.table.names)}
        # In the order of the run, so that a long chain of steps needs no deep recursion.
        for fit in scores.events.steps("fit"):
            self.model(fit)
        made = {score: self.score(score) for score in scores.all}
        self.interim = [step for score, step in made.items() if score.interim]
        for choice in winners:
            first = choice.candidates[0]
            self.score(
                Score(first.node, first.prediction, first.rows, first.trained, choices=[choice])
            )

    def add(
        self,
        kind: StepKind,
        name: str,
        place: Location,
        rows: Any,
        inputs: Iterable[str],
        **fields: Any,
    ) -> str:
        self.links.deadline.check()
        if isinstance(rows, Cut):
            if rows not in self._positions:
                self._positions[rows] = self.table.positions(rows.rows)
            fields["generated"] = int((rows.rows < 0).sum())
            rows = self._positions[rows] if len(self._positions[rows]) else None
        inputs = tuple(dict.fromkeys(inputs))
        step = Step(
            f"{kind}-{len(self.steps)}", kind, name, rows, inputs=inputs, place=place, **fields
        )
        self.steps[step.id] = step
        return step.id

    def columns(self, origin: frozenset[str]) -> tuple[str, ...]:
        """Whether the outcome is really among them is for the replays to say."""
        outcome = self.outcome.columns if self.outcome and self.outcome.recoded else ()
        names = (name for name in origin if name in self._order and name not in outcome)
        return tuple(sorted(names, key=self._order.__getitem__))

    def inputs(self, links: Iterable[Link]) -> Iterator[str]:
        for link in sorted(links, key=lambda link: (link.step.id, link.picks)):
            node = link.step
            if node["step"] == "prepare":
                yield from self.prepared(node)
            elif node["step"] == "predict":
                yield from self.predicted(node)
            elif node["step"] == "fit":
                yield from self.learned(link)
            elif node["step"] == "choose":
                if node not in self._made:
                    inputs = self.inputs(self.links.behind(node))
                    self._made[node] = [
                        self.add("choose", node["name"], node.place, node["rows"], inputs)
                    ]
                yield from self._made[node]

    def prepared(self, node: Node) -> list[str]:
        if node not in self._made:
            data = node["data"]
            made = list(self.inputs(self.links.of(data["node"])))
            # One that was fitted on constants has learned nothing from the data.
            for kind, name in dict.fromkeys(map(tuple, node["parts"])) if node.seen else ():
                # A pipeline hands y to every step, though few look at it.
                supervised = node["supervised"] and (
                    kind != "preprocess" or len(node["parts"]) == 1
                )
                outcomes = (
                    self.classes.is_one_class(data["cut"])
                    if kind == "impute"
                    else supervised and kind != "transform"
                )
                made = [
                    self.add(
                        kind,
                        name,
                        node.place,
                        data["cut"],
                        made,
                        columns=self.columns(data["origin"]),
                        outcomes=bool(outcomes),
                    )
                ]
            self._made[node] = made
        return self._made[node]

    def predicted(self, node: Node) -> list[str]:
        if node not in self._made:
            fit, data = node["model"], node["data"]
            inputs = [*self.model(fit), *self.inputs(self.links.of(data["node"]))]
            kind: StepKind = "transform" if fit in self.scores.helpers else "predict"
            self._made[node] = [self.add(kind, fit["name"], node.place, data["cut"], inputs)]
        return self._made[node]

    def learned(self, link: Link) -> list[str]:
        """A model whose coefficients, importances or settings are used for another."""
        fit, key = link.step, (link.step, link.picks)
        tuned = fit["search"] or fit["stopped_on"] or fit["name"].endswith("CV")
        if not link.picks and not (link.sets and (tuned or link.decision)):
            return []
        if key not in self._made:
            data = fit["data"]
            kind: StepKind = "select" if link.picks else "choose"
            made = self.add(
                kind, fit["name"], fit.place, data["cut"], self.model(fit), outcomes=True
            )
            stops = [i for i in self.steps[self.model(fit)[-1]].inputs if i.startswith("choose")]
            self._made[key] = [made, *(stops if fit["stopped_on"] else ())]
            if link.decision and not link.picks:
                self._made[key] += [
                    self.add("choose", "a learning curve", fit.place, cut, (), outcomes=True)
                    for cut in fit["watched"] or ()
                ]
        return self._made[key]

    def model(self, fit: Node) -> list[str]:
        if fit in self._made:
            return self._made[fit]
        data, place = fit["data"], fit.place
        cut, columns = data["cut"], self.columns(data["origin"])
        links = self.links.behind(fit)
        inputs = [*self.inputs(links), *self.resampled(cut)]
        inputs += self.model(fit["continues"]) if fit["continues"] else []
        for kind, name in dict.fromkeys(map(tuple, fit["parts"])):
            inputs = [
                self.add(
                    kind,
                    name,
                    place,
                    cut,
                    inputs,
                    columns=columns,
                    outcomes=kind in ("select", "resample"),
                )
            ]
        if fit["search"]:
            inputs.append(self.add("choose", "a search", place, cut, inputs, outcomes=True))
        for stop in fit["stopped_on"] or ():
            inputs.append(self.add("choose", "early stopping", place, stop, (), outcomes=True))
        bases = {link.step["model"]["context"] for link in links if link.step["model"]}
        sort: StepKind = "fit"
        if fit in self.scores.helpers:
            sort = "impute"
        elif fit["calibrator"] or (
            len(bases) == 1
            and not columns
            and len(data["layout"][1]) <= 2
            and self._one_base(links)
        ):
            sort = "calibrate"
        fields = {
            "columns": columns,
            "outcomes": sort != "impute",
            "weighted": bool(fit["weighted"]),
        }
        made = self._made[fit] = [
            self.add(sort, fit["name"], place, cut, inputs, model=fit["name"], **fields)
        ]
        # A search scores its candidates, and early stopping its rounds, out of sight.
        for rows in [cut] if fit["search"] else fit["stopped_on"] or ():
            self.add("score", fit["name"], place, rows, made, role="validation", model=fit["name"])
        return made

    def _one_base(self, links: Iterable[Link]) -> bool:
        return len({link.step["model"]["options"] for link in links if link.step["model"]}) == 1

    def chosen(self, choice: Choice) -> list[str]:
        if choice not in self._made:
            first = next((s for s in choice.candidates if s.is_held_out), choice.candidates[0])
            place, fits = first.node.place, dict.fromkeys(s.fit for s in choice.candidates)
            inputs = [one for fit in fits for one in self.model(fit)]
            name = f"a comparison of {first.node.name} scores".replace("score scores", "scores")
            made = [self.add("choose", name, place, choice.rows, inputs, outcomes=True)]
            if choice.picks and (cut := first.fit["data"]["cut"]):
                rows = distinct(choice.rows, self.table.positions(cut.rows))
                made.append(self.add("select", name, place, rows, made, outcomes=True))
            self._made[choice] = made
        return self._made[choice]

    def score(self, score: Score) -> str:
        data = score.prediction["data"]
        inputs = [*self.model(score.fit), *self.inputs(self.links.of(data["node"]))]
        # A step that the score's own rows steered is the only fault to find with them.
        for choice in score.choices if score.role != "validation" else ():
            inputs += self.chosen(choice)
        inputs += [*self.resampled(data["cut"]), *self.split(score), *self.culled(score)]
        generated = int((data["cut"].rows < 0).sum()) if data["cut"] else 0
        fields = {"role": score.role, "model": score.fit["name"], "generated": generated}
        return self.add("score", score.node.name, score.node.place, score.rows, inputs, **fields)

    def split(self, score: Score) -> list[str]:
        """The first cut that holds the scored rows and none of the training rows."""
        cut = score.prediction["data"]["cut"]
        cuts = sorted(ancestry(one for one in (cut, score.node["rows"]) if one), key=lambda c: c.id)
        for one in cuts:
            rows = self.scores.rows(one)
            if rows & score.scored and not rows & score.trained and not one["source"]:
                if (one, "split") not in self._made:
                    name = "a selection of rows" if one.name == "getitem" else one.name
                    place = one["splitter"] or one.place
                    self._made[one, "split"] = [self.add("split", name, place, one, ())]
                return self._made[one, "split"]
        return []

    def culled(self, score: Score) -> list[str]:
        """Rows were dropped because a model got them wrong, and no score of this one has them."""
        if score.fit not in self._culls:
            held_out = (one for one in self.scores.by_fit[score.fit] if one.is_held_out)
            cuts = {one.prediction["data"]["cut"] for one in held_out}
            filters = [{one for one in ancestry([cut]) if one["by_errors"]} for cut in cuts]
            name = "dropping rows by a model's errors"
            self._culls[score.fit] = [
                self.add("choose", name, cut.place, cut.parents[0], (), outcomes=True)
                for cut in sorted(set.intersection(*filters or [set()]), key=lambda cut: cut.id)
            ]
        return self._culls[score.fit]

    def resampled(self, cut: Cut | None) -> list[str]:
        if not (found := self.classes.rebalanced(cut)):
            return []
        if found not in self._made:
            rows, place = found
            made = self.add("resample", "a draw by class", place, rows, (), outcomes=True)
            self._made[found] = [made]
        return self._made[found]
