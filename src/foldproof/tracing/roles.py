"""Gives each score its role, from the way it is used: as an estimate, to choose, or to correct."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from foldproof.tracing.choices import Choices
from foldproof.tracing.events import Node, ancestry
from foldproof.tracing.scores import Choice, Score, Scores

# A bootstrap resample holds about 63% of the rows.
MOST_DISTINCT_IN_RESAMPLE = 0.85


def assign_roles(scores: Scores, choices: Choices) -> None:
    """Every score starts as an evaluation, and stays one unless a pass finds it another use."""
    _find_training_scores(scores)
    _find_candidates(scores, choices)
    _find_forerunners(scores, choices)


def _find_training_scores(scores: Scores) -> None:
    tested_fits = {score.fit for score in scores.all if score.is_held_out}
    honest = {score.scored for score in scores.all if score.is_held_out}
    combined = {node for node in scores.events.in_order if node["combines"]}
    # The end of a running total stands for all of it.
    combined -= {parent for node in combined for parent in node.parents}
    corrected = {k.step for node in scores.within(combined) for k in scores.links.behind(node)}
    for score in scores.within(scores.all):
        if score.rows is None or score.is_held_out:
            continue
        within = not score.scored & ~score.trained
        if score.node in corrected and _is_resample(score.fit):
            score.role = "optimism"
        elif score.fit in tested_fits and (within or not score.trained & ~score.scored):
            score.role = "apparent"
        elif score.scored == score.trained:
            # A refit on another model's test rows passes for held out. A recalibration does not.
            stacked = any(link.step["model"] for link in scores.links.behind(score.fit))
            if honest if stacked else score.scored not in honest:
                score.role = "apparent"
        elif within and honest and score.scored not in honest and _is_subgroup(score):
            score.role = "apparent"


def _is_resample(fit: Node) -> bool:
    cut = fit["data"]["cut"]
    drawn = (one for one in ancestry([cut] if cut else []) if not one["sampler"])
    return any(len(one.distinct) < MOST_DISTINCT_IN_RESAMPLE * len(one.rows) for one in drawn)


def _is_subgroup(score: Score) -> bool:
    cuts = (score.node["rows"], score.prediction["data"]["cut"])
    return any(cut and (cut["mask"] or len(cut.rows) > len(cut.distinct)) for cut in cuts)


def _find_candidates(scores: Scores, choices: Choices) -> None:
    """Scores whose comparison steers another score are validation."""
    steered: dict[Choice, dict[Score, None]] = defaultdict(dict)
    for score in scores.within(scores.all):
        for choice in choices.behind(score):
            steered[choice][score] = None
    for choice, users in scores.within(steered.items()):
        fits, used = choice.fits, {score.fit for score in users}
        blended = any(len(scores.by_node[score.node]) == len(fits) for score in users)
        # Every candidate is gone through again, only in the order of its score.
        ranked = len(fits) > 1 and fits <= used and not choice.picks and not blended
        if ranked or (used <= fits and choices.are_prespecified(choice)):
            continue
        for score in choice.candidates:
            if score.role == "evaluation" and score not in users:
                score.role = "validation"
        for score in users:
            score.choices.append(choice)


def _find_forerunners(scores: Scores, choices: Choices) -> None:
    """Scores that only prepare for another, on rows that they never touched, are validation."""
    finals = [s for s in scores.all if s.role == "evaluation" and s.is_held_out]
    later = LaterScores(scores, finals)
    absorbed = []
    for score in scores.within(finals):
        if later.retests(score):
            score.role = "validation"
        elif later.absorbs(score):
            absorbed.append(score)
    spent = {score.scored for score in scores.all if score.role == "validation"}
    for score in absorbed:
        score.role = "validation"
    for score in _plain_hold_outs(scores, absorbed, spent):
        score.interim = score.node in choices.published


def _plain_hold_outs(scores: Scores, absorbed: list[Score], spent: set[int]) -> Iterator[Score]:
    """Folds are none. Nor are rows spent on a choice, be it only that a model is then dropped."""
    kept = {score.fit["options"] for score in scores.all if score.role == "evaluation"}
    spent = spent | {score.scored for score in absorbed if score.fit["options"] not in kept}
    trained_at: dict[str, int] = defaultdict(int)
    for score in absorbed:
        trained_at[score.node["context"]] |= score.trained
    for score in absorbed:
        used = trained_at[score.node["context"]] | scores.steering(score)
        if not score.scored & used and score.scored not in spent:
            yield score


class LaterScores:
    """Looks among the held-out scores for one that follows another, without trying every pair."""

    def __init__(self, scores: Scores, finals: list[Score]) -> None:
        self.scores = scores
        self.distinct = [*{(s.node["context"], s.trained, s.scored): s for s in finals}.values()]
        self.places: dict[int, set[str]] = defaultdict(set)
        for score in self.distinct:
            self.places[score.trained].add(score.node["context"])
        self.widest = sorted(self.places, key=lambda rows: -rows.bit_count())
        self._avoiding: dict[int, list[Score]] = {}

    def retests(self, score: Score) -> bool:
        """Its rows steered its model, which is then scored on untouched rows."""
        steering = self.scores.steering(score)
        return bool(score.scored & steering) and any(
            later.fit is score.fit or not set(later.choices).isdisjoint(score.choices)
            for later in self._clear_of(steering | score.trained)
            if not later.scored & score.scored
        )

    def absorbs(self, score: Score) -> bool:
        """A model that is scored at another place was trained on all its rows."""
        rows, here = score.scored | score.trained, {score.node["context"]}
        size = rows.bit_count()
        wider = takewhile(lambda trained: trained.bit_count() >= size, self.widest)
        return any(not rows & ~trained and self.places[trained] != here for trained in wider)

    def _clear_of(self, rows: int) -> Iterator[Score]:
        if rows not in self._avoiding:
            self._avoiding[rows] = [score for score in self.distinct if not score.scored & rows]
        return iter(self._avoiding[rows])
