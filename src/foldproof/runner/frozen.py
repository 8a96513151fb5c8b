"""The models fitted on all development rows, kept to predict new ones."""

import json
import pickle
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, logit, softmax

from foldproof.errors import InputError, Problem
from foldproof.runner.building import Builder
from foldproof.runner.chain import Link, apply_all
from foldproof.runner.ensembles import Ensemble
from foldproof.runner.execution import environment
from foldproof.runner.fitting import Fit
from foldproof.runner.frames import Frame
from foldproof.runner.log import Unobserved
from foldproof.runner.members import Member
from foldproof.runner.predictions import Predictions
from foldproof.runner.tuning import Cut

VERSION = 1


@dataclass(frozen=True)
class Frozen:
    columns: tuple[str, ...]
    builder: Builder
    # The shared steps and the model, once for each imputation.
    pipelines: list[tuple[list[Link], Member | Ensemble]]
    threshold: float | None
    # Completed development rows, from which individual profiles draw their neighbours.
    reference: pd.DataFrame
    # The levels that a new row may have.
    levels: dict[str, list[str]]

    def predict(self, X: pd.DataFrame) -> Predictions:
        log = Unobserved()
        made = [
            model.predict(log, apply_all(log, links, Frame(X), self.builder))
            for links, model in self.pipelines
        ]
        pooled = made[0] if len(made) == 1 else made[0].with_values(self._pool(made), ())
        return pooled.at_threshold(self.threshold)

    def complete(self, X: pd.DataFrame) -> pd.DataFrame:
        """Rows as the imputer leaves them, which is where explanations start."""
        links = self.pipelines[0][0][: self._encoder_position()]
        return apply_all(Unobserved(), links, Frame(X), self.builder).X

    def encoded(self, completed: pd.DataFrame) -> Frame:
        links = self.pipelines[0][0][self._encoder_position() :]
        return apply_all(Unobserved(), links, Frame(completed), self.builder)

    def outputs(self, completed: np.ndarray) -> np.ndarray:
        frame = self.encoded(pd.DataFrame(completed, columns=self.reference.columns, copy=False))
        return self._compiled.predict(Unobserved(), frame).values

    @cached_property
    def _compiled(self) -> Member | Ensemble:
        return self.pipelines[0][1].compiled()

    def _encoder_position(self) -> int:
        return next(i for i, link in enumerate(self.pipelines[0][0]) if link.step is None)

    def _pool(self, made: list[Predictions]) -> np.ndarray:
        """A regression's imputations are averaged on its link, which gives the pooled equation."""
        values, model = np.array([m.values for m in made]), self.pipelines[0][1]
        spec = model.recipe.model if isinstance(model, Member) else None
        linear = spec and spec.kind in ("regression", "penalised") and not spec.calibrate
        if not (spec and linear and self.builder.classes):
            return values.mean(axis=0)
        if spec.kind == "regression" and self.builder.schema.target.kind == "ordinal":
            below = np.clip(values.cumsum(axis=2)[..., :-1], 1e-15, 1 - 1e-15)
            return np.diff(expit(logit(below).mean(axis=0)), prepend=0, append=1)
        return softmax(np.log(np.maximum(values, 1e-300)).mean(axis=0), axis=1)


def freeze(
    fits: list[Fit], cut: Cut, reference: Frame, levels: dict[str, list[str]], builder: Builder
) -> Frozen:
    pipelines = [(fit.shared, fit.model) for fit in fits if fit.model]
    columns = tuple(reference.X.columns)
    raw = Frozen(columns, builder, pipelines, cut.threshold, reference.X, levels)
    return replace(raw, reference=raw.complete(reference.X))


def save_models(checkpoints: dict[tuple[str, str], Path], folder: Path) -> None:
    """Copy each frozen model's checkpoint to a name that does not depend on its key."""
    folder.mkdir(exist_ok=True)
    for old in (folder / "index.json", *folder.glob("*.pickle")):
        old.unlink(missing_ok=True)
    for (predictor_set, model), source in checkpoints.items():
        (folder / f"{predictor_set}.{model}.pickle").write_bytes(source.read_bytes())
    index = {"version": VERSION, "libraries": environment.versions()}
    (folder / "index.json").write_text(json.dumps(index))


def load_model(folder: Path, predictor_set: str, model: str) -> Frozen:
    file = folder / f"{predictor_set}.{model}.pickle"
    if not (folder / "index.json").is_file() or not file.is_file():
        raise InputError(Problem("this run kept no models", "run the spec to its end", str(folder)))
    try:
        return pickle.loads(file.read_bytes())
    except Exception as error:
        remedy = f"use the libraries in {folder / 'index.json'} and allow any import, or run again"
        raise InputError(Problem(f"the model does not load: {error}", remedy, str(file))) from error
