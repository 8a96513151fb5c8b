"""Sets of source rows, a bit for each row. Thousands of steps share a few of them."""

import operator
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np


def set_bits(bits: int) -> np.ndarray:
    packed = np.frombuffer(bits.to_bytes((bits.bit_length() + 7) // 8, "little"), np.uint8)
    return np.flatnonzero(np.unpackbits(packed, bitorder="little").view(bool))


class Rows:
    """Equal by identity. Each result is remembered, so a pair of sets is compared once."""

    def __init__(self, bits: int = 0) -> None:
        self.bits = bits
        self._results: dict[tuple[object, Rows], Rows] = {}

    @classmethod
    def where(cls, mask: np.ndarray) -> "Rows":
        return cls(int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little"))

    @classmethod
    def at(cls, positions: np.ndarray) -> "Rows":
        if len(positions) and positions.min() < 0:
            raise ValueError("a row position is negative")
        mask = np.zeros(int(positions.max(initial=0)) + 1, dtype=bool)
        mask[positions.astype(np.intp, copy=False)] = True
        return cls.where(mask)

    @classmethod
    def union(cls, sets: Iterable["Rows"]) -> "Rows":
        first, *others = list(dict.fromkeys(sets)) or [cls()]
        for other in others:
            first = first._combine(operator.or_, other)
        return first

    @property
    def positions(self) -> np.ndarray:
        return set_bits(self.bits)

    @cached_property
    def count(self) -> int:
        return self.bits.bit_count()

    def __bool__(self) -> bool:
        return bool(self.bits)

    def __and__(self, other: "Rows") -> "Rows":
        return self._combine(operator.and_, other)

    def __sub__(self, other: "Rows") -> "Rows":
        return self._combine(_without, other)

    def _combine(self, operation: Callable[[int, int], int], other: "Rows") -> "Rows":
        if (operation, other) not in self._results:
            bits = operation(self.bits, other.bits)
            same = (known for known in (self, other) if known.bits == bits)
            self._results[operation, other] = next(same, Rows(bits))
        return self._results[operation, other]


def _without(bits: int, other: int) -> int:
    return bits ^ (bits & other)
