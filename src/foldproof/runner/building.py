"""Makes the unfitted transformers and estimators that a spec describes."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier, DummyRegressor

from foldproof.models.catalogue import make_estimator
from foldproof.models.sharing import fit_candidates
from foldproof.preprocessing.catalogue import make_step
from foldproof.runner.frames import Schema
from foldproof.runner.imports import instantiate
from foldproof.runner.seeds import derive_seed
from foldproof.spec.modelling import Model, Step


@dataclass(frozen=True)
class Builder:
    schema: Schema
    seed: int
    # A hash of imported code, held so that it enters every task's key.
    code: str = ""
    # Stand-ins that learn nothing: `check` sees where every row goes without the training.
    rehearsal: bool = False
    # Some patients have several rows, which a coefficient's interval must allow for.
    grouped: bool = False
    repeat: int = 0
    fold: int = 0
    imputation: int = 0

    @property
    def classes(self) -> int:
        return len(self.schema.target.classes)

    def for_columns(self, columns: tuple[str, ...]) -> Self:
        types = {name: self.schema.types[name] for name in columns}
        levels = {name: self.schema.levels[name] for name in columns if name in self.schema.levels}
        return replace(self, schema=replace(self.schema, types=types, levels=levels))

    def seed_for(self, name: str) -> int:
        return derive_seed(self.seed, name, self.repeat, self.fold, self.imputation)

    def transformer(self, key: str, step: Step) -> Any:
        seed, target = self.seed_for(key), self.schema.target
        if step.kind == "import":
            made = instantiate(step.path, step.settings, seed)
        else:
            as_column = "nominal" if target.classes else "number"
            types = {**self.schema.types, target.column: as_column}
            made = make_step(step, types=types, outcome_kind=target.kind, seed=seed)
        if not self.rehearsal:
            return made
        stand_in = _IdleSelector if hasattr(made, "get_support") else _Idle
        stand_in = _IdleSampler if hasattr(made, "fit_resample") else stand_in
        return stand_in(getattr(made, "learns", True), getattr(made, "needs_outcome", True))

    def estimator(self, name: str, model: Model, tuned: dict[str, Any]) -> Any:
        settings, seed = model.settings | tuned, self.seed_for(name)
        if self.rehearsal:
            return DummyClassifier() if self.classes else DummyRegressor()
        if model.path:
            weights = {"class_weight": model.class_weight} if model.class_weight else {}
            return instantiate(model.path, weights | settings, seed)
        kind = model.meta if model.kind == "stack" else model.kind
        outcome_kind = self.schema.target.kind
        if kind == "regression" and model.kind == "stack" and outcome_kind == "ordinal":
            outcome_kind = "multiclass"
        return make_estimator(
            kind,
            outcome_kind,
            settings,
            seed=seed,
            class_weight=model.class_weight,
            classes=self.classes,
        )

    def fitted(
        self, name: str, model: Model, tuned: list[dict[str, Any]], X: pd.DataFrame, y: np.ndarray
    ) -> list[Any]:
        """An estimator for each candidate's settings."""
        estimators = [self.estimator(name, model, settings) for settings in tuned]
        if not (model.path or model.combines or self.rehearsal):
            return fit_candidates(model.kind, estimators, X, y)
        for estimator in estimators:
            estimator.fit(X.copy(deep=False), y.copy())
        return estimators


@dataclass
class _Idle:
    learns: bool
    needs_outcome: bool

    def fit(self, X: pd.DataFrame, y: np.ndarray | None = None) -> Self:
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X


class _IdleSelector(_Idle):
    get_support = None


class _IdleSampler(_Idle):
    def fit_resample(self, X: pd.DataFrame, y: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
        return X, y
