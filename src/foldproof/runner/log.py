"""Observes at the estimator's boundary: rows and columns are read off what is handed over."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from hashlib import blake2b
from typing import Any

import numpy as np

from foldproof.record.arrays import digest
from foldproof.record.steps import Step, StepKind
from foldproof.runner.frames import Frame

# Told of each step, the frame that it was handed, and what came of it.
Watcher = Callable[[Step, Frame | None, Any], None]
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


class Log:
    """The steps and notes of one task. They are cached with its result."""

    def __init__(self) -> None:
        self.steps: dict[str, Step] = {}
        self.notes: list[str] = []
        self._row_sets: dict[str, np.ndarray] = {}
        self._digests: dict[str, str] = {}

    def saw(
        self,
        kind: StepKind,
        name: str,
        handed: Frame | np.ndarray,
        place: str,
        *,
        inputs: tuple[str, ...] = (),
        detail: Any = None,
        result: Any = None,
        **fields: Any,
    ) -> str:
        """Record a call and give its id. `detail` tells apart calls that differ in settings."""
        frame = handed if isinstance(handed, Frame) else None
        rows = handed.rows if isinstance(handed, Frame) else handed
        real = rows[rows >= 0].astype(np.int32)
        columns = frame.sources_of(frame.columns) if frame else ()
        inputs = tuple(dict.fromkeys((*(frame.after if frame else ()), *inputs)))
        hashed = digest(real)
        identity = repr((kind, name, hashed, columns, inputs, place, detail, fields))
        step = Step(
            blake2b(identity.encode(), digest_size=10).hexdigest(),
            kind,
            name,
            real,
            columns,
            inputs=inputs,
            place=place,
            generated=len(rows) - len(real),
            **fields,
        )
        self._keep(step, hashed)
        if watcher := _watcher.get():
            watcher(step, frame, result)
        return step.id

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def include(self, other: "Log") -> "Log":
        for step in other.steps.values():
            if step.id not in self.steps:
                self._keep(step, other._digests[step.id])
        for text in other.notes:
            self.note(text)
        return self

    def _keep(self, step: Step, hashed: str) -> None:
        """Thousands of steps share a few row sets; each set is held once."""
        assert step.rows is not None
        self._digests[step.id] = hashed
        self.steps[step.id] = replace(step, rows=self._row_sets.setdefault(hashed, step.rows))


class Unobserved(Log):
    """For predictions that no figure of merit rests on: explanations and new rows."""

    def saw(self, *args: Any, **fields: Any) -> str:
        return ""
