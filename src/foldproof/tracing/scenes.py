"""Picks the splits to replay: one fold for each way in which a model's input is made."""

from dataclasses import dataclass, field

import numpy as np

from foldproof.tracing.events import Node, ancestry, distinct
from foldproof.tracing.outcomes import Outcome, as_scored, infer_outcome
from foldproof.tracing.scores import Score, Scores

MOST_SCENES = 8


@dataclass
class Scene:
    """One set of held-out rows, and the fits and predictions to watch while they are changed."""

    held: np.ndarray
    outcome: Outcome | None
    # A bootstrap need only repeat the steps that learn from outcomes.
    resample: bool
    scores: list[Score] = field(default_factory=list)
    # Scoring calls, for a replay that must go on past the predictions.
    endings: list[Node] = field(default_factory=list)

    @property
    def watched(self) -> list[Node]:
        return [node for score in self.scores for node in (score.fit, score.prediction)]

    @property
    def inputs(self) -> list[Node]:
        """What the watched fits and predictions were made from."""
        fits = (parent for score in self.scores for parent in score.fit.parents)
        return [*fits, *(score.prediction["data"]["node"] for score in self.scores), *self.endings]

    @property
    def awaited(self) -> list[Node]:
        return [*self.watched, *self.endings]

    @property
    def seen(self) -> frozenset[str]:
        return frozenset().union(*(node.seen for node in self.inputs))


def pick_scenes(scores: Scores, among: list[Score], stated: Outcome | None) -> list[Scene]:
    scenes: dict[object, Scene] = {}
    covered: list[set[object]] = []
    outcomes: dict[object, Outcome | None] = {}
    done = set()
    # The widest score of a prediction goes first, so that a subgroup adds nothing.
    ordered = sorted(among, key=lambda s: (s.prediction.id, -s.scored.bit_count()))
    for score in scores.within(ordered):
        if score.prediction in done or not _can_replay(score):
            continue
        done.add(score.prediction)
        target = score.fit["target"] and score.fit["target"]["origin"]
        key = (score.scored & ~score.trained, target)
        nodes = scores.links.slice(*score.fit.parents, score.prediction["data"]["node"])
        own = (score.fit.call, score.prediction.call)
        making: set[object] = {node.site for node in nodes if node.seen and node.call not in own}
        making |= {target, score.role, *score.fit["data"]["origin"]}
        making |= {score.fit["options"]} if score.fit["custom"] else set()
        if any(making <= other for other in covered):
            continue
        covered.append(making)
        if key not in scenes:
            if target not in outcomes:
                outcomes[target] = stated or infer_outcome(scores.table, score.fit)
            assert score.rows is not None
            held = distinct(score.rows[~np.isin(score.rows, training_rows(scores, score))])
            outcome = as_scored(outcomes[target], scores.table, score.node, held)
            scenes[key] = Scene(held, outcome, score.role == "optimism")
        scenes[key].scores.append(score)
    return list(scenes.values())


def training_rows(scores: Scores, score: Score) -> np.ndarray:
    return scores.table.positions(score.fit["data"]["cut"].distinct)


def _can_replay(score: Score) -> bool:
    cut = score.fit["data"]["cut"]
    if score.role == "optimism":
        return bool(cut and score.scored & ~score.trained)
    if not score.is_held_out or not cut:
        return False
    # Rows resampled before the split would come out in another number. The record shows that leak.
    shared = set(ancestry([cut])) & set(ancestry([score.prediction["data"]["cut"]]))
    return not any(one["sampler"] for one in shared)
