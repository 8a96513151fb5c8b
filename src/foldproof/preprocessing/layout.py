"""A table with gaps as a numeric design, and back again as valid values."""

from collections.abc import Collection

import numpy as np

from foldproof.preprocessing.scale import centre_and_scale
from foldproof.preprocessing.terms import levels_of, nearest_level

# Rarer levels stay where they were observed, but are neither predictors nor imputed.
_MOST_LEVELS = 50


class Layout:
    """Centred columns, with a nominal one as the indicators of its levels but the commonest.

    `blocks` maps each column that has an observed value to its part of the design. The design
    ends with a column of ones, and its gaps are 0: the training mean.
    """

    def __init__(
        self,
        values: np.ndarray,
        *,
        nominal: Collection[int],
        ordinal: Collection[int],
        standardise: bool,
    ) -> None:
        self.blocks: dict[int, slice] = {}
        # Levels: commonest first for a nominal column, ascending for an ordinal one.
        self.nominal: dict[int, np.ndarray] = {}
        self.ordinal: dict[int, np.ndarray] = {}
        moments, width = [np.empty((4, 0))], 0
        for j, column in enumerate(values.T):
            if not len(seen := column[~np.isnan(column)]):
                continue
            if j in nominal and seen.min() < seen.max():
                levels, counts = np.unique(seen, return_counts=True)
                self.nominal[j] = levels[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]]
            elif j in ordinal:
                self.ordinal[j] = levels_of(seen)
            part = self._expand(j, seen)
            moments.append(np.array([*centre_and_scale(part), part.min(axis=0), part.max(axis=0)]))
            self.blocks[j] = slice(width, width := width + moments[-1].shape[1])
        self._centres, deviations, low, high = np.hstack(moments)
        self._scales = deviations if standardise else np.ones(width)
        # Each design column's standard deviation.
        self.spreads = deviations / self._scales
        # Each design column's observed range, widened by its own length on either side.
        self.bounds = self._scaled(np.array([2 * low - high, 2 * high - low]), slice(None))

    def encode(self, values: np.ndarray) -> np.ndarray:
        design = np.ones((len(values), len(self._centres) + 1))
        # In blocks of rows, so that writing column by column stays in cache.
        for start in range(0, len(values), 4096):
            rows, out = values[start : start + 4096], design[start : start + 4096]
            for j, block in self.blocks.items():
                scaled = self._scaled(self._expand(j, rows[:, j]), block)
                out[:, block] = np.where(np.isnan(rows[:, j, None]), 0, scaled)
        return design

    def decode(self, design: np.ndarray, values: np.ndarray) -> np.ndarray:
        """`values`, with its gaps read from the design."""
        missing = np.isnan(values)
        filled = np.where(missing, 0, values)
        for j, block in self.blocks.items():
            rows = np.flatnonzero(missing[:, j])
            if j in self.nominal:
                filled[rows, j] = self.nominal[j][self._shares(j, design[rows, block]).argmax(1)]
                continue
            found = self._unscaled(design[rows, block], block)[:, 0]
            filled[rows, j] = nearest_level(found, self.ordinal[j]) if j in self.ordinal else found
        return filled

    def draw_level(self, j: int, expected: np.ndarray, uniform: np.ndarray) -> np.ndarray:
        """The design entries of a level drawn with the expected shares."""
        bounds = np.maximum(self._shares(j, expected), 0).cumsum(axis=1)
        drawn = self.nominal[j][(bounds[:, :-1] < uniform[:, None] * bounds[:, -1:]).sum(axis=1)]
        return self._scaled(self._expand(j, drawn), self.blocks[j])

    def _expand(self, j: int, column: np.ndarray) -> np.ndarray:
        if j in self.nominal:
            return (column[:, None] == self.nominal[j][1:]).astype(np.float64)
        return column[:, None]

    def _scaled(self, entries: np.ndarray, block: slice) -> np.ndarray:
        return (entries - self._centres[block]) / self._scales[block]

    def _unscaled(self, entries: np.ndarray, block: slice) -> np.ndarray:
        return entries * self._scales[block] + self._centres[block]

    def _shares(self, j: int, entries: np.ndarray) -> np.ndarray:
        others = self._unscaled(entries, self.blocks[j])
        return np.column_stack([1 - others.sum(axis=1), others])
