"""Cuts the predictions table into jobs: one model's predictions for one subset of one sample."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from foldproof.record.record import Target
from foldproof.stats.bootstrap import Resampling
from foldproof.stats.scored import Scored


@dataclass(frozen=True)
class Predictions:
    """One model's predictions for one sample, over all repeats and imputations."""

    # Source positions; rows that a sampler made have distinct negative numbers.
    row: np.ndarray
    repeat: np.ndarray
    imputation: np.ndarray
    fold: np.ndarray
    outcome: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray

    @classmethod
    def of(cls, frame: pd.DataFrame, target: Target) -> "Predictions":
        repeat, imputation, fold, row = (
            frame[name].fillna(0).to_numpy(dtype=np.int64)
            for name in ("repeat", "imputation", "fold", "row")
        )
        if (made := row < 0).any():
            passes = pd.DataFrame({"repeat": repeat[made], "imputation": imputation[made]})
            row = row.copy()
            row[made] = -1 - passes.groupby(["repeat", "imputation"]).cumcount().to_numpy()
        names = [f"p{code}" for code in range(len(target.classes))]
        return cls(
            *(row, repeat, imputation, fold),
            frame["outcome"].to_numpy(dtype=float),
            frame["predicted"].to_numpy(dtype=float),
            frame.reindex(columns=names).to_numpy(dtype=float),
        )

    def take(self, rows: np.ndarray) -> "Predictions":
        return replace(self, **{name: values[rows] for name, values in vars(self).items()})

    def scored(self, target: Target, rows: np.ndarray | slice = slice(None)) -> Scored:
        arrays = self.outcome[rows], self.predicted[rows], self.probabilities[rows]
        return Scored.of(target.kind, *arrays, len(target.classes))

    def positions(self, *names: str) -> dict[tuple[int, ...], np.ndarray]:
        """The positions that share each combination of the named fields, in rising order."""
        frame = pd.DataFrame({name: getattr(self, name) for name in names}, copy=False)
        return dict(sorted(frame.groupby(list(names)).indices.items()))


@dataclass(frozen=True)
class Job:
    """Everything that one pure call needs."""

    target: Target
    predictions: Predictions
    # For each prediction, the row or group that is resampled with it.
    units: np.ndarray
    plan: Resampling
    thresholds: tuple[float, ...]
    # Each unit is one row.
    independent: bool
    # The whole sample also gets curves and fold-by-fold figures; a centre gets no class's figures.
    scope: str


@dataclass(frozen=True)
class Subset:
    name: str
    scope: str
    # For each model, the positions of its predictions that belong; None for all of them.
    members: Mapping[str, np.ndarray | None]


def level_codes(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Codes, -1 where missing, and the text of each level in its natural order."""
    codes, levels = pd.factorize(values, sort=True)
    whole = pd.api.types.is_float_dtype(levels) and bool((levels % 1 == 0).all())
    return codes, [str(int(level) if whole else level) for level in levels]


def subsets(
    models: Mapping[str, Predictions],
    synthetic: np.ndarray | None,
    subgroups: Mapping[str, tuple[np.ndarray, list[str]]],
    centres: Sequence[str],
) -> Iterator[Subset]:
    def split(scope: str, names: Sequence[str], codes: Mapping[str, np.ndarray]) -> list[Subset]:
        places = {m: pd.Series(code).groupby(code).indices for m, code in codes.items()}
        found = [
            Subset(name, scope, {m: at[code] for m, at in places.items() if code in at})
            for code, name in enumerate(names)
        ]
        return [subset for subset in found if subset.members]

    def by_row(codes: np.ndarray, if_made: int) -> dict[str, np.ndarray]:
        return {m: np.where(p.row < 0, if_made, codes[p.row.clip(0)]) for m, p in models.items()}

    yield Subset("all", "whole", dict.fromkeys(models))
    if synthetic is not None:
        yield from split("part", ["real", "synthetic"], by_row(synthetic.astype(int), 1))
    for column, (codes, levels) in subgroups.items():
        yield from split("part", [f"{column}={level}" for level in levels], by_row(codes, -1))
    if centres:
        yield from split("centre", centres, {model: p.fold for model, p in models.items()})


def resampling_units(
    rows: Sequence[np.ndarray], groups: np.ndarray | None, *, within_centre: bool
) -> tuple[list[np.ndarray], int, bool]:
    """Unit codes shared by several models' rows, their number, and whether each is one row."""
    distinct, position = np.unique(np.concatenate(rows), return_inverse=True)
    units = np.arange(len(distinct))
    if groups is not None:
        group = np.where(distinct < 0, -1, groups[distinct.clip(0)])
        # A row with no group stands alone.
        grouped = np.unique(np.where(group < 0, -1 - units, group), return_inverse=True)[1]
        # Where the centres are themselves the groups, a centre's own interval is over its rows.
        if grouped.max() < units.max() and (grouped.any() or not within_centre):
            units = grouped
    count = int(units.max()) + 1
    ends = np.cumsum([len(part) for part in rows])[:-1]
    return np.split(units[position], ends), count, count == len(distinct)
