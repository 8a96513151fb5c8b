"""What custom code can reach besides its arguments: settings, globals, closures, class attributes.

The pipeline always runs on copies of these. That keeps the caller's objects as they were, starts
each replay from the same state, and lets an edit reach a table that a step reads on the side.
"""

import inspect
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

# Their steps keep to the estimator contract, and hold no tables but those they are given.
LIBRARIES = frozenset(
    {"sklearn", "imblearn", "xgboost", "lightgbm", "catboost", "foldproof"}
    | {"numpy", "pandas", "scipy", "joblib"}
)
ARRAYS = (np.ndarray, pd.Series, pd.DataFrame)
MOST_OBJECTS = 50_000
_UNSET = object()
_SCALARS = (bool, int, float, str, np.generic, type(None))
_RANDOM = (np.random.Generator, np.random.RandomState)


@cache
def is_installed(module: str) -> bool:
    """Code from another package. Its globals hold none of the caller's data."""
    package, file = module.partition(".")[0], getattr(sys.modules.get(module), "__file__", None)
    if package in LIBRARIES or not file:
        return package in LIBRARIES or package in sys.stdlib_module_names
    folders = (sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    return module != "__main__" and any(map(Path(file).is_relative_to, folders))


@dataclass(frozen=True)
class _Slot:
    """A name that custom code reads or writes: in a class, a module, a closure or a function."""

    holder: Any
    name: str

    def get(self) -> Any:
        if isinstance(self.holder, dict):
            return self.holder.get(self.name, _UNSET)
        try:
            return getattr(self.holder, self.name, _UNSET)
        except ValueError:  # An empty closure cell.
            return _UNSET

    def set(self, value: Any) -> None:
        if isinstance(self.holder, dict):
            self.holder[self.name] = value
        else:
            setattr(self.holder, self.name, value)


class Surroundings:
    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator
        self.classes: list[type] = []
        # Every array, table, container and float within reach.
        self.values: list[Any] = []
        # The attributes and globals that custom code names.
        self.names: set[str] = set()
        self._slots: dict[tuple[int, str], _Slot] = {}
        self._seen: dict[int, Any] = {}
        pending = [estimator]
        while pending and len(self._seen) < MOST_OBJECTS:
            thing = pending.pop()
            if id(thing) not in self._seen:
                self._seen[id(thing)] = thing
                pending.extend(self._within(thing))

    @contextmanager
    def copied(self, replacements: dict[int, Any] | None = None) -> Iterator[Any]:
        """Gives a copy of the estimator, among copies. Objects are replaced by their `id`."""
        # pandas copies on write, so its tables need no deep copy.
        memo = {id(v): v.copy(deep=False) for v in self.values if isinstance(v, ARRAYS[1:])}
        memo |= replacements or {}
        originals = [(slot, slot.get()) for slot in self._slots.values()]
        attributes = {cls: set(vars(cls)) for cls in self.classes if not _is_foreign(cls)}
        try:
            for slot, value in originals:
                if value is not _UNSET:
                    with suppress(Exception):  # A lock or a connection has no copy, and stays.
                        slot.set(deepcopy(value, memo))
            yield deepcopy(self.estimator, memo)
        finally:
            for slot, value in originals:
                if value is not _UNSET:
                    slot.set(value)
                elif isinstance(slot.holder, dict):
                    slot.holder.pop(slot.name, None)
            for cls, names in attributes.items():
                for name in [n for n in vars(cls) if n not in names and not n.startswith("__")]:
                    delattr(cls, name)

    def state(self) -> list[Any]:
        """Differs between two moments if custom code wrote to its surroundings in between."""
        marks: list[Any] = [[n for n in vars(c) if not n.startswith("__")] for c in self.classes]
        for slot in self._slots.values():
            with suppress(Exception):
                marks.append(joblib.hash(slot.get()))
        return marks

    def _within(self, thing: Any) -> Iterable[Any]:
        if isinstance(thing, (*ARRAYS, float, np.floating, dict, list, tuple)):
            self.values.append(thing)
        if isinstance(thing, dict):
            return list(thing.values())
        if isinstance(thing, list | tuple):
            return thing[:1000]
        if isinstance(thing, type):
            return self._class(thing)
        if isinstance(thing, FunctionType):
            return self._function(thing)
        if isinstance(thing, MethodType):
            return [thing.__func__, thing.__self__]
        if isinstance(thing, partial):
            return [thing.func, thing.args, thing.keywords]
        if isinstance(thing, property):
            return [thing.fget]
        if hasattr(thing, "__wrapped__") and not isinstance(thing, BaseEstimator):
            return [thing.__wrapped__]
        if _is_object(thing) or type(thing).__name__ == "_Scorer":
            return [type(thing), *vars(thing).values()]
        return []

    def _class(self, cls: type) -> list[Any]:
        if hasattr(cls, "fit") or not _is_foreign(cls):
            self.classes.append(cls)
        if _is_foreign(cls):
            return []
        own = {n: v for n, v in vars(cls).items() if not n.startswith(("__", "_abc", "_sklearn"))}
        found = [self._slot(cls, name, value) for name, value in own.items()]
        return [*cls.__bases__, *found, vars(cls).get("__init__"), vars(cls).get("__call__")]

    def _function(self, function: FunctionType) -> list[Any]:
        found = [getattr(function, "__wrapped__", None)]
        if is_installed(function.__globals__.get("__name__", "")):
            return found
        for cell in function.__closure__ or ():
            found.append(self._slot(cell, "cell_contents", _Slot(cell, "cell_contents").get()))
        for name in ("__defaults__", "__kwdefaults__"):
            found.append(self._slot(function, name, getattr(function, name)))
        names = _names(function.__code__)
        self.names.update(names)
        scopes = [function.__globals__]
        for module in (*found, *map(function.__globals__.get, names)):
            if isinstance(module, ModuleType) and not is_installed(module.__name__):
                scopes.append(vars(module))
        for scope in scopes:
            found += [self._slot(scope, name, scope[name]) for name in names if name in scope]
        return found

    def _slot(self, holder: Any, name: str, value: Any) -> Any:
        data = (*ARRAYS, *_SCALARS, *_RANDOM, dict, list, tuple, set, partial)
        if isinstance(value, data) or (_is_object(value) and not hasattr(value, "__get__")):
            self._slots[id(holder), name] = _Slot(holder, name)
        return value


def _is_foreign(cls: type) -> bool:
    return is_installed(cls.__module__) or hasattr(cls, "_member_map_")  # An enum is read-only.


def _is_object(thing: Any) -> bool:
    """An estimator, or an instance of the caller's own class."""
    if inspect.isclass(thing) or inspect.ismodule(thing) or not hasattr(thing, "__dict__"):
        return False
    holder = isinstance(thing, BaseEstimator | SimpleNamespace) or hasattr(type(thing), "fit")
    return holder or not _is_foreign(type(thing))


def _names(code: CodeType) -> list[str]:
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [*code.co_names, *(name for each in inner for name in _names(each))]
