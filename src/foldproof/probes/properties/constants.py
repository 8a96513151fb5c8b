"""Finds statistics of all rows that a step holds: as a setting, in a global, or read from a file.

No edit moves a number that was computed earlier. But a mean to ten digits is no coincidence.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from foldproof.probes.properties.edits import MOST_LEVELS
from foldproof.probes.properties.scene import Source, repeatable
from foldproof.probes.properties.surroundings import Surroundings
from foldproof.probes.properties.values import as_numbers, differ
from foldproof.record.observations import Counterexample

MOST_NUMBERS = 5_000

# One number suffices where it is not a round one.
_MOMENTS: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    "mean": lambda table: table.mean(),
    "standard deviation": lambda table: table.std(),
    "standard deviation ": lambda table: table.std(ddof=0),
    "variance": lambda table: table.var(),
    "variance ": lambda table: table.var(ddof=0),
}
# These are values of the data, so a stated limit may equal one by chance.
_POSITIONS: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    "median": lambda table: table.median(),
    "minimum": lambda table: table.min(),
    "maximum": lambda table: table.max(),
}


@dataclass(frozen=True)
class _Statistic:
    name: str
    # By column. For the outcome's means by level, one column's name stands on every row.
    whole: pd.Series
    # No training set gives the same.
    telling: np.ndarray
    outcomes: bool = False

    def column_in(self, numbers: np.ndarray) -> str | None:
        values = self.whole.to_numpy(dtype=float)
        held, sure = _among(values, numbers), _unrounded(values)
        if self.name in _POSITIONS:
            own = _among(numbers, values).all() and self.whole[held].nunique() >= 3
            sure = (sure | (self.name == "median")) & own
        elif self.outcomes:  # Rates are small fractions, of which any one could be chance.
            sure &= held.mean() > 0.9
        found = held & sure & self.telling
        return str(self.whole.index[found.argmax()]) if found.any() else None


class Statistics:
    def __init__(self, source: Source, *trainings: np.ndarray) -> None:
        """A statistic that one of these row sets shares with all rows proves nothing."""
        self.source, self.trainings = source, trainings

    def held_by(self, step: Any, X: Any, y: Any, *, fitted: bool) -> list[Counterexample]:
        """A witness for each rule that a step's statistics break. It is fitted on X, or can be."""
        surroundings = Surroundings(step)
        found: dict[bool, Counterexample] = {}
        for holder in surroundings.values:
            numbers = numbers_in(holder)
            if len(numbers) < 3 and not _unrounded(numbers).any():
                continue
            for statistic in self._statistics:
                column = statistic.outcomes not in found and statistic.column_in(numbers)
                if column and (count := _reach(surroundings, holder, X, y, fitted)):
                    found[statistic.outcomes] = _witness(step, statistic, column, count)
        return list(found.values())

    @cached_property
    def _statistics(self) -> list[_Statistic]:
        return list(self._compute())

    def _compute(self) -> Iterator[_Statistic]:
        table = self.source.table.reset_index(drop=True)
        numbers = table.select_dtypes(["number", "bool"]).astype(float)
        for name, statistic in (_MOMENTS | _POSITIONS).items():
            whole = statistic(numbers)
            telling = _unlike(whole, [statistic(numbers.iloc[rows]) for rows in self.trainings])
            if name == "mean":  # In a table that was filled with means, they are values too.
                telling &= ~np.isclose(numbers.iloc[:MOST_NUMBERS], whole, 1e-9, 0).any(axis=0)
            yield _Statistic(name, whole, telling)
        outcome = pd.Series(self.source.outcome, dtype=float)
        for name, column in table.items():
            head = column.iloc[:MOST_NUMBERS]
            if head.nunique() <= max(MOST_LEVELS, len(head) // 2):
                whole = outcome.groupby(column).mean()
                parts = [outcome.iloc[rows].groupby(column).mean() for rows in self.trainings]
                telling = _unlike(whole, [part.reindex(whole.index) for part in parts])
                named = whole.set_axis([name] * len(whole))
                yield _Statistic("mean outcome for each level", named, telling, outcomes=True)


def _unlike(whole: pd.Series, parts: list[pd.Series]) -> np.ndarray:
    return ~np.any([np.isclose(whole, part, rtol=1e-7, atol=0) for part in parts], axis=0)


def _reach(surroundings: Surroundings, holder: Any, X: Any, y: Any, fitted: bool) -> int:
    """How many outputs move when the holder's numbers do. Those only logged move none."""
    for refit in (False, True)[not fitted :]:
        outputs = []
        for replacements in ({}, {}, {id(holder): _shifted(holder)}):
            with surroundings.copied(replacements) as step, repeatable(0):
                if refit:
                    step = clone(step, safe=False)
                    step.fit(deepcopy(X), deepcopy(y))
                names = ("transform", "predict_proba", "predict")
                method = next(getattr(step, name) for name in names if hasattr(step, name))
                outputs.append(as_numbers(method(deepcopy(X))))
        first, again, shifted = outputs
        if first.shape != shifted.shape:
            return first.size
        if not differ(first, again).any() and (count := int(differ(first, shifted).sum())):
            return count
    return 0


def _witness(step: Any, statistic: _Statistic, column: str, count: int) -> Counterexample:
    return Counterexample(
        rule="outcome-in-predictors" if statistic.outcomes else "preprocessing-not-nested",
        witness=f"{type(step).__name__} holds the {statistic.name.strip()} of {column} over all"
        f" rows, held-out ones included; changing it changed {count:,} of the step's values",
        column=column,
        values_moved=count,
        outcomes=statistic.outcomes,
    )


def numbers_in(value: Any) -> np.ndarray:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        value = [item for item in value[:MOST_NUMBERS] if isinstance(item, float | np.floating)]
    elif not isinstance(value, float | np.floating | np.ndarray | pd.Series | pd.DataFrame):
        return np.empty(0)
    if np.size(value) > MOST_NUMBERS or np.asarray(value).dtype.kind != "f":
        return np.empty(0)
    numbers = np.asarray(value, dtype=float).ravel()
    return numbers[np.isfinite(numbers)]


def _unrounded(numbers: np.ndarray) -> np.ndarray:
    """More than three digits long, no simple fraction, and not a rounding error away from 0."""
    short = np.array([float(f"{number:.3g}") for number in numbers])
    multiples = np.outer(numbers, np.arange(1, 31))
    simple = (np.abs(multiples - multiples.round()) < 1e-7).any(axis=1)
    return ~np.isclose(numbers, short, rtol=1e-7, atol=1e-9) & ~simple & np.isfinite(numbers)


def _among(wanted: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    ordered = np.sort(numbers)
    margin = 1e-10 * np.abs(wanted)
    return np.searchsorted(ordered, wanted + margin, "right") > np.searchsorted(
        ordered, wanted - margin
    )


def _shifted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _shifted(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_shifted(item) for item in value]
    numeric = isinstance(value, float | np.floating | np.ndarray | pd.Series | pd.DataFrame)
    return value * 1.1 + 0.01 if numeric and len(numbers_in(value)) else value
