"""The two kinds of worker pool."""

import os
import pickle
import warnings
from concurrent.futures import Future
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor

from foldproof.errors import InputError, Problem
from foldproof.runner.execution import environment, worker
from foldproof.runner.execution.store import Store
from foldproof.runner.execution.tasks import Task

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)


def _packed(task: Task) -> bytes:
    return pickle.dumps(worker.detach(task), protocol=5)


class LocalPool:
    """Processes on this machine, which read and write the checkpoints themselves."""

    def __init__(self, store: Store, size: int) -> None:
        self.store = store
        self.size = size
        self._executor: ProcessPoolExecutor | None = None

    def warm(self) -> ProcessPoolExecutor:
        """Start the workers, so that they import their libraries while this process is busy."""
        if self._executor is None:
            self._executor = ProcessPoolExecutor(
                self.size, initializer=worker.start, initargs=(os.getpid(),), env=_ONE_THREAD
            )
            self._executor.submit(int)
        return self._executor

    def submit(self, task: Task) -> Future[Any]:
        sources = {needed.key: self.store.path(needed.key).absolute() for needed in task.needs()}
        folder = self.store.folder.absolute()
        return self.warm().submit(worker.perform_here, _packed(task), sources, folder, task.key)

    def collect(self, task: Task, future: Future[Any]) -> None:
        future.result()
        self.store.trust(task.key)

    def close(self, abandon: bool) -> None:
        """Stop the workers, at once if their work is abandoned. The next task starts new ones."""
        if self._executor is not None:
            self._executor.shutdown(kill_workers=abandon)
            self._executor = None


class DaskPool:
    """Workers that share no disk with this machine: their inputs travel to them."""

    def __init__(self, store: Store, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            remedy = 'run `pip install ".[cluster]"` in foldproof\'s folder'
            raise InputError(Problem("--scheduler needs Dask, which is missing", remedy)) from None
        try:
            self._client = Client(address, timeout=15, set_as_default=False)
        except (OSError, ValueError) as error:
            remedy = "start one with `dask scheduler`, and give the address that it prints"
            raise InputError(Problem(f"no Dask scheduler answers at {address}", remedy)) from error
        self.store = store
        self._sent: dict[str, Any] = {}

    @property
    def size(self) -> int:
        return max(2, len(self._client.nthreads()))

    def submit(self, task: Task) -> Future[Any]:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            for needed in task.needs():
                if needed.key not in self._sent:
                    # Submitted, not scattered, so that the scheduler can replace a lost copy.
                    data = self.store.path(needed.key).read_bytes()
                    self._sent[needed.key] = self._client.submit(bytes, data, pure=False)
            sources = {needed.key: self._sent[needed.key] for needed in task.needs()}
            return self._client.get_executor(pure=False).submit(
                worker.perform_remotely, _packed(task), sources, environment.signature()
            )

    def collect(self, task: Task, future: Future[Any]) -> None:
        pickled = future.result()
        self.store.put(task.key, lambda file: file.write(pickled))

    def close(self, abandon: bool) -> None:
        self._client.close()
