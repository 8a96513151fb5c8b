"""Holds a leaky step's output still, so that a leak further on can show.

A replay blames the first step that moves, and all after it move too. That leak may be waived.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from foldproof.record.steps import Place


class Pins:
    def __init__(self) -> None:
        self.places: set[Place | None] = set()
        self._outputs: dict[tuple[Place, int], Any] = {}
        self._calls: Counter[Place] | None = None

    def move_to(self, places: Iterable[Place | None]) -> None:
        """The next replay, which must be an unchanged one, fixes what these steps give."""
        self.places, self._outputs = set(places), {}

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Around the calls of one replay."""
        self._calls = Counter()
        try:
            yield
        finally:
            self._calls = None

    def output(self, place: Place, made: Any) -> Any:
        """What the same call of this pinned step gave in the unchanged run."""
        if self._calls is None:
            return made
        self._calls[place] += 1
        return deepcopy(self._outputs.setdefault((place, self._calls[place]), made))
