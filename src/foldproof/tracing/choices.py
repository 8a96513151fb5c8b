"""Which scores the script compares with one another, and what each comparison steers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from foldproof.tracing.events import Node, ancestry
from foldproof.tracing.links import Link
from foldproof.tracing.scores import Choice, Score, Scores

CURVES = ("roc_curve", "precision_recall_curve", "det_curve")
# Thresholds picked at one place, such as for a few target sensitivities.
MOST_PICKED = 3


class Choices:
    """A decision is one comparison or ranking. A contest is all the scores that it is among."""

    def __init__(self, scores: Scores) -> None:
        self.scores, self.links, self.within = scores, scores.links, scores.within
        self._shown = self.links.of(*(event["node"] for event in scores.events["shown"]))
        # Scores that are printed or saved as they are, not just as the best of several.
        self.published = {link.step for link in self._shown if not link.narrowed}
        self._contests = self._find_contests()
        self._decisions: dict[frozenset[Node], list[Node]] = defaultdict(list)
        for decision, contest in self._contests.items():
            self._decisions[contest].append(decision)
        self._sweeps = Counter((node.site, nodes) for node, nodes in self._contests.items())
        self._running = {decision.site for decision in self.links.follows}
        self._steered = self._find_steered()
        self._choices: dict[frozenset[Node], Choice] = {}
        self._among: dict[frozenset[Link], list[Choice]] = {}
        self._shifting: dict[frozenset[Node], frozenset[Node]] = {}
        self._reached: dict[tuple[frozenset[Link], Node], frozenset[Link]] = {}

    def behind(self, score: Score) -> Iterator[Choice]:
        """The choices that steered a score, its predictions or its model."""
        yield from self._found_in(self._reaching(score))
        for step in (score.prediction, score.fit):
            yield from self._found_in(self.links.behind(step))

    def are_prespecified(self, choice: Choice) -> bool:
        """Different kinds of model, or sets of predictors, each of which is reported."""
        if len(choice.fits) < 2 or any(s.node not in self.published for s in choice.candidates):
            return False
        options, seeds = defaultdict(set), defaultdict(set)
        for entry in self._entries(choice):
            pooled = defaultdict(set)
            for score in entry:
                options[score.fit["name"]].add(score.fit["options"])
                pooled[score.fit["name"], score.trained].add(score.fit["seed"])
            for key, together in pooled.items():
                seeds[key].add(frozenset(together))
        # Two variants of one kind, among other kinds, are no search.
        most = 1 if len(options) == 1 else 2
        return all(len(variants) <= most for variants in (*options.values(), *seeds.values()))

    def winners(self) -> Iterator[Choice]:
        """Choices whose best score is shown, with no estimate on other rows to follow."""
        shown = frozenset(k for k in self._shown if k.narrowed and self._keeps_the_best(k))
        finals = [score for score in self.scores.all if score.role == "evaluation"]
        for choice in self.within(self._found_in(shown)):
            roles = {score.role for score in choice.candidates}
            several = len(choice.fits) > 1
            searched = not self.are_prespecified(choice) if several else _are_thresholds(choice)
            if searched and "evaluation" in roles and "validation" not in roles:
                candidates = set(choice.candidates)
                others = (score for score in finals if score not in candidates)
                if not any(choice in s.choices or not s.scored & choice.scored for s in others):
                    yield choice

    def _scores_in(self, links: Iterable[Link]) -> set[Node]:
        return {link.step for link in links if link.step in self.scores.by_node}

    def _find_contests(self) -> dict[Node, frozenset[Node]]:
        """Best-so-far comparisons at one place make one contest, until its winner is used."""
        contests: dict[Node, set[Node]] = {}
        latest: dict[str, set[Node]] = {}
        used: set[int] = set()
        done: set[frozenset[Link]] = set()
        for node in self.within(self.scores.events.in_order):
            if node["step"] and (links := self.links.behind(node)) not in done:
                done.add(links)
                used.update(id(contests[k.decision]) for k in links if k.decision)
            if not node["decision"]:
                continue
            compared, contest = self._scores_in(self.links.behind(node)), set()
            if node in self.links.follows:
                contest = contests[self.links.follows[node]]
            elif node["contest"] and not compared.isdisjoint(latest.get(node.site, ())):
                contest = latest[node.site]
            # What is compared now had no part in a step that came before.
            if id(contest) in used:
                contest = set()
            contest |= compared
            contests[node] = latest[node.site] = contest
        distinct = {id(contest): contest for contest in contests.values()}
        frozen = {key: frozenset(contest) for key, contest in distinct.items()}
        return {node: frozen[id(contest)] for node, contest in contests.items()}

    def _entries(self, choice: Choice) -> Iterator[list[Score]]:
        """What competes: single scores, or all those that are averaged before the comparison."""
        contest = frozenset(score.node for score in choice.candidates)
        behind = ancestry(self._decisions[contest], lambda node: not _is_entry(node))
        entries = {
            n: self._scores_in(self.links.of(n)) & contest for n in filter(_is_entry, behind)
        }
        uses = Counter(node for nodes in entries.values() for node in nodes)
        tabled: dict[str, dict[Score, None]] = defaultdict(dict)
        for entry, nodes in entries.items():
            scores = [score for node in nodes for score in self.scores.by_node[node]]
            if len(entry["averages"] or ()) <= 1 and all(uses[node] == 1 for node in nodes):
                yield scores
                continue
            for score in scores:
                tabled[score.fit["options"]][score] = None
        # A table of scores is followed as a whole, so only the figures tell what was averaged.
        averages = [value for entry in entries for value in entry["averages"] or ()]
        for alike in map(list, tabled.values()):
            yield from [alike] if _are_averaged(alike, averages) else ([one] for one in alike)

    def _found_in(self, links: frozenset[Link]) -> list[Choice]:
        if links not in self._among:
            found = set()
            for link in self.within(links):
                contest = self._contests.get(link.decision) if link.decision else None
                if contest and link.step in contest and self._is_choice(link, contest):
                    found.add(choice := self._choice(contest))
                    choice.picks |= link.picks
            self._among[links] = sorted(found, key=lambda choice: choice.candidates[0].node.id)
        return self._among[links]

    def _choice(self, contest: frozenset[Node]) -> Choice:
        if contest not in self._choices:
            nodes = sorted(contest, key=lambda node: node.id)
            self._choices[contest] = Choice([s for n in nodes for s in self.scores.by_node[n]])
        return self._choices[contest]

    def _is_choice(self, link: Link, contest: frozenset[Node]) -> bool:
        assert link.decision
        if link.decision["steers"] == "threshold":
            # Going through all of a curve's thresholds picks none of them.
            return self._sweeps[link.decision.site, contest] <= MOST_PICKED
        if link.decision["steers"] == "shift":
            # A recalibration is no fault beside the model's own figures.
            return link.step in self._behind_every_score(contest)
        return len(contest) > 1 or bool(link.step["curve"])

    def _behind_every_score(self, contest: frozenset[Node]) -> frozenset[Node]:
        """Those of some scores that have a part in every other score of their models."""
        if contest not in self._shifting:
            scores = (s for fit in self._choice(contest).fits for s in self.scores.by_fit[fit])
            others = (score.node for score in scores if score.node not in contest)
            common, done = contest, set()
            for links in self.within(map(self.links.behind, others)):
                if links not in done:
                    done.add(links)
                    if not (common := common & {link.step for link in links}):
                        break
            self._shifting[contest] = common
        return self._shifting[contest]

    def _find_steered(self) -> dict[tuple[Node, Node], set[Node]]:
        """For a score and a decision on it, the predictions that are cut or shifted as a result."""
        steered: dict[tuple[Node, Node], set[Node]] = defaultdict(set)
        for node in self.within(self.scores.events.in_order):
            links = self.links.behind(node) if node["steers"] else frozenset()
            predictions = {link.step for link in links if link.step["step"] == "predict"}
            for link in links:
                if link.decision and link.step in self.scores.by_node:
                    steered[link.step, link.decision] |= predictions
        return steered

    def _reaching(self, score: Score) -> frozenset[Link]:
        """The decisions behind a score. Folds that are pooled or listed each have their own."""
        key = links, prediction = self.links.behind(score.node), score.prediction
        if key not in self._reached:
            own = {k.decision.site for k in self.links.behind(score.fit) if k.decision}
            self._reached[key] = frozenset(
                k
                for k in links
                if k.decision
                and k.decision.site not in own
                and prediction in (self._steered[k.step, k.decision] or [prediction])
            )
        return self._reached[key]

    def _keeps_the_best(self, link: Link) -> bool:
        decision = link.decision
        assert decision
        if link.step["curve"] and link.step.name in CURVES:
            if decision["labelled"]:
                # By a figure made of the curve's rates, such as Youden's index.
                behind = ancestry([decision], lambda node: not node["step"])
                return any(node["combines"] for node in behind)
            return "arg" in decision.name or "idx" in decision.name
        # A comparison keeps the best so far only if one side comes of the comparison before.
        return decision["contest"] is None or decision.site in self._running


def _is_entry(node: Node) -> bool:
    return bool(node["step"]) or node["averages"] is not None


def _are_averaged(scores: list[Score], averages: list[float]) -> bool:
    by_metric = defaultdict(list)
    for score in scores:
        by_metric[score.node["context"]].append(score.node.facts.get("value", np.nan))
    return any(
        np.isclose(averages, np.mean(values), 1e-9, 0).any() for values in by_metric.values()
    )


def _are_thresholds(choice: Choice) -> bool:
    """One model, scored over and over at one place, on the same inputs and outcomes."""
    scores = choice.candidates
    if any(score.node.name in CURVES for score in scores):
        return True
    # Scores against other outcomes, such as one for each class, do not compete.
    questions = {
        (score.node["context"], score.node["against"], score.prediction["data"]["content"])
        for score in scores
    }
    return len({score.scored for score in scores}) == 1 and len(scores) > 2 * len(questions)
