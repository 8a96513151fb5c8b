"""Fits a model on a partition's training rows, and scores it on the held-out ones."""

from dataclasses import dataclass, field

import numpy as np

from foldproof.record.steps import Role
from foldproof.runner.building import Builder
from foldproof.runner.chain import Link, Prepared
from foldproof.runner.ensembles import Combiner, Ensemble
from foldproof.runner.log import Log
from foldproof.runner.members import Member, Recipe, fit_members
from foldproof.runner.predictions import Predictions
from foldproof.runner.tuning import Choice, Cut
from foldproof.stats.metrics import threshold_names


@dataclass(frozen=True)
class Wanted:
    """What to keep of a fit. Forests are large, and predicting the training rows takes time."""

    model: bool = False
    training: bool = False


@dataclass
class Fit:
    log: Log
    held_out: Predictions | None
    training: Predictions | None
    model: Member | Ensemble | None
    # The shared steps, then those of the model alone.
    shared: list[Link]
    own: list[Link] = field(default_factory=list)


@dataclass(frozen=True)
class Label:
    predictor_set: str
    model: str
    sample: str
    role: Role


@dataclass
class Scored:
    log: Log
    # Left out for a bootstrap's resamples, which give scores alone.
    predictions: Predictions | None
    training: dict[str, float]
    held_out: dict[str, float]
    out_of_bag: bool = False


def fit_single(
    prepared: Prepared,
    recipe: Recipe,
    choice: Choice,
    builder: Builder,
    wanted: Wanted,
    like: list[Link] | None,
) -> Fit:
    log, train, held_out = Log().include(prepared.log), prepared.train, prepared.held_out
    (member,) = fit_members(
        log, train, recipe, [choice.settings], builder, choice.after, like, wanted.model
    )
    return Fit(
        log,
        None if held_out.X.empty else member.predict(log, held_out),
        member.predict(log, train) if wanted.training else None,
        member if wanted.model else None,
        prepared.links,
        member.parts[0].links,
    )


def fit_ensemble(members: list[Fit], combiner: Combiner) -> Fit:
    log = Log().include(combiner.log)
    for member in members:
        log.include(member.log)
    held_out = [member.held_out for member in members if member.held_out]
    training = [member.training for member in members if member.training]
    models = [member.model for member in members if isinstance(member.model, Member)]
    return Fit(
        log,
        combiner.combine(log, held_out) if held_out else None,
        combiner.combine(log, training) if training else None,
        Ensemble(models, combiner) if models else None,
        members[0].shared,
    )


def links_of(fit: Fit) -> list[Link]:
    return fit.shared + fit.own


def in_sample(fit: Fit, recipe: Recipe) -> tuple[Log, Predictions]:
    log, made = Log().include(fit.log), fit.training
    assert made is not None
    predicted = log.saw("predict", recipe.name, made.rows, recipe.place, inputs=made.after)
    return log, made.with_values(made.values, (predicted,))


def score(
    fit: Fit, cut: Cut, label: Label, thresholds: list[float], out_of_bag: bool, builder: Builder
) -> Scored:
    assert fit.held_out is not None
    log = Log().include(fit.log).include(cut.log)
    made = fit.held_out.at_threshold(cut.threshold)
    resample = label.role == "optimism" and builder.fold > 0
    if resample and out_of_bag and fit.training:
        made = made.at(np.flatnonzero(~np.isin(made.rows, fit.training.rows)))
    place, inputs = f"splits.{label.sample}", made.after + cut.after
    log.saw("score", label.model, made.rows, place, inputs=inputs, result=made, **vars(label))
    if fit.training is None:
        return Scored(log, made, {}, {})
    sides = (fit.training.at_threshold(cut.threshold), made)
    names = threshold_names(thresholds)
    training, held_out = (side.scores(builder) | side.scores(builder, names) for side in sides)
    return Scored(log, None if resample else made, training, held_out, out_of_bag)
