"""Fits one model, with its own steps and recalibration, recording each call."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.exceptions import ConvergenceWarning

from foldproof.models.catalogue import accepts_missing
from foldproof.models.fast_predict import fast_proba
from foldproof.models.regression import Regression
from foldproof.probes.contracts.model_input import validate_model_input
from foldproof.runner.building import Builder
from foldproof.runner.chain import Keyed, Link, apply_all, fit_link
from foldproof.runner.folding import make_folds
from foldproof.runner.frames import Frame
from foldproof.runner.log import Log
from foldproof.runner.predictions import Predictions
from foldproof.runner.recalibration import Recalibration
from foldproof.spec.modelling import Model

Settings = dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    name: str
    model: Model
    # The steps fitted for this model alone.
    steps: tuple[Keyed, ...] = ()

    @property
    def place(self) -> str:
        return f"models.{self.name}"


@dataclass(frozen=True)
class Part:
    """One fitted estimator. A recalibrated model averages one for each calibration fold."""

    links: list[Link]
    estimator: Any
    learned: tuple[str, ...]
    recalibration: Recalibration | None = None
    # Stands in for the estimator's predict_proba, with equal results.
    compiled: Callable[[pd.DataFrame], np.ndarray] | None = None


@dataclass(frozen=True)
class Member:
    recipe: Recipe
    parts: list[Part]
    builder: Builder

    def compiled(self) -> "Member":
        """The same model, set up for the millions of predictions that explainers ask for."""
        if not hasattr(self.parts[0].estimator, "predict_proba"):
            return self
        return replace(
            self, parts=[replace(p, compiled=fast_proba(p.estimator)) for p in self.parts]
        )

    def model_input(self, log: Log, part: Part, frame: Frame) -> Frame:
        return _for_estimator(apply_all(log, part.links, frame, self.builder), self.recipe)

    def predict(self, log: Log, frame: Frame) -> Predictions:
        inputs = [self.model_input(log, part, frame) for part in self.parts]
        after = (*(s for f in inputs for s in f.after), *(s for p in self.parts for s in p.learned))
        first, X = self.parts[0], inputs[0].X
        gives_risks = hasattr(first.estimator, "predict_proba") or first.recalibration
        if not self.builder.classes or not gives_risks:
            predicted = np.asarray(first.estimator.predict(X), dtype=float).ravel()
            return Predictions(frame.rows, frame.y, _finite(predicted), None, after)
        risks = np.zeros((len(X), self.builder.classes))
        for part, handed in zip(self.parts, inputs, strict=True):
            # A class that a fold lacks gets no probability.
            risks[:, np.asarray(part.estimator.classes_, dtype=int)] += (
                part.recalibration(_class_scores(part.estimator, handed.X))
                if part.recalibration
                else (part.compiled or part.estimator.predict_proba)(handed.X)
            )
        risks = _finite(risks / len(self.parts))
        own_rule = self.recipe.model.kind in ("expectile_forest", "import")
        labels = (
            first.estimator.predict(X)
            if own_rule and not first.recalibration
            else risks.argmax(axis=1)
        )
        return Predictions(frame.rows, frame.y, np.asarray(labels, dtype=float), risks, after)


def fit_members(
    log: Log,
    frame: Frame,
    recipe: Recipe,
    candidates: list[Settings],
    builder: Builder,
    after: tuple[str, ...] = (),
    like: list[Link] | None = None,
    final: bool = False,
) -> list[Member]:
    """One fitted model for each candidate's settings. `after` is the choice that led to them.

    Only a `final` model's coefficients are reported, so only it needs their robust covariance.
    """
    calibrate = recipe.model.calibrate
    if calibrate is None:
        parts = _fit_parts(log, frame, recipe, candidates, builder, after, like, final)
        return [Member(recipe, [part], builder) for part in parts]
    units = np.arange(len(frame.X)) if frame.units is None else frame.units
    stated = calibrate.seed
    seed = builder.seed_for(f"{recipe.name} calibration") if stated is None else stated
    members = [Member(recipe, [], builder) for _ in candidates]
    for train, held_out in make_folds(units, frame.outcomes, calibrate.folds, 1, seed):
        parts = _fit_parts(log, frame.at(train), recipe, candidates, builder, after)
        for member, part in zip(members, parts, strict=True):
            handed = member.model_input(log, part, frame.at(held_out))
            scores = _class_scores(part.estimator, handed.X)
            curve = Recalibration(
                calibrate.method, scores, handed.outcomes, part.estimator.classes_
            )
            name, place = f"recalibration ({calibrate.method})", f"{recipe.place}.calibrate"
            learned = log.saw("calibrate", name, handed, place, inputs=part.learned, outcomes=True)
            member.parts.append(replace(part, learned=(learned,), recalibration=curve))
    return members


def _fit_parts(
    log: Log,
    frame: Frame,
    recipe: Recipe,
    candidates: list[Settings],
    builder: Builder,
    after: tuple[str, ...],
    like: list[Link] | None = None,
    final: bool = False,
) -> list[Part]:
    links = []
    for key, step in recipe.steps:
        link, frame = fit_link(log, key, step, frame, None, builder, like)
        links += [link] if link else []
    frame, model = _for_estimator(frame, recipe), recipe.model
    foreign = model.kind == "import" or builder.rehearsal
    if not builder.rehearsal:
        validate_model_input(
            frame.X, foreign or (not model.combines and accepts_missing(model.kind))
        )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        estimators = builder.fitted(recipe.name, model, candidates, frame.X, frame.outcomes)
    if any(issubclass(warning.category, ConvergenceWarning) for warning in caught):
        log.note(f"{recipe.name} did not converge in at least one fit.")
    parts = []
    for settings, estimator in zip(candidates, estimators, strict=True):
        grouped = final and builder.grouped and isinstance(estimator, Regression)
        # Resampled rows belong to no group.
        if grouped and frame.units is not None:
            estimator.allow_for_groups(frame.X, frame.outcomes, frame.units)
        if getattr(estimator, "separated_", False):
            log.note(f"The predictors of {recipe.name} separate the classes in at least one fit.")
        learned = log.saw(
            "fit",
            recipe.name,
            frame,
            recipe.place,
            inputs=after,
            detail=settings,
            result=estimator,
            outcomes=True,
            weighted=_weighted(model, settings, estimator),
        )
        parts.append(Part(links, estimator, (learned,)))
    return parts


def _weighted(model: Model, tuned: Settings, estimator: Any) -> bool:
    settings = model.settings | tuned
    stated = settings.get("class_weight") or (settings.get("scale_pos_weight") or 1) != 1
    return bool(model.class_weight or stated or getattr(estimator, "class_weight", None))


def _for_estimator(frame: Frame, recipe: Recipe) -> Frame:
    if recipe.model.kind != "regression" or not frame.reference:
        return frame
    # A category with one level has no other column, and must still be counted as handed over.
    others = frame.sources_of([c for c in frame.X.columns if c not in frame.reference])
    spare = [c for c in frame.X.columns if c in frame.reference]
    spare = [c for c in spare if set(frame.sources_of([c])) <= set(others)]
    return replace(frame, X=frame.X.drop(columns=spare))


def _class_scores(estimator: Any, X: pd.DataFrame) -> np.ndarray:
    """Scores on an unbounded scale: one column for two classes, else one for each."""
    if hasattr(estimator, "decision_function"):
        return estimator.decision_function(X).reshape(len(X), -1)
    scores = logit(np.clip(estimator.predict_proba(X).astype(float), 1e-3, 1 - 1e-3))
    return scores[:, 1:] if scores.shape[1] == 2 else scores


def _finite(values: np.ndarray) -> np.ndarray:
    if not np.isfinite(values).all():
        raise ValueError("the model gave predictions that are not finite")
    return values
