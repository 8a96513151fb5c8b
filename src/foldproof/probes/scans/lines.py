"""For each row, the two neighbours that it lies most nearly between, and how telling that is."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from foldproof.probes.scans.space import Space

# One end of the line is sought among the nearest rows, and the other further out.
NEAREST, FURTHEST = 9, 192
# A larger class is not held in float64: its rows are fetched as they are needed.
MOST_HELD = 200_000


@dataclass(frozen=True)
class Lines:
    space: Space
    # From each row to the two ends of its line, in steps.
    first: np.ndarray
    second: np.ndarray
    recorded: np.ndarray
    # The two rows at the ends.
    ends: np.ndarray

    def hits(self, bar: float, within: float = 1) -> np.ndarray:
        """Rows within so many steps of their line in every column, with evidence over the bar."""
        return (self._evidence >= bar) & (self._miss <= within)

    def without(self, position: int, space: Space) -> "Lines":
        names = ("first", "second", "recorded")
        parts: dict[str, Any] = {n: np.delete(getattr(self, n), position, axis=1) for n in names}
        return replace(self, space=space, **parts)

    @cached_property
    def directions(self) -> np.ndarray:
        directions = self._span / self.space.spreads
        return directions / np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-12)

    @cached_property
    def _span(self) -> np.ndarray:
        return self.second - self.first

    @cached_property
    def _gap(self) -> np.ndarray:
        """How far along its line each row is, from 0 to 1."""
        return self._along(self.first)

    def _along(self, first: np.ndarray) -> np.ndarray:
        length = np.maximum((self._span**2).sum(axis=1), 1e-12)
        return -(first * self._span).sum(axis=1) / length

    @cached_property
    def _miss(self) -> np.ndarray:
        """The lesser of two distances: as if the row was rounded, and as if it was truncated."""
        firsts = self.first, self.first - self.space.truncation
        misses = [np.abs(f + self._along(f)[:, None] * self._span).max(axis=1) for f in firsts]
        return np.minimum(*misses)

    @cached_property
    def _evidence(self) -> np.ndarray:
        """The log of the odds against a row landing on its line by chance."""
        gap, span, space = self._gap, np.abs(self._span), self.space
        shorter = np.minimum(gap, 1 - gap)[:, None] * span
        odds = np.log(np.maximum(np.minimum(shorter, space.freedom), 1))
        # One column fixes the position along the line; only the others test it.
        evidence = np.where(self.recorded, 0, odds).sum(axis=1) - odds.max(axis=1)
        # Even spacing, and the mean of two neighbours, give halves and thirds.
        blur = 1 / np.maximum(span.max(axis=1), 1_000)
        even = np.any([np.abs(gap - np.rint(gap * n) / n) < blur for n in range(2, 7)], axis=0)
        return np.where(even, 0, evidence)


class Pool:
    """The rows of one class. Those among `members` may be the ends of a line."""

    def __init__(self, space: Space, rows: np.ndarray) -> None:
        self.space, self.rows = space, rows
        self._standardised = space.standardised(rows)
        self._exact = space.points(rows) if len(rows) <= MOST_HELD else None
        self.members, self._held = np.arange(len(rows)), self._standardised

    def keep(self, members: np.ndarray) -> None:
        self.members, self._held = np.flatnonzero(members), self._standardised[members]

    def lines(self, tried: np.ndarray, nudge: float = 0) -> Lines:
        """`nudge` first moves each row by so many steps of the coarsest column."""
        halves = np.einsum("ij,ij->i", self._held, self._held) / 2
        size = int(np.clip(16_000_000 // len(self.members), 8, 64))
        batches = [tried[i : i + size] for i in range(0, len(tried), size)]
        parts = [self._ends(batch, self._neighbours(batch, halves), nudge) for batch in batches]
        first, second, ends = map(np.concatenate, zip(*parts, strict=True))
        return Lines(
            self.space, first, second, self.space.recorded(self.rows[tried]), self.rows[ends]
        )

    def _neighbours(self, tried: np.ndarray, halves: np.ndarray) -> np.ndarray:
        """The nearest first."""
        far = -self._standardised[tried] @ self._held.T
        far += halves
        reach = min(FURTHEST, len(self.members))
        near = np.argpartition(far, reach - 1, axis=1)[:, :reach]
        order = np.argsort(np.take_along_axis(far, near, axis=1), axis=1)
        return self.members[np.take_along_axis(near, order, axis=1)]

    def _ends(self, tried: np.ndarray, near: np.ndarray, nudge: float) -> tuple[np.ndarray, ...]:
        offsets = self._points(near)
        offsets -= self._points(tried)[:, None]
        lengths = _lengths(offsets)
        itself = lengths < 1
        if nudge:
            offsets[:, :, -1] -= nudge
            lengths = _lengths(offsets)
        lengths[itself | (lengths < 1)] = np.inf
        cosines = offsets[:, :NEAREST] @ offsets.transpose(0, 2, 1)
        cosines /= lengths[:, :NEAREST, None]
        cosines /= lengths[:, None, :]
        ends = np.divmod(cosines.reshape(len(tried), -1).argmin(axis=1), near.shape[1])
        each = np.arange(len(tried))
        first, second = (offsets[each, end] for end in ends)
        return first, second, np.column_stack([near[each, end] for end in ends])

    def _points(self, members: np.ndarray) -> np.ndarray:
        return (
            self.space.points(self.rows[members]) if self._exact is None else self._exact[members]
        )


def _lengths(offsets: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets))
