"""Pure calls, each keyed by a hash of all that decides its result."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property, partial
from hashlib import blake2b
from typing import Any

import joblib
import numpy as np
import pandas as pd
from pydantic import BaseModel

from foldproof.errors import InputError
from foldproof.record.arrays import digest
from foldproof.runner.execution import environment


class TaskError(Exception):
    """A task failed. Its arguments are its label, its spec key and the cause."""


@dataclass(frozen=True, eq=False)
class Task:
    """Arguments may be tasks, or lists of them; the function then gets their results."""

    function: Callable[..., Any]
    args: tuple[Any, ...] = ()
    # For messages only: what the task does, and the spec key that asked for it.
    label: str = ""
    place: str = ""
    # Cheaper to redo inside each task that needs it than to store.
    inline: bool = False
    # Runs in the calling process, before the workers' tasks. It may need no other task.
    here: bool = False
    # Enters the key in place of the arguments. It must cover all that matters in them.
    keyed_by: Any = None

    @cached_property
    def key(self) -> str:
        return fingerprint((environment.signature(), self.function, self.keyed_by or self.args))

    def needs(self) -> Iterator["Task"]:
        """The stored tasks whose results this one takes."""
        for task in _tasks_in(list(self.args)):
            yield from task.needs() if task.inline else [task]

    def call(self, resolve: Callable[["Task"], Any]) -> Any:
        args = substitute(list(self.args), resolve)
        try:
            return self.function(*args)
        except (InputError, TaskError, OSError, MemoryError):
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
            raise TaskError(self.label, self.place, cause) from error


def _identity(value: Any) -> Any:
    return value


def given(value: Any, keyed_by: Any = None) -> Task:
    """A large value that many tasks share, so that it is hashed and sent once."""
    return Task(_identity, (value,), keyed_by=keyed_by)


def part_of(whole: Task, keyed_by: Any) -> Task:
    """The same value for tasks that read only part of it, and so outlive changes to the rest."""
    return Task(_identity, (whole,), inline=True, keyed_by=("part", keyed_by))


def is_given(task: Task) -> bool:
    return task.function is _identity and not task.inline


def evaluate(task: Task, memo: dict[Task, Any]) -> Any:
    """A task's result, computed here and now, with no checkpoint."""
    if task in memo:
        return memo[task]
    result = task.call(lambda needed: evaluate(needed, memo))
    if not task.inline:
        memo[task] = result
    return result


def substitute(value: Any, replace: Callable[[Task], Any]) -> Any:
    if isinstance(value, Task):
        return replace(value)
    return [substitute(item, replace) for item in value] if type(value) is list else value


def _tasks_in(value: Any) -> Iterator[Task]:
    if isinstance(value, Task):
        yield value
    elif type(value) is list:
        for item in value:
            yield from _tasks_in(item)


def fingerprint(value: Any) -> str:
    return blake2b(repr(_plain(value)).encode(), digest_size=16).hexdigest()


def _plain(value: Any) -> Any:
    """Equal values give equal text, which pickles do not promise."""
    if value is None or isinstance(value, str | bytes | int | float | np.generic):
        return value
    if isinstance(value, Task):
        return ("task", value.key)
    if isinstance(value, np.ndarray):
        return _plain(value.tolist()) if value.dtype == object else ("array", digest(value))
    if isinstance(value, pd.DataFrame):
        return ("frame", [_plain(column) for _, column in value.items()])
    if isinstance(value, pd.Series):
        levels = list(value.cat.categories) if value.dtype == "category" else str(value.dtype)
        return (value.name, levels, digest(pd.util.hash_pandas_object(value).to_numpy()))
    if isinstance(value, BaseModel):
        return (type(value).__name__, value.model_dump_json())
    if isinstance(value, dict):
        return ("dict", [_plain(item) for item in value.items()])
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, partial):
        return _plain((value.func, value.args, value.keywords))
    if is_dataclass(value) and not isinstance(value, type):
        return (type(value).__name__, [_plain(getattr(value, f.name)) for f in fields(value)])
    return joblib.hash(value)
