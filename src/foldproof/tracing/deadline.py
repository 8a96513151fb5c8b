"""The time limit, which the analysis of a run keeps to as the run itself does."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


class Overdue(Exception):
    """The time limit ran out."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    def check(self) -> None:
        if self.left <= 0:
            raise Overdue

    def within(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self.check()
            yield item
