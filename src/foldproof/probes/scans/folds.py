"""The sample and the folds on which a scan tests whether something predicts the outcome."""

from dataclasses import dataclass

import numpy as np

from foldproof.probes.scans.columns import Scanned, codes_of

FOLDS = 5
MOST_ROWS = 6_000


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

    def support(self) -> int:
        """Independent units behind the second largest class, or behind a continuous outcome."""
        if self.continuous:
            # Rows at the commonest value, such as zero, say little about a formula.
            usual = np.bincount(codes := codes_of(self.outcome)).argmax()
            return len(np.unique(self.units[codes != usual]))
        sizes = [len(np.unique(self.units[self.outcome == k])) for k in np.unique(self.outcome)]
        return sorted([0, 0, *sizes])[-2]


def draw_sample(data: Scanned, kind: str) -> Sample:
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
    units = np.arange(len(rows))
    if data.groups is not None:
        units = np.where(data.groups[rows] < 0, -1 - units, data.groups[rows])
    return Sample(rows, outcome, continuous, weights * len(rows) / max(weights.sum(), 1), units)
