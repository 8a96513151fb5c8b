"""Sees each call on an estimator, however deeply it is nested or often it is cloned.

Meta-estimators clone their parts, so the methods are wrapped on the classes, for the time of the
audit. Only the auditing thread's calls are noted.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import dataclass, field
from functools import wraps
from threading import RLock
from typing import Any
from weakref import proxy

import numpy as np
from joblib import parallel_config
from sklearn.base import BaseEstimator
from sklearn.preprocessing import LabelBinarizer, LabelEncoder

from foldproof.probes.properties.pins import Pins
from foldproof.probes.properties.values import as_numbers
from foldproof.record.steps import Location
from foldproof.runner.pipelines.kinds import is_container, is_custom, written_at

FITS = ("fit", "fit_transform", "fit_resample", "fit_predict", "partial_fit")
PREDICTS = ("predict", "predict_proba", "decision_function")
_SEARCH = "_run_search"
_METHODS = (*FITS, *PREDICTS, "transform", _SEARCH)
_GIVING = set(_METHODS) - {"fit", "partial_fit", _SEARCH}


@dataclass(eq=False)
class Call:
    owner: Any
    method: str
    X: Any
    y: Any = None
    # Held weakly: a cycle would keep every replay's tables until the collector came by.
    parent: "Call | None" = None
    result: Any = None
    children: list["Call"] = field(default_factory=list)
    # In a replay, copies taken before a step can write over them: X, then X and result as numbers.
    handed: Any = None
    before: np.ndarray | None = None
    after: np.ndarray | None = None
    # Its step was found to leak, and is held still.
    pinned: bool = False
    # For each row of X and of the result, its position in the table; -1 for a generated row.
    rows: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    result_rows: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))

    @property
    def output(self) -> Any:
        if self.method == "fit_resample":
            return self.result[0]
        return None if self.method in ("fit", "partial_fit") else self.result

    def walk(self) -> Iterator["Call"]:
        """This call and all within it, in the order in which they ended."""
        for child in self.children:
            yield from child.walk()
        yield self


@dataclass
class _Recorder:
    current: Call
    # Given in a replay, in which each call's values are copied too.
    pins: Pins | None
    muted: bool = False


_recorder: ContextVar[_Recorder | None] = ContextVar("recorder", default=None)
_lock = RLock()


def recorded(
    estimator: Any, method: str, *data: Any, pins: Pins | None = None, **params: Any
) -> Call:
    """Calls a method, inside `watched`, and gives the tree of calls that it made."""
    top = Call(None, "", None)
    token = _recorder.set(_Recorder(top, pins))
    try:
        _noted(estimator, method, getattr(estimator, method), data, params)
    finally:
        _recorder.reset(token)
    top.children[0].parent = None
    return top.children[0]


@contextmanager
def watched(others: Iterable[type]) -> Iterator[None]:
    """Wraps the methods of every loaded scikit-learn estimator, and of these other classes."""
    classes = {base for cls in (*_subclasses(BaseEstimator), *others) for base in cls.__mro__}
    with _lock, parallel_config(backend="sequential"):
        originals = [(c, n, vars(c)[n]) for c in classes for n in _METHODS if n in vars(c)]
        try:
            for cls, name, original in originals:
                if hasattr(original, "__get__"):
                    setattr(cls, name, _Watched(name, original))
            yield
        finally:
            for cls, name, original in originals:
                setattr(cls, name, original)


def _subclasses(cls: type) -> set[type]:
    direct: list[type] = type.__subclasses__(cls)
    return {cls}.union(*map(_subclasses, direct))


class _Watched:
    """A descriptor, so that methods which exist only under some settings still say so."""

    def __init__(self, name: str, original: Any) -> None:
        self.name = name
        self.__wrapped__ = original

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        method = self.__wrapped__.__get__(instance, owner)
        recorder = _recorder.get()
        if instance is None or recorder is None or not inspect.isroutine(method):
            return method
        # Also within a search's trials, whose scores the step would move.
        pins = recorder.pins
        if pins and self.name in _GIVING and (place := _pinned_at(instance, pins)):
            method = _pinned(method, place, pins)
        if recorder.muted:
            return method

        @wraps(method)
        def wrapper(*data: Any, **params: Any) -> Any:
            return _noted(instance, self.name, method, data, params)

        return wrapper


def _pinned_at(owner: Any, pins: Pins) -> Location | None:
    places = (written_at(owner, name) for name in _METHODS if pins.places)
    return next((place for place in places if place and place in pins.places), None)


def _pinned(method: Callable[..., Any], place: Location, pins: Pins) -> Callable[..., Any]:
    return wraps(method)(lambda *data, **params: pins.output(place, method(*data, **params)))


def _noted(
    owner: Any, name: str, method: Callable[..., Any], data: tuple[Any, ...], params: dict[str, Any]
) -> Any:
    recorder = _recorder.get()
    if recorder is None or recorder.muted:
        return method(*data, **params)
    parent = recorder.current
    X = data[0] if data else params.get("X")
    of_rows = hasattr(X, "__len__") and not isinstance(owner, LabelEncoder | LabelBinarizer)
    if name != _SEARCH and (parent.owner is owner or not of_rows):
        return method(*data, **params)
    call = Call(owner, name, X, data[1] if len(data) > 1 else params.get("y"), proxy(parent))
    # A search's trials are told by their scores, and a library's step by what it gives.
    recorder.muted = name == _SEARCH or not (is_container(owner) or is_custom(owner))
    recorder.current = call
    copies = recorder.pins and name != _SEARCH and not is_container(owner)
    if copies:
        call.handed, call.before = deepcopy(X), as_numbers(X)
    try:
        call.result = method(*data, **params)
    finally:
        recorder.current, recorder.muted = parent, False
    call.pinned = bool(recorder.pins and _pinned_at(owner, recorder.pins))
    if name != _SEARCH:
        call.after = as_numbers(call.output) if copies and call.output is not None else None
        parent.children.append(call)
    return call.result
