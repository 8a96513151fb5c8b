"""What runs in a worker, local or on a cluster."""

import os
import pickle
import sys
import threading
import time
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any

import joblib
from joblib.externals.loky import process_executor
from threadpoolctl import threadpool_limits

from foldproof.errors import InputError, Problem
from foldproof.memory import collect_seldom
from foldproof.runner.execution import environment
from foldproof.runner.execution.store import Store
from foldproof.runner.execution.tasks import Task, is_given, substitute

# The checkpoint of each task that is needed: its file, or for a remote worker its content.
Sources = dict[str, Path | bytes]

# shap, lime and Keras use global random state, so a process does one task at a time.
_turn = threading.Lock()
# The last shared table that this process unpickled.
_given: dict[str, Any] = {}


@dataclass(frozen=True)
class _Stored:
    key: str
    shared: bool


def detach(task: Task) -> Task:
    """A copy to send: the tasks that it needs are reduced to their keys."""

    def stub(needed: Task) -> Task:
        return detach(needed) if needed.inline else Task(_Stored, (needed.key, is_given(needed)))

    return replace(task, args=tuple(substitute(list(task.args), stub)), keyed_by=None)


def load(source: Path | bytes) -> Any:
    if isinstance(source, bytes):
        return pickle.loads(source)
    with source.open("rb") as file:
        return pickle.load(file)


def load_shared(source: Path | bytes) -> Any:
    if isinstance(source, bytes):
        return joblib.load(BytesIO(source))
    return joblib.load(source, mmap_mode="c")


def perform_here(pickled_task: bytes, sources: Sources, folder: Path, key: str) -> None:
    """The result goes straight to its checkpoint: a pipe would hold three copies of a fold."""
    Store(folder).save(key, _perform(pickled_task, sources))


def perform_remotely(pickled_task: bytes, sources: Sources, signature: str) -> bytes:
    if signature != environment.signature():
        message = "a worker has other versions of foldproof or its libraries than this machine"
        raise InputError(Problem(message, "install the same versions everywhere, and run again"))
    return pickle.dumps(_perform(pickled_task, sources), protocol=5)


def _perform(pickled_task: bytes, sources: Sources) -> Any:
    def resolve(task: Task) -> Any:
        if task.inline:
            return task.call(resolve)
        stored = _Stored(*task.args)
        if not stored.shared:
            return load(sources[stored.key])
        if stored.key not in _given:
            _given.clear()
            _given[stored.key] = load_shared(sources[stored.key])
        return _given[stored.key]

    with _turn:
        _one_thread()
        return pickle.loads(pickled_task).call(resolve)


@cache
def _one_thread() -> None:
    """Workers already fill the cores, and a sum's last digits depend on its thread count."""
    import_module("foldproof.runner.workflow")  # Loads the BLAS and OpenMP libraries to limit.

    threadpool_limits(1)


def start(parent: int) -> None:
    """Prepare a local worker, which must not outlive a killed run."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # The run's standard output holds its verdict alone, whatever an estimator prints.
    os.dup2(2, 1)
    # loky takes growth of 300 MB for a leak and restarts the worker; importing Keras is more.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
    collect_seldom()
    threading.Thread(target=watch, daemon=True).start()
    _one_thread()
