"""Most replays hand a built-in step or model the very values that the last one did.

Those are pure functions of their input, so each is fitted once for each distinct input. What they
are handed is still worked out by the runner every time, and imported code is always run.
"""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from foldproof.probes.properties.pins import Pins
from foldproof.record.arrays import digest
from foldproof.runner.building import Builder
from foldproof.runner.execution.tasks import Task, substitute
from foldproof.runner.fitting import Fit, score
from foldproof.runner.log import Watcher, watching
from foldproof.runner.tuning import run_trial
from foldproof.spec.modelling import Model, Step

MOST_KEPT = 1_000

Recall = Callable[[Any, Callable[[], Any]], Any]


def reusing(builder: Builder, pins: Pins) -> Builder:
    kept: dict[Any, Any] = {}

    def recall(key: Any, work: Callable[[], Any]) -> Any:
        # Put back last, so that what is dropped is what was used longest ago.
        kept[key] = kept.pop(key) if key in kept else work()
        if len(kept) > MOST_KEPT:
            del kept[next(iter(kept))]
        return kept[key]

    class Reusing(Builder):
        def transformer(self, key: str, step: Step) -> Any:
            made = super().transformer(key, step)
            if key in pins.places:
                return _Pinned(made, key, pins)
            pure = step.kind in ("impute", "select")
            return _Reused(made, (key, self.seed_for(key)), recall) if pure else made

        def fitted(self, name: str, model: Model, tuned: Any, X: Any, y: Any) -> list[Any]:
            fit = super().fitted
            if model.path:
                return fit(name, model, tuned, X, y)
            key = (name, self.seed_for(name), repr(tuned), _content(X, y))
            return recall(key, lambda: fit(name, model, tuned, X, y))

    return Reusing(**{field.name: getattr(builder, field.name) for field in fields(builder)})


class Trials:
    """A trial on an inner fold is a pure function of the two frames that it is handed."""

    def __init__(self, *, pure: bool) -> None:
        self.pure = pure
        self._last: dict[str, tuple[Any, Any, list[tuple[Any, ...]]]] = {}

    def call(self, task: Task, resolve: Callable[[Task], Any], watcher: Watcher) -> Any:
        if task.function is score:
            return task.call(lambda needed: _unmeasured(resolve(needed)))
        if task.function is not run_trial or not self.pure:
            return task.call(resolve)
        prepared, _, tried, *_ = substitute(list(task.args), resolve)
        frames = (prepared.train, prepared.held_out)
        handed = [_content(frame.X, frame.y) for frame in frames], repr(tried)
        if task.key not in self._last or self._last[task.key][0] != handed:
            calls: list[tuple[Any, ...]] = []
            with watching(lambda *call: calls.append(call)):
                self._last[task.key] = handed, task.call(resolve), calls
        _, result, calls = self._last[task.key]
        for call in calls:
            watcher(*call)
        return result


def _unmeasured(result: Any) -> Any:
    """A replay watches predictions. Without training ones, `score` works out no metric."""
    return replace(result, training=None) if isinstance(result, Fit) else result


def _content(X: pd.DataFrame, y: np.ndarray | None = None) -> tuple[Any, ...]:
    outcomes = None if y is None else digest(np.asarray(y))
    return tuple(X.columns), digest(X.to_numpy()), digest(X.index.to_numpy()), outcomes


class _Pinned:
    def __init__(self, step: Any, key: str, pins: Pins) -> None:
        self.__wrapped__, self._key, self._pins = step, key, pins

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.__wrapped__, name)
        if name not in ("transform", "fit_transform", "fit_resample", "get_feature_names_out"):
            return found
        return lambda *data: self._pins.output(self._key, found(*data))


class _Reused:
    def __init__(self, step: Any, key: tuple[Any, ...], recall: Recall) -> None:
        self.__wrapped__, self._key, self._recall = step, key, recall

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def fit(self, X: pd.DataFrame, y: np.ndarray | None = None) -> "_Reused":
        self._key = (*self._key, _content(X, y))
        self.__wrapped__ = self._recall((self._key, "fit"), lambda: self.__wrapped__.fit(X, y))
        return self

    def fit_transform(self, X: pd.DataFrame, y: np.ndarray | None = None) -> pd.DataFrame:
        self._key, step = (*self._key, _content(X, y)), self.__wrapped__
        self.__wrapped__, output = self._recall(self._key, lambda: (step, step.fit_transform(X, y)))
        return output.copy(deep=False)

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        output = self._recall((self._key, _content(X)), lambda: self.__wrapped__.transform(X))
        return output.copy(deep=False)
