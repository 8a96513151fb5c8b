"""The sample and the folds on which a scan tests whether something predicts the outcome."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from foldproof.probes.scans.columns import Scanned, codes_of

FOLDS = 5
MOST_ROWS = 6_000
# Repeat rows on which every pair of columns is compared.
COMPARED = 100


@dataclass(frozen=True)
class Sample:
    rows: np.ndarray
    # Class codes from 0, or the values of a continuous outcome.
    outcome: np.ndarray
    continuous: bool
    # How many scanned rows each row stands for, relative to the others.
    weights: np.ndarray
    # Rows that are not independent of each other share a unit, and so a fold.
    units: np.ndarray

    def take(self, keep: np.ndarray) -> "Sample":
        outcome = self.outcome[keep]
        if not self.continuous:
            outcome = np.unique(outcome, return_inverse=True)[1]
        weights, units = self.weights[keep], self.units[keep]
        return Sample(self.rows[keep], outcome, self.continuous, weights, units)

    def held_out(self) -> list[np.ndarray]:
        folds = codes_of(self.units) % FOLDS
        return [folds == fold for fold in np.unique(folds)]

    @cached_property
    def support(self) -> int:
        """Independent units behind the second largest class, or behind a continuous outcome."""
        if self.continuous:
            # Rows at the commonest value, such as zero, say little about a formula.
            usual = np.bincount(codes := codes_of(self.outcome), minlength=1).argmax()
            return len(np.unique(self.units[codes != usual]))
        sizes = [len(np.unique(self.units[self.outcome == k])) for k in np.unique(self.outcome)]
        return sorted([0, 0, *sizes])[-2]


def draw_sample(data: Scanned, kind: str, copies: np.ndarray) -> Sample:
    """Rows with an outcome. Large classes are thinned and weighted; rare ones stay whole."""
    order = data.shuffled[~np.isnan(data.outcome.values[data.shuffled])]
    values = data.outcome.values[order]
    continuous = kind == "continuous"
    strata = [order] if continuous else [order[values == k] for k in data.outcome.levels]
    strata = [stratum for stratum in strata if len(stratum)] or [order]
    kept = [stratum[: max(MOST_ROWS // len(strata), 1)] for stratum in strata]
    sizes = [len(stratum) for stratum in kept]
    rows = np.concatenate(kept)
    weights = np.repeat([len(s) / max(n, 1) for s, n in zip(strata, sizes, strict=True)], sizes)
    outcome = data.outcome.values[rows] if continuous else np.repeat(np.arange(len(kept)), sizes)
    shared = data.groups[rows] if data.groups is not None else _patients(data, rows)
    if shared is None:
        shared = copies[rows]
    units = np.where(shared < 0, -1 - np.arange(len(rows)), shared)
    return Sample(rows, outcome, continuous, weights * len(rows) / max(weights.sum(), 1), units)


def _patients(data: Scanned, rows: np.ndarray) -> np.ndarray | None:
    """Groups that nobody declared: a column within whose values the outcome and two unrelated
    measurements stay the same. A formula could otherwise learn a few patients by heart."""
    columns = [column.take(rows) for column in data.columns]
    columns = [column for column in columns if len(column.levels) >= 6]
    outcome, table = (
        data.outcome.values[rows],
        np.column_stack([c.values for c in columns] or [rows]),
    )
    for column in sorted(columns, key=lambda column: -len(column.levels)):
        if len(column.levels) > len(rows) / 2:
            continue
        codes = codes_of(column.values)
        first = np.unique(codes, return_index=True)[1][codes]
        again = np.flatnonzero((first != np.arange(len(rows))) & ~np.isnan(column.values))
        if len(again) < len(rows) / 4 or (outcome[again] == outcome[first[again]]).mean() < 0.9:
            continue
        again = again[:: max(len(again) // COMPARED, 1)]
        fixed = np.flatnonzero((table[again] == table[first[again]]).mean(axis=0) >= 0.8)
        if len(fixed) < 3:  # The column itself is one.
            continue
        ranks = pd.DataFrame(table[:, fixed]).rank()
        if (ranks.corrwith(pd.Series(column.values).rank()).abs() < 0.95).sum() >= 2:
            return np.where(np.isnan(column.values), -1, codes)
    return None
