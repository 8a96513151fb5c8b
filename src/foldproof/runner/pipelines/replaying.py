"""Replays an estimator on a few hundred rows of one fold."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, ParameterGrid, ParameterSampler
from sklearn.model_selection._search import BaseSearchCV

from foldproof.probes.properties import suite
from foldproof.probes.properties.constants import Statistics
from foldproof.probes.properties.imputed import Filler
from foldproof.probes.properties.mirrors import Mirrors
from foldproof.probes.properties.scene import Scene, Seen, Source
from foldproof.probes.properties.surroundings import Surroundings
from foldproof.record.observations import Counterexample, Replay
from foldproof.record.steps import Location
from foldproof.runner.pipelines import kinds
from foldproof.runner.pipelines.identity import identify
from foldproof.runner.pipelines.inputs import Data, Fold
from foldproof.runner.pipelines.sightings import sightings
from foldproof.runner.pipelines.steps import MODEL
from foldproof.runner.pipelines.watching import FITS, PREDICTS, Call, recorded

# The most that a library's model is given in a replay.
QUICK = {"n_estimators": 8, "max_iter": 30}
PLAIN = {"memory": None, "n_jobs": 1}

Winners = dict[str, dict[str, Any]]


def fit(
    estimator: Any, data: Data, table: pd.DataFrame, y: pd.Series, rows: Any, **how: Any
) -> Call:
    """`rows` are the table's positions in the whole, for the groups that a search may need."""
    cv = getattr(estimator, "cv", None)
    if isinstance(estimator, BaseSearchCV) and "Group" in type(cv).__name__:
        how["groups"] = None if data.groups is None else data.groups[rows]
    return recorded(estimator, "fit", data.predictors(table), data.outcomes(y), **how)


def predict(estimator: Any, data: Data, table: pd.DataFrame, **how: Any) -> list[Call]:
    """Two calls, so that one which learns from the call before shows it."""
    methods = (_finest(estimator), "predict")
    return [recorded(estimator, name, data.predictors(table), **how) for name in methods]


def _finest(estimator: Any) -> str:
    return next(name for name in (*PREDICTS[1:], "predict") if hasattr(estimator, name))


def search_key(search: Any) -> str:
    """The same for a search and its clones."""
    space = getattr(search, "param_grid", None) or getattr(search, "param_distributions", {})
    grids = space if isinstance(space, list) else [space]
    return repr((type(search.estimator), [sorted(grid) for grid in grids]))


def quick(estimator: Any, winners: Winners) -> Any:
    """A clone with few trees, no cache or threads, and of each search its winner and one rival."""
    if isinstance(estimator, list | tuple):
        return type(estimator)(quick(part, winners) for part in estimator)
    if not hasattr(estimator, "get_params") or isinstance(estimator, type):
        return estimator
    estimator = clone(estimator)
    if kinds.is_custom(estimator) or type(estimator).__name__ == "FrozenEstimator":
        return estimator
    if isinstance(estimator, BaseSearchCV) and search_key(estimator) in winners:
        return _short_search(estimator, winners)
    settings = estimator.get_params(deep=False)
    parts = ("steps", "transformers", "transformer_list", "estimators", "estimator", "regressor")
    changes = {n: quick(settings[n], winners) for n in (*parts, "final_estimator") if n in settings}
    if kinds.is_model(estimator):
        changes |= {n: min(settings[n] or most, most) for n, most in QUICK.items() if n in settings}
    changes |= {name: value for name, value in PLAIN.items() if name in settings}
    return estimator.set_params(**changes)


def _short_search(search: Any, winners: Winners) -> GridSearchCV:
    if hasattr(search, "param_grid"):
        rivals = islice(ParameterGrid(search.param_grid), 2)
    else:
        rivals = ParameterSampler(search.param_distributions, 2, random_state=0)
    winner = winners[search_key(search)]
    candidates = [winner, *[rival for rival in rivals if repr(rival) != repr(winner)][:1]]
    grid = [
        {
            name: [min(value or most, most) if most else quick(value, winners)]
            for name, value in candidate.items()
            for most in [QUICK.get(name.rpartition("__")[2])]
        }
        for candidate in candidates
    ]
    # The winner is kept, so that it is the steps of the real fit that are tested.
    base = quick(search.estimator, winners)
    return GridSearchCV(base, grid, scoring=search.scoring, cv=search.cv, refit=lambda _: 0)


