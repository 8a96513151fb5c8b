"""Finds the cells that a step filled in, from its input and output alone.

A custom step does not say that it imputes, and may scale, encode or reorder in the same call.
"""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from foldproof.probes.properties.scene import Seen, as_numbers, repeatable

# Any coding of a column with few values is a straight line, a supervised one included.
FEWEST_VALUES = 5
FEWEST_COMPLETE_ROWS = 10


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
    filled = np.column_stack([_filled(column, after) for column in before.T])
    if not np.isnan(filled).all():
        found = [replace(seen, key=f"{seen.key} filled", values=filled.astype(after.dtype))]
    else:
        found = []
    # Whatever else the step does: if complete rows stay put and the others move, so did the fills.
    unexplained = (np.isnan(before) & np.isnan(filled)).any()
    gaps = np.isnan(before).any(axis=1)
    lessened = np.isnan(after).sum() < np.isnan(before).sum()
    if unexplained and lessened and np.count_nonzero(~gaps) >= FEWEST_COMPLETE_ROWS:
        values = np.where(gaps[:, None], after, np.nan)
        given = np.hstack([before, np.where(gaps[:, None], np.nan, after)])
        found.append(replace(seen, key=f"{seen.key} gaps", values=values, given=given))
    return found


def _filled(column: np.ndarray, after: np.ndarray) -> np.ndarray:
    """What the step put in this column's gaps, in the column's units, and NaN elsewhere."""
    known = np.isfinite(column)
    varied = len(np.unique(column[known])) >= FEWEST_VALUES
    same = np.isclose(after, column[:, None], rtol=1e-6, atol=0)
    twin = int(same.sum(axis=0).argmax())
    replaced = column[known & ~same[:, twin]]
    # A code such as 0 or -9 may stand for "not measured".
    coded = varied and len(np.unique(replaced)) == 1
    if known.any() and (coded or not len(replaced)):
        return np.where(same[:, twin], np.nan, after[:, twin])
    if varied and not known.all():
        x, ys = column[known], after[known].astype(float)
        slopes = (x - x.mean()) @ (ys - ys.mean(axis=0)) / ((x - x.mean()) ** 2).sum()
        offsets = ys.mean(axis=0) - slopes * x.mean()
        errors = np.abs(ys - np.outer(x, slopes) - offsets).max(axis=0)
        for line in np.flatnonzero(errors < 1e-6 * np.abs(slopes) * x.std()):
            return np.where(known, np.nan, (after[:, line] - offsets[line]) / slopes[line])
    return np.full(len(column), np.nan)
