"""Number columns measured in steps of their resolution, in which "on a line" means within one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldproof.probes.scans.columns import Column
from foldproof.probes.scans.precision import resolution

MOST_COLUMNS = 60
# Standard deviations, in steps. Below COARSE a column says nothing about a line, and may be a
# category, which SMOTE-NC does not interpolate.
COARSE, PRECISE = 5, 300
# Sums of squares must stay exact to well under one step.
FINEST = 3e5


@dataclass(frozen=True)
class Axis:
    column: Column
    step: float
    centre: float
    # The standard deviation, in steps.
    spread: float
    # Values that recur although the step is fine: they were recorded, not interpolated.
    recorded: np.ndarray

    def at(self, rows: np.ndarray) -> np.ndarray:
        steps = (self.column.values[rows] - self.centre) / self.step
        steps[np.isnan(steps)] = 0
        return steps


class Space:
    """Axes in order of precision."""

    def __init__(self, axes: list[Axis], glance: np.ndarray) -> None:
        self.axes, self.glance = axes, glance
        self.spreads = np.array([axis.spread for axis in axes])
        # What a cast to whole numbers, as imbalanced-learn makes, takes off a value on average.
        self.truncation = np.array([np.sign(a.centre) / 2 * (a.step == 1) for a in axes])
        # The spread that is left once the more precise columns are known.
        self.freedom = self.spreads
        if len(glance) > 2 * len(axes):
            left = np.diag(np.linalg.qr(self.points(glance), mode="r"))
            self.freedom = np.abs(left) / np.sqrt(len(glance))

    def points(self, rows: np.ndarray) -> np.ndarray:
        return np.stack([axis.at(rows) for axis in self.axes], axis=-1)

    def standardised(self, rows: np.ndarray) -> np.ndarray:
        """For finding neighbours."""
        points = np.empty((len(rows), len(self.axes)), dtype=np.float32, order="F")
        for j, axis in enumerate(self.axes):
            points[:, j] = axis.at(rows) / axis.spread
        return points

    def recorded(self, rows: np.ndarray) -> np.ndarray:
        return np.stack([np.isin(a.column.values[rows], a.recorded) for a in self.axes], axis=-1)

    @cached_property
    def narrower(self) -> list["Space"]:
        """For each axis, the space without it."""
        return [
            Space(self.axes[:j] + self.axes[j + 1 :], self.glance) for j in range(len(self.axes))
        ]


def spaces(columns: list[Column], glance: np.ndarray) -> list[Space]:
    """The precise columns alone and, where those are few, all that could be measurements."""
    axes = [axis for column in columns if (axis := _axis(column, glance))]
    axes = sorted(axes, key=lambda axis: -axis.spread)[:MOST_COLUMNS]
    precise = sum(axis.spread >= PRECISE for axis in axes)
    widths = {precise} if precise >= 4 else {precise, len(axes)}
    return [Space(axes[:width], glance) for width in sorted(widths) if width >= 2]


def _axis(column: Column, glance: np.ndarray) -> Axis | None:
    few = column.take(glance)
    if column.labels or len(few.levels) < 8 or few.is_id or np.isnan(few.values).mean() > 0.1:
        return None
    spread = float(np.nanstd(few.values))
    step = max(resolution(few.levels), spread / FINEST)
    if not spread / step >= COARSE:
        return None
    levels, counts = np.unique(few.values, return_counts=True)
    recorded = levels[counts > 1]
    if len(recorded) > 1 and np.median(np.diff(recorded)) < 5 * step:
        recorded = recorded[:0]
    return Axis(column, step, float(np.nanmean(few.values)), spread / step, recorded)
