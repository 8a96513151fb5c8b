"""Cross-validates an estimator under observation, replays it, and fills a record."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection._search import BaseSearchCV

from foldproof.errors import InputError, Problem
from foldproof.probes.properties import suite
from foldproof.probes.properties.sampling import ROWS, small_fold
from foldproof.probes.properties.scene import repeatable
from foldproof.probes.properties.surroundings import Surroundings
from foldproof.record.observations import Replay
from foldproof.record.record import Record
from foldproof.record.steps import Location
from foldproof.runner.pipelines import kinds
from foldproof.runner.pipelines.identity import identify
from foldproof.runner.pipelines.inputs import Data, Fold
from foldproof.runner.pipelines.prefitted import fitted_rows
from foldproof.runner.pipelines.replaying import Replayer, Winners, fit, predict, search_key
from foldproof.runner.pipelines.steps import MODEL, PREDICTOR_SET, SAMPLE, FoldSteps
from foldproof.runner.pipelines.watching import Call, watched

# Searches may pick other steps in other folds. Each such pipeline is replayed, up to this many.
MOST_VARIANTS = 4


class Producer:
    def __init__(
        self, estimator: Any, data: Data, folds: list[Fold], place: Location, seed: int
    ) -> None:
        self.surroundings = Surroundings(estimator)
        self.data, self.folds, self.place, self.seed = data, folds, place, seed
        self.variants: dict[str, Winners] = {}
        self.remembers = False

    def fill(self, record: Record, examples: int) -> pd.DataFrame:
        """Adds the steps and the replays. Gives the held-out predictions."""
        with watched(self.surroundings.classes):
            with self.surroundings.copied() as estimator, repeatable(self.seed):
                before = self.surroundings.state()
                parts = [self._fold(record, estimator, i) for i in range(len(self.folds))]
                self.remembers = self.surroundings.state() != before
            variants = list(self.variants.values())[:MOST_VARIANTS]
            record.replays = suite.merged(r for w in variants for r in self._replays(w, examples))
        predictions = pd.concat(parts, ignore_index=True)
        return predictions.assign(repeat=predictions.groupby("row").cumcount())

    def _fold(self, record: Record, estimator: Any, number: int) -> pd.DataFrame:
        data, (training, held_out) = self.data, self.folds[number]
        with self._told(f"fold {number + 1}"):
            model = _uncached(clone(estimator, safe=False))
            table, outcome = data.table.iloc[training], data.outcome.iloc[training]
            fitted = fit(model, data, table, outcome, training)
            calls = predict(model, data, data.table.iloc[held_out])
        steps = FoldSteps(data, number, self.place)
        steps.read(identify(fitted, training), identify(calls[0], held_out))
        for call in steps.fitted_before.values():
            everything, columns = np.arange(len(data.table)), steps.source_columns(call)
            rows = fitted_rows(call, columns, data, training, everything)
            name = f"{type(call.owner).__name__}, fitted before the audit,"
            steps.add_earlier(
                kinds.kind_of(call.owner),
                name,
                rows,
                columns=tuple(str(column) for column in columns if column is not None),
                outcomes=kinds.needs_outcomes(call.owner),
            )
        record.steps |= steps.steps
        searches = [c.owner for c in fitted.walk() if isinstance(c.owner, BaseSearchCV)]
        winners = {search_key(search): search.best_params_ for search in searches}
        self.variants.setdefault(_structure(winners), winners)
        return self._predictions(calls, held_out).assign(fold=number)

    def _predictions(self, calls: list[Call], rows: np.ndarray) -> pd.DataFrame:
        data, predicted = self.data, np.ravel(calls[1].result)
        keys = {"predictor_set": PREDICTOR_SET, "model": MODEL, "sample": SAMPLE, "imputation": 0}
        table = pd.DataFrame({**keys, "row": rows, "outcome": data.codes[rows]})
        if len(predicted) != len(rows):
            message = f"predict gave {len(predicted):,} values for {len(rows):,} rows"
            raise InputError(Problem(message, "give one prediction for each row"))
        if not data.target.classes:
            return table.assign(predicted=predicted.astype(float))
        labels = pd.Index(data.outcome.to_numpy()[np.unique(data.codes, return_index=True)[1]])
        table["predicted"] = pd.Series(labels.get_indexer(predicted)).where(lambda c: c >= 0)
        if calls[0].method == "predict_proba":
            known = getattr(calls[0].owner, "classes_", labels)
            risks = pd.DataFrame(np.asarray(calls[0].result), columns=labels.get_indexer(known))
            table = table.join(
                risks.reindex(columns=range(len(labels)), fill_value=0.0).add_prefix("p")
            )
        return table

    def _replays(self, winners: Winners, examples: int) -> list[Replay]:
        # The last fold has a fold before it, and in a time series the most training rows.
        data, (training, held_out) = self.data, self.folds[-1]
        fold = training, held_out[~np.isin(held_out, training)]
        if len(fold[1]) < 2:  # One row at a time is held out, or none.
            spare = np.unique(training)[::5]
            fold = training[~np.isin(training, spare)], spare
        earlier = self.folds[-2][0] if self.remembers and len(self.folds) > 1 else None
        classes = data.codes if data.target.classes else None
        # A step may need more rows than the usual few: many components, neighbours or groups.
        for size in (ROWS, 10 * ROWS):
            small = small_fold(data.table, classes, *fold, self.seed, size)
            replayer = Replayer(
                self.surroundings,
                data,
                fold,
                small,
                earlier=earlier,
                winners=winners,
                place=self.place,
            )
            try:
                return replayer.check(self.seed, examples)
            except suite.ReplayFailed as failure:
                replays = suite.unverified(f"{failure} on {len(replayer.scene.table):,} rows")
        return replays

    @contextmanager
    def _told(self, where: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
            remedy = "make it run under sklearn.model_selection.cross_validate, on these rows"
            message = f"the estimator failed in {where} with {cause}"
            raise InputError(Problem(message, remedy, self.place.file, self.place.line)) from error


def _uncached(estimator: Any) -> Any:
    """A cache would hide calls, and write files."""
    settings = estimator.get_params() if hasattr(estimator, "get_params") else {}
    caches = [n for n, v in settings.items() if n.rpartition("__")[2] == "memory" and v is not None]
    return estimator.set_params(**dict.fromkeys(caches)) if caches else estimator


def _structure(winners: Winners) -> str:
    """What the searches chose, less plain numbers, which change no step's behaviour in kind."""
    chosen = (item for settings in winners.values() for item in settings.items())
    return repr(
        [
            (n, v)
            for n, v in chosen
            if isinstance(v, bool) or not isinstance(v, int | float | np.number | None)
        ]
    )
