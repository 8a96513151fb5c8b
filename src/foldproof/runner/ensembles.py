"""Soft voting and stacking."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from foldproof.runner.building import Builder
from foldproof.runner.frames import Frame
from foldproof.runner.log import Log
from foldproof.runner.members import Member, Recipe, fit_members
from foldproof.runner.predictions import Predictions


@dataclass(frozen=True)
class Combiner:
    """Turns members' predictions into one. With no meta-learner it averages them."""

    log: Log
    recipe: Recipe
    meta: Member | None = None

    def combine(self, log: Log, members: list[Predictions]) -> Predictions:
        if self.meta:
            return self.meta.predict(log, meta_features(self.recipe, members))
        mean = np.mean([made.values for made in members], axis=0)
        return members[0].with_values(mean, tuple(s for made in members for s in made.after))


@dataclass(frozen=True)
class Ensemble:
    members: list[Member]
    combiner: Combiner

    def compiled(self) -> "Ensemble":
        return Ensemble([member.compiled() for member in self.members], self.combiner)

    def predict(self, log: Log, frame: Frame) -> Predictions:
        return self.combiner.combine(log, [member.predict(log, frame) for member in self.members])


def meta_features(recipe: Recipe, members: list[Predictions]) -> Frame:
    first = members[0]
    names = [f"{m} {k}" for m in recipe.model.members for k in range(first.values.shape[1])]
    X = pd.DataFrame(np.hstack([made.values for made in members]), first.rows, names)
    after = tuple(step for made in members for step in made.after)
    return Frame(X, first.outcome, sources=dict.fromkeys(names, ()), after=after)


def fit_meta(sources: list[tuple[Log, Predictions]], recipe: Recipe, builder: Builder) -> Combiner:
    log = Log()
    for source, _ in sources:
        log.include(source)
    frame = meta_features(recipe, [made for _, made in sources])
    return Combiner(log, recipe, fit_members(log, frame, recipe, [{}], builder)[0])


def combined(sources: list[tuple[Log, Predictions]], combiner: Combiner) -> tuple[Log, Predictions]:
    log = Log().include(combiner.log)
    for source, _ in sources:
        log.include(source)
    return log, combiner.combine(log, [made for _, made in sources])
