"""Work that the script hands to a pool runs in this process, where it can be seen."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any

from .calls import Call, Handler
from .values import is_a

METHODS = {"map", "imap", "imap_unordered", "starmap", "submit"}


def parallel(call: Call) -> Handler:
    """joblib's `Parallel(...)(tasks)`."""
    pool, call.pools = call.function, True
    jobs, pool.n_jobs = pool.n_jobs, 1
    result = yield call.plain
    pool.n_jobs = jobs
    call.extras = (*call.given, *(node for arg in call.args for node in arg.extras))
    return result


def pooled(call: Call) -> Handler:
    """An executor's or a pool's methods."""
    assert call.receiver
    call.pools = True
    function, *items = (arg.value for arg in call.args)
    if call.name == "submit":
        keywords = {name: arg.value for name, arg in call.kwargs.items()}
        result = yield partial(_settled, partial(function, *items, **keywords))
    else:
        is_pool = is_a(call.receiver.value, "Pool")
        tasks = items[0] if call.name == "starmap" else zip(*(items[:1] if is_pool else items))
        results = yield lambda: [function(*task) for task in tasks]
        result = results if is_pool and "imap" not in call.name else iter(results)
    call.extras = (*call.given, *(node for arg in call.args for node in arg.extras))
    return result


class Pool:
    """Stands in for a pool of processes in a replay, which may start none."""

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *exception: Any) -> None:
        pass

    close = join = terminate = __exit__

    def starmap(self, function: Any, tasks: Any, chunksize: Any = None) -> list[Any]:
        return [function(*task) for task in tasks]

    def map(self, function: Any, items: Any, chunksize: Any = None) -> list[Any]:
        return self.starmap(function, zip(items))

    imap = imap_unordered = map


def without_processes(call: Call) -> Handler:
    if call.name == "ProcessPoolExecutor":
        return (yield partial(sys.modules["concurrent.futures"].ThreadPoolExecutor, 1))
    return (yield Pool)


def _settled(task: Any) -> Any:
    future = sys.modules["concurrent.futures"].Future()
    try:
        future.set_result(task())
    except Exception as error:
        future.set_exception(error)
    return future