class Replayer:
    def __init__(
        self,
        surroundings: Surroundings,
        data: Data,
        fold: Fold,
        small: Fold,
        *,
        earlier: np.ndarray | None,
        winners: Winners,
        place: Location,
    ) -> None:
        """`earlier` is the training set of the fold before, for code that remembers it."""
        self.data, self.winners, self.place = data, winners, place
        rows = np.union1d(*small)
        training, held_out = (np.searchsorted(rows, side) for side in small)
        self.earlier = None if earlier is None else np.flatnonzero(np.isin(rows, earlier))
        source = Source(data.table, data.codes, bool(data.target.classes))
        self.mirrors = Mirrors(surroundings, source, rows, fold[1])
        self.statistics = Statistics(source, fold[0], small[0])
        table, outcome = data.table.iloc[rows], data.outcome.iloc[rows]
        predictors = tuple(name for name in table if name not in data.forbidden) or tuple(table)
        self.scene = Scene(
            table, outcome, rows, training, held_out, predictors, data.forbidden, self.replay
        )
        # The unchanged run's fit, and its first call on held-out rows.
        self._first: tuple[Call, Call] | None = None

    def check(self, seed: int, examples: int) -> list[Replay]:
        replays = suite.check_properties(self.scene, seed=seed, examples=examples)
        if self.mirrors.in_use or self.earlier is not None:
            further = suite.past_leaks(
                self.scene, replays, self._isolate, seed=seed, examples=examples
            )
            replays = suite.merged(replays + further)
        return suite.with_counterexamples(replays, self._held_statistics())

    def _isolate(self) -> None:
        self.mirrors.in_use, self.earlier = False, None

    def replay(self, table: pd.DataFrame, outcome: pd.Series) -> list[Seen]:
        scene = self.scene
        with self.mirrors.edited(scene, table, outcome) as estimator:
            if self.earlier is not None:
                self._fit(estimator, table, outcome, self.earlier)
            # The real fit has shown that the settings are valid.
            with scene.pins.holding(), config_context(skip_parameter_validation=True):
                seen = self._watched(estimator, table, outcome)
            if table.equals(scene.table):
                seen += [s for f in self._fillers() for s in f.imputations(scene.outcome, outcome)]
        return seen

    def _watched(self, estimator: Any, table: pd.DataFrame, outcome: pd.Series) -> list[Seen]:
        data, scene = self.data, self.scene
        fitted = self._fit(estimator, table, outcome, scene.training)
        seen = list(sightings(fitted, "training", "fit", self.place))
        model, X = fitted.owner, data.predictors(table.iloc[scene.training])
        own = identify(recorded(model, _finest(model), X, pins=scene.pins), scene.training)
        seen += sightings(own, "training", "own", self.place)
        calls = predict(model, data, table.iloc[scene.held_out], pins=scene.pins)
        for number, call in enumerate(calls):
            identify(call, scene.held_out)
            seen += sightings(call, "held-out", str(number), self.place)
        self._first = self._first or (fitted, calls[0])
        return seen

    def _held_statistics(self) -> Iterator[Counterexample]:
        for call, _ in self._steps():
            # What a library's step learns, it learns from the rows that it is handed.
            custom = kinds.is_custom(call.owner)
            step = call.owner if custom else clone(call.owner)
            for found in self.statistics.held_by(step, call.handed, call.y, fitted=custom):
                place = kinds.place_of(step, call.method, self.place)
                yield replace(found, place=place, model=MODEL)

    def _steps(self) -> Iterator[tuple[Call, Call]]:
        """Each step's fit, and its call on held-out rows. A custom step is taken whole."""
        assert self._first is not None
        fitted, predicted = self._first
        applied = {id(call.owner): call for call in predicted.walk()}
        for call in fitted.walk():
            whole = call.parent is None or kinds.is_container(call.parent.owner)
            if (
                call.method in FITS
                and whole
                and call.before is not None
                and id(call.owner) in applied
            ):
                yield call, applied[id(call.owner)]

    def _fillers(self) -> Iterator[Filler]:
        for number, (call, later) in enumerate(self._steps()):
            step = call.owner
            if later.method == "transform" and (
                kinds.is_custom(step) or kinds.kind_of(step) == "impute"
            ):
                rows = np.concatenate([call.rows, later.rows])
                place = kinds.place_of(step, call.method, self.place)
                seen = Seen(f"step {number}", "imputed", "impute", rows, rows, place, (MODEL,))
                yield Filler(step, call.handed, call.y, later.handed, seen)

    def _fit(self, estimator: Any, table: pd.DataFrame, y: pd.Series, rows: np.ndarray) -> Call:
        model, source = quick(estimator, self.winners), self.scene.source_rows[rows]
        call = fit(model, self.data, table.iloc[rows], y.iloc[rows], source, pins=self.scene.pins)
        return identify(call, rows)
