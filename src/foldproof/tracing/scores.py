"""Each model's scores, and how the script uses them: as an estimate, to choose, or to correct."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

import numpy as np

from foldproof.record.steps import Role
from foldproof.tracing.events import GENERATED, Cut, Events, Node, ancestry
from foldproof.tracing.links import Link, Links
from foldproof.tracing.table import SourceTable

CURVES = ("roc_curve", "precision_recall_curve", "det_curve")
# A bootstrap resample holds about 63% of the rows.
MOST_DISTINCT_IN_RESAMPLE = 0.85
# Thresholds picked at one place, such as for a few target sensitivities.
MOST_PICKED = 3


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
    choices: list["Choice"] = field(default_factory=list)

    @property
    def fit(self) -> Node:
        return self.prediction["model"]

    @property
    def steps(self) -> tuple[Node, Node]:
        return self.prediction, self.fit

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
    picks: bool = False
    # Its winning score is reported, and nothing else stands for the model.
    reported: bool = False

    @cached_property
    def rows(self) -> np.ndarray:
        known = {s.scored: s.rows for s in self.candidates if s.rows is not None}
        return np.unique(np.concatenate([np.empty(0, dtype=int), *known.values()]))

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
        self._by_node: dict[Node, list[Score]] = defaultdict(list)
        self._by_fit: dict[Node, list[Score]] = defaultdict(list)
        self._collect()
        self._shown = links.of(*(event["node"] for event in events["shown"]))
        self._shown_whole = {link.step for link in self._shown if not link.narrowed}
        self._shifting: dict[frozenset[Node], frozenset[Node]] = {}
        self._choices_in: dict[frozenset[Link], list[Choice]] = {}
        self._reached: dict[tuple[frozenset[Link], Node], frozenset[Link]] = {}
        self._steered = self._find_steered()
        self._choices: dict[frozenset[Node], Choice] = {}
        self._running: set[str] = set()
        self._contests = self._group_decisions()
        self._sweeps = Counter((node.site, nodes) for node, nodes in self._contests.items())
        self._set_training_roles()
        self._set_validation_roles()
        self.winners = self._winners()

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
                self._by_node[node].append(score)
                self._by_fit[score.fit].append(score)

    def _known(self, cut: Cut | None) -> np.ndarray | None:
        if cut is None or ((cut.rows < 0) & (cut.rows != GENERATED)).any():
            return None
        return self.table.positions(cut.rows)

    def _set_training_roles(self) -> None:
        tested_fits = {score.fit for score in self.all if score.is_held_out}
        honest = {score.scored for score in self.all if score.is_held_out}
        combined = {node for node in self.events.nodes.values() if node["combines"]}
        # The end of a running total stands for all of it.
        combined -= {parent for node in combined for parent in node.parents}
        corrected = {k.step for node in self.within(combined) for k in self.links.behind(node)}
        for score in self.within(self.all):
            if score.rows is None or score.is_held_out:
                continue
            tested = score.fit in tested_fits
            within = not score.scored & ~score.trained
            if score.node in corrected and self._is_resample(score.fit):
                score.role = "optimism"
            elif tested and (within or not score.trained & ~score.scored):
                score.role = "apparent"
            elif score.scored == score.trained:
                # Unless it was fitted on another model's test rows, and is not a recalibration.
                stacked = any(link.step["model"] for link in self.links.behind(score.fit))
                if (score.scored in honest) == stacked or (stacked and honest):
                    score.role = "apparent"
            elif within and honest and score.scored not in honest and self._is_subgroup(score):
                score.role = "apparent"

    def _is_resample(self, fit: Node) -> bool:
        cut = fit["data"]["cut"]
        drawn = (one for one in ancestry([cut] if cut else []) if not one["sampler"])
        return any(len(one.distinct) < MOST_DISTINCT_IN_RESAMPLE * len(one.rows) for one in drawn)

    def _is_subgroup(self, score: Score) -> bool:
        cuts = (score.node["rows"], score.prediction["data"]["cut"])
        return any(cut and (cut["mask"] or len(cut.rows) > len(cut.distinct)) for cut in cuts)

    def _group_decisions(self) -> dict[Node, frozenset[Node]]:
        """What each decision compares. Best-so-far comparisons at one place make one contest."""
        contests: dict[Node, set[Node]] = {}
        latest: dict[str, set[Node]] = {}
        for node in self.within(sorted(self.events.nodes.values(), key=lambda node: node.id)):
            if not node["decision"]:
                continue
            compared = {k.step for k in self.links.behind(node) if k.step in self._by_node}
            place = node.site
            earlier = (k.decision for p in node.parents for k in self.links.of(p) if k.decision)
            if any(one.site == place for one in earlier):
                self._running.add(place)
            if node["contest"] and compared & latest.get(place, set()):
                latest[place] |= compared
            else:
                latest[place] = compared
            contests[node] = latest[place]
        distinct = {id(contest): contest for contest in contests.values()}
        frozen = {key: frozenset(contest) for key, contest in distinct.items()}
        return {node: frozen[id(contest)] for node, contest in contests.items()}

    def choices_in(self, links: frozenset[Link]) -> list[Choice]:
        if links not in self._choices_in:
            self._choices_in[links] = self._find_choices(links)
        return self._choices_in[links]

    def _find_choices(self, links: frozenset[Link]) -> list[Choice]:
        found = {}
        for link in self.within(links):
            nodes = self._contests.get(link.decision) if link.decision else None
            if nodes and link.step in nodes and self._is_choice(link, nodes):
                if nodes not in self._choices:
                    ordered = sorted(nodes, key=lambda node: node.id)
                    self._choices[nodes] = Choice([s for n in ordered for s in self._by_node[n]])
                choice = found[nodes] = self._choices[nodes]
                choice.picks |= link.picks
        return sorted(found.values(), key=lambda choice: choice.candidates[0].node.id)

    def _is_choice(self, link: Link, compared: frozenset[Node]) -> bool:
        assert link.decision
        if link.decision["steers"] == "threshold":
            # Going through all of a curve's thresholds picks none of them.
            return self._sweeps[link.decision.site, compared] <= MOST_PICKED
        if link.decision["steers"] == "shift":
            # A recalibration is no fault beside the model's own figures.
            return link.step in self._behind_every_score(compared)
        return len(compared) > 1 or bool(link.step["curve"])

    def _behind_every_score(self, compared: frozenset[Node]) -> frozenset[Node]:
        """Those of some scores that have a part in every other score of their models."""
        if compared not in self._shifting:
            fits = {score.fit for node in compared for score in self._by_node[node]}
            others = (s.node for fit in fits for s in self._by_fit[fit] if s.node not in compared)
            common, done = compared, set()
            for links in self.within(map(self.links.behind, others)):
                if links not in done:
                    done.add(links)
                    if not (common := common & {link.step for link in links}):
                        break
            self._shifting[compared] = common
        return self._shifting[compared]

    def _find_steered(self) -> dict[tuple[Node, Node], set[Node]]:
        """For a score and a decision on it, the predictions that are cut or shifted as a result."""
        steered: dict[tuple[Node, Node], set[Node]] = defaultdict(set)
        for node in self.within(self.events.nodes.values()):
            links = self.links.behind(node) if node["steers"] else frozenset()
            predictions = {link.step for link in links if link.step["step"] == "predict"}
            for link in links:
                if link.decision and link.step in self._by_node:
                    steered[link.step, link.decision] |= predictions
        return steered

    def _reaching(self, score: Score) -> frozenset[Link]:
        """The decisions behind a score. Among pooled folds, each has its own cut or shift."""
        key = links, prediction = self.links.behind(score.node), score.prediction
        if key not in self._reached:
            self._reached[key] = frozenset(
                k
                for k in links
                if k.decision and prediction in (self._steered[k.step, k.decision] or [prediction])
            )
        return self._reached[key]

    def _set_validation_roles(self) -> None:
        users: dict[Choice, dict[Score, None]] = defaultdict(dict)
        for score in self.within(self.all):
            for links in (self._reaching(score), *map(self.links.behind, score.steps)):
                for choice in self.choices_in(links):
                    users[choice][score] = None
        for choice, scores in self.within(users.items()):
            fits, used = ({score.fit for score in one} for one in (choice.candidates, scores))
            # Every candidate is gone through again, only in the order of its score.
            blended = any(len(self._by_node[score.node]) == len(fits) for score in scores)
            ranked = len(fits) > 1 and fits <= used and not choice.picks and not blended
            if ranked or (used <= fits and self._are_prespecified(choice)):
                continue
            for score in choice.candidates:
                if score.role == "evaluation" and score not in scores:
                    score.role = "validation"
            for score in scores:
                score.choices.append(choice)
        self._set_serving_roles()

    def _set_serving_roles(self) -> None:
        finals = [s for s in self.all if s.role == "evaluation" and s.is_held_out]
        outers = {(s.node["context"], s.trained, s.scored): s for s in finals}.values()
        # Trying every pair would be quadratic. An outer score avoids the rows that steered the
        # inner one, or else its model was trained on all of the inner one's rows.
        groups: dict[tuple[int, int, str], list[Score]] = defaultdict(list)
        for outer in outers:
            groups[outer.trained.bit_count(), outer.trained, outer.node["context"]].append(outer)
        widest = sorted(groups, key=lambda key: -key[0])
        avoiding: dict[int, list[Score]] = {}

        def candidates(score: Score) -> Iterator[Score]:
            if score.scored & (steering := self.steering(score)):
                if (used := steering | score.trained) not in avoiding:
                    avoiding[used] = [outer for outer in outers if not outer.scored & used]
                yield from avoiding[used]
            rows = score.scored | score.trained
            size = rows.bit_count()
            for key in takewhile(lambda key: key[0] >= size, widest):
                if not rows & ~key[1] and key[2] != score.node["context"]:
                    yield from groups[key]

        for score in self.within(finals):
            if any(self._serves(score, outer) for outer in candidates(score)):
                score.role = "validation"

    def _serves(self, score: Score, outer: Score) -> bool:
        """Whether a score only prepares for another, which is on rows that it never touched."""
        if score.scored & outer.scored:
            return False
        steering = self.steering(score)
        if score.scored & steering and not outer.scored & (steering | score.trained):
            return outer.fit is score.fit or bool(set(outer.choices) & set(score.choices))
        inside = not (score.scored | score.trained) & ~outer.trained
        return inside and score.node["context"] != outer.node["context"]

    def steering(self, score: Score) -> int:
        rows = 0
        for cut in score.fit["stopped_on"] or ():
            rows |= self.rows(cut)
        for choice in score.choices:
            rows |= choice.scored
        return rows

    def _are_prespecified(self, choice: Choice) -> bool:
        """Different kinds of model, or sets of predictors, each of which is reported."""
        options, seeds = defaultdict(set), defaultdict(set)
        for score in choice.candidates:
            options[score.fit["name"]].add(score.fit["options"])
            seeds[score.fit["name"], score.trained].add(score.fit["seed"])
        several = len({score.fit for score in choice.candidates}) > 1
        all_shown = all(score.node in self._shown_whole for score in choice.candidates)
        # Two variants of one kind, among other kinds, are no search.
        most = 1 if len(options) == 1 else 2
        variants = (*options.values(), *seeds.values())
        return several and all_shown and all(len(one) <= most for one in variants)

    def _winners(self) -> list[Choice]:
        """Choices whose best score is shown, with no estimate on other rows to follow."""
        winners = []
        shown = frozenset(k for k in self._shown if k.narrowed and self._is_contest(k))
        for choice in self.within(self.choices_in(shown)):
            scores = set(choice.candidates)
            if all(s.role in ("apparent", "optimism") for s in scores):
                continue
            if len({score.fit for score in scores}) > 1:
                if self._are_prespecified(choice):
                    continue
            elif not _are_thresholds(choice):
                continue
            finals = (s for s in self.all if s.role == "evaluation" and s not in scores)
            if not any(choice in s.choices or not s.scored & choice.scored for s in finals):
                nested = any(s.role == "validation" for s in scores)
                if not nested:
                    winners.append(choice)
        return winners

    def _is_contest(self, link: Link) -> bool:
        decision = link.decision
        assert decision
        if link.step["curve"] and link.step.name in CURVES:
            return "arg" in decision.name or "idx" in decision.name
        # A comparison keeps the best so far only if one side comes of the comparison before.
        return decision["contest"] is None or decision.site in self._running


def _are_thresholds(choice: Choice) -> bool:
    """One model's predictions for the same rows, scored over and over at one place."""
    scores = choice.candidates
    if any(score.node.name in CURVES for score in scores):
        return True
    places = [(score.node["context"], score.scored) for score in scores]
    return len({score.scored for score in scores}) == 1 and len(places) > 2 * len(set(places))
