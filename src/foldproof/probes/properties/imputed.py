"""Finds the cells that a step filled in, from its input and output alone.

A custom step does not say that it imputes, and may scale, encode or reorder in the same call.
"""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from foldproof.probes.properties.scene import Seen, repeatable
from foldproof.probes.properties.values import as_numbers

# Any coding of a column with few values is a straight line, a supervised one included.
FEWEST_VALUES = 5
FEWEST_COMPLETE_ROWS = 10
SIFTED = 20


@dataclass(frozen=True)
class Filler:
    """A step that may impute, with what it was handed in the unchanged run.

    It is run again alone. A supervised encoder, sampler or search around it may use training
    outcomes, and in the whole pipeline would move its input or its settings.
    """

    step: Any
    X: Any
    y: Any
    held_out: Any
    # Its key, place and models; its rows are those of X, then those of `held_out`.
    seen: Seen

    def imputations(self, old: pd.Series, new: pd.Series) -> list[Seen]:
        step, y = clone(self.step, safe=False), self._outcomes(old, new)
        with repeatable(0):
            if hasattr(step, "fit_transform"):
                training = step.fit_transform(deepcopy(self.X), y)
            else:
                step.fit(deepcopy(self.X), y)
                training = step.transform(deepcopy(self.X))
            after = _stacked(training, step.transform(deepcopy(self.held_out)))
        return imputations(replace(self.seen, values=after), _stacked(self.X, self.held_out))

    def _outcomes(self, old: pd.Series, new: pd.Series) -> Any:
        """The changed outcomes, in the coding and the container that the step was handed."""
        if self.y is None:
            return None
        assert self.seen.rows is not None
        rows = self.seen.rows[: len(self.y)]
        real, positions = np.flatnonzero(rows >= 0), np.arange(len(rows))
        donors = dict(zip(old.iloc[rows[real]], real, strict=True))
        positions[real] = [
            donors.get(*pair) for pair in zip(new.iloc[rows[real]], real, strict=True)
        ]
        if isinstance(self.y, pd.Series):
            return self.y.iloc[positions].set_axis(self.y.index)
        return np.asarray(self.y)[positions]


def _stacked(training: Any, held_out: Any) -> np.ndarray:
    return np.vstack([as_numbers(training), as_numbers(held_out)])


def imputations(output: Seen, before: np.ndarray) -> list[Seen]:
    """What to watch of a step that turned `before` into `output`. Nothing if it fills no gap."""
    after = output.values
    if len(after) != len(before) or not after.size:
        return []
    seen = replace(output, channel="imputed", kind="impute", decisive=False, given=before)
    missing = np.isnan(before)
    if after.shape == before.shape and (missing | (after == before)).all():
        filled = np.where(missing, after, np.nan)
    else:
        filled = np.column_stack([_filled(column, after) for column in before.T])
    if not np.isnan(filled).all():
        found = [replace(seen, key=f"{seen.key} filled", values=filled.astype(after.dtype))]
    else:
        found = []
    # Whatever else the step does: if complete rows stay put and the others move, so did the fills.
    unexplained = (missing & np.isnan(filled)).any()
    gaps = missing.any(axis=1)
    lessened = np.isnan(after).sum() < missing.sum()
    if unexplained and lessened and np.count_nonzero(~gaps) >= FEWEST_COMPLETE_ROWS:
        values = np.where(gaps[:, None], after, np.nan)
        given = np.hstack([before, np.where(gaps[:, None], np.nan, after)])
        found.append(replace(seen, key=f"{seen.key} gaps", values=values, given=given))
    return found


def _filled(column: np.ndarray, after: np.ndarray) -> np.ndarray:
    """What the step put in this column's gaps, in the column's units, and NaN elsewhere."""
    known = np.flatnonzero(np.isfinite(column))
    values, first = np.unique(column[known], return_index=True)
    varied = len(values) >= FEWEST_VALUES
    filled = np.full(len(column), np.nan)
    if not len(known) or not (varied or len(known) < len(column)):
        return filled
    # A few rows rule out nearly every output, or a wide table would be quadratic.
    spread = known[first[np.linspace(0, len(first) - 1, FEWEST_VALUES).astype(int)]]
    few = spread if varied else np.concatenate([spread, known[:SIFTED]])
    for twin in np.flatnonzero((~_same(after[few], column[few, None])).sum(axis=0) <= varied):
        same = _same(after[:, twin], column)
        # A code such as 0 or -9 may stand for "not measured".
        if len(np.unique(column[known[~same[known]]])) <= varied:
            return np.where(same, np.nan, after[:, twin])
    if varied and len(known) < len(column):
        possible = after[:, _lines(column[spread], after[spread], 1e-4)[0]]
        lines, slopes, offsets = _lines(column[known], possible[known], 1e-6)
        if len(lines):
            filled = (possible[:, lines[0]] - offsets[0]) / slopes[0]
            filled[known] = np.nan
    return filled


def _same(output: np.ndarray, values: np.ndarray) -> np.ndarray:
    return (output == values) | (np.abs(output - values) < 1e-6 * np.abs(values))


def _lines(x: np.ndarray, outputs: np.ndarray, tolerance: float) -> tuple[np.ndarray, ...]:
    """The outputs that are straight lines in x, with their slopes and offsets."""
    ys = outputs.astype(float)
    slopes = (x - x.mean()) @ (ys - ys.mean(axis=0)) / ((x - x.mean()) ** 2).sum()
    offsets = ys.mean(axis=0) - slopes * x.mean()
    errors = np.abs(ys - np.outer(x, slopes) - offsets).max(axis=0)
    lines = np.flatnonzero(errors < tolerance * np.abs(slopes) * x.std())
    return lines, slopes[lines], offsets[lines]
