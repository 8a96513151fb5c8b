"""Schedules a graph of tasks, skipping those that have a checkpoint."""

import heapq
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import joblib
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from foldproof.errors import InputError, Problem
from foldproof.memory import release_memory
from foldproof.runner.execution import worker
from foldproof.runner.execution.pools import DaskPool, LocalPool
from foldproof.runner.execution.store import Store
from foldproof.runner.execution.tasks import Task, is_given

MOST_RESTARTS = 2
# Workers take some seconds to import their libraries, which a short batch never wins back.
PATIENCE = 3.0
FEW_TASKS = 60
FEW_ITEMS = 8


class Session:
    def __init__(
        self,
        folder: Path,
        *,
        jobs: int = 1,
        scheduler: str | None = None,
        progress: bool = False,
        patient: bool = False,
    ) -> None:
        """A `patient` session starts no local worker until some batch of tasks proves long."""
        self.store = Store(folder)
        self._patient = patient and not scheduler
        self.progress = progress
        self.computed = 0
        self._used: set[str] = set()
        self._pool: LocalPool | DaskPool | None = None
        if scheduler:
            self._pool = DaskPool(self.store, scheduler)
        elif jobs > 1:
            self._pool = LocalPool(self.store, jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._pool:
            self._pool.close(abandon=failure is not None)
        if failure is None and self.computed:
            self.store.keep_only(self._used)

    def run(self, tasks: Sequence[Task], title: str = "") -> None:
        """Compute whatever these tasks still lack. `result` then loads each."""
        seen: set[str] = set()
        todo: list[Task] = []
        for task in tasks:
            self._mark(task)
            self._plan(task, seen, todo)
        if not todo:
            return
        bar = tqdm(
            total=len(todo),
            desc=title,
            unit="task",
            disable=not (self.progress and title),
            mininterval=0.2 if sys.stderr.isatty() else 30,
            smoothing=0,
        )
        with bar:
            self._patient &= len(todo) <= FEW_TASKS
            if isinstance(self._pool, LocalPool) and not self._patient:
                self._pool.warm()
            left = self._here(todo, bar)
            if self._pool and left:
                if len(left) < len(todo):
                    release_memory()
                self._on_pool(self._pool, left, bar)

    def result(self, task: Task) -> Any:
        if is_given(task) or task.inline:
            return task.call(self.result)
        return worker.load(self.store.path(task.key))

    def map(self, function: Callable[[Any], Any], items: Iterable[Any], title: str = "") -> list:
        tasks = [Task(function, (item,), title) for item in items]
        self.run(tasks, title)
        return [self.result(task) for task in tasks]

    def spread(self, function: Callable[[Any], Any], items: Sequence[Any]) -> list:
        """Like `map` with no checkpoints, for work that stays on this machine."""
        if isinstance(self._pool, LocalPool) and (len(items) > FEW_ITEMS or not self._patient):
            try:
                return list(self._pool.warm().map(function, items))
            except BrokenExecutor:
                self._pool.close(abandon=True)
        return [function(item) for item in items]

    def mapped(self, task: Task) -> Task:
        """A given value with its arrays in a file, so that local workers share one copy."""
        if not isinstance(self._pool, LocalPool):
            return task
        self._plan(task, set(), [])
        return replace(task, args=(worker.load_shared(self.store.path(task.key)),))

    def _mark(self, task: Task) -> None:
        if task.key not in self._used:
            self._used.add(task.key)
            for needed in task.needs():
                self._mark(needed)

    def _plan(self, task: Task, seen: set[str], todo: list[Task]) -> None:
        if task.key in seen:
            return
        seen.add(task.key)
        if is_given(task):
            if self._pool and not self.store.has(task.key):
                self.store.put(task.key, partial(joblib.dump, task.args[0]))
        elif not self.store.has(task.key):
            for needed in task.needs():
                self._plan(needed, seen, todo)
            todo.append(task)

    def _here(self, todo: list[Task], bar: tqdm) -> list[Task]:
        """Compute what is not for the workers, and give the rest."""
        deadline, left = time.process_time() + PATIENCE, []
        with threadpool_limits(1):
            for task in sorted(todo, key=lambda task: not task.here):
                self._patient &= time.process_time() < deadline
                if task.here or self._patient or not self._pool:
                    self.store.save(task.key, task.call(self.result))
                    self.computed += 1
                    bar.update()
                else:
                    left.append(task)
        return left

    def _on_pool(self, pool: LocalPool | DaskPool, todo: list[Task], bar: tqdm) -> None:
        for _ in range(MOST_RESTARTS + 1):
            try:
                return self._feed(pool, [t for t in todo if not self.store.has(t.key)], bar)
            except BrokenExecutor:
                pool.close(abandon=True)
            except (CancelledError, RuntimeError) as error:
                if isinstance(pool, LocalPool):
                    raise
                raise InputError(_lost("the cluster was lost")) from error
        raise InputError(_lost("workers keep dying, perhaps for lack of memory"))

    def _feed(self, pool: LocalPool | DaskPool, todo: list[Task], bar: tqdm) -> None:
        keys = {task.key for task in todo}
        lacks = [{needed.key for needed in task.needs()} & keys for task in todo]
        takers = defaultdict(list)
        for position, lacking in enumerate(lacks):
            for key in lacking:
                takers[key].append(position)
        ready = [position for position, lacking in enumerate(lacks) if not lacking]
        running: dict[Future[Any], Task] = {}
        while ready or running:
            room = 2 * pool.size
            while ready and len(running) < room:
                task = todo[heapq.heappop(ready)]
                running[pool.submit(task)] = task
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task = running.pop(future)
                pool.collect(task, future)
                self.computed += 1
                bar.update()
                for position in takers[task.key]:
                    lacks[position].remove(task.key)
                    if not lacks[position]:
                        heapq.heappush(ready, position)


def _lost(cause: str) -> Problem:
    return Problem(cause, "run again, with fewer --jobs if need be: finished tasks are kept")
