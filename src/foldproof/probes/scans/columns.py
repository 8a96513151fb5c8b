"""Any table as plain numbers, with keys and samples that do not depend on the order of its rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

GLANCE = 5_000


@dataclass(frozen=True)
class Column:
    name: str
    # Floats, NaN where missing. A category's values are its levels' positions in `labels`.
    values: np.ndarray
    labels: list[str] | None = None

    def take(self, rows: np.ndarray) -> "Column":
        return Column(self.name, self.values[rows], self.labels)

    @cached_property
    def levels(self) -> np.ndarray:
        return np.unique(self.values[~np.isnan(self.values)])

    @cached_property
    def is_id(self) -> bool:
        """Text or whole numbers that hardly ever repeat."""
        whole = np.array_equal(self.values, np.rint(self.values))
        return whole and len(self.levels) >= max(20, 0.95 * len(self.values))

    @property
    def ties(self) -> float:
        """The chance that two rows have the same value."""
        counts = np.unique(self.values[~np.isnan(self.values)], return_counts=True)[1]
        return float((counts * (counts - 1)).sum() / max(counts.sum() * (counts.sum() - 1), 1))

    @property
    def filler(self) -> float:
        """The one value that towers over a fine column, as an imputed mean does; else NaN."""
        levels, counts = np.unique(self.values[~np.isnan(self.values)], return_counts=True)
        if len(levels) <= 20 or counts.max() < max(5, 3 * np.partition(counts, -2)[-2]):
            return np.nan
        return float(levels[counts.argmax()])

    def label(self, value: float) -> str:
        return f"{value:g}" if self.labels is None else self.labels[int(value)]


@dataclass(frozen=True)
class Scanned:
    """The rows that a scan looks at."""

    columns: list[Column]
    outcome: Column
    # Their positions among `count` source rows.
    rows: np.ndarray
    count: int
    groups: np.ndarray | None

    @cached_property
    def keys(self) -> np.ndarray:
        """Equal for rows that are equal in every column and the outcome."""
        keys = np.zeros(len(self.rows), dtype=np.uint64)
        for column in (self.outcome, *self.columns):
            keys = mix(keys ^ column.values.view(np.uint64))
        return keys

    @cached_property
    def shuffled(self) -> np.ndarray:
        """The rows in a random order that their values fix, however they came."""
        order = np.argsort(self.keys)
        ordered = self.keys[order]
        nth_copy = np.arange(len(order)) - np.searchsorted(ordered, ordered)
        return order[np.argsort(mix(ordered + nth_copy.astype(np.uint64)))]

    @cached_property
    def classes(self) -> list[np.ndarray]:
        """Each class's rows, shuffled. A continuous outcome counts as one class."""
        if not 0 < len(self.outcome.levels) <= min(100, len(self.rows) / 5):
            return [self.shuffled]
        outcomes = self.outcome.values[self.shuffled]
        return [self.shuffled[outcomes == level] for level in self.outcome.levels]

    @cached_property
    def glance(self) -> np.ndarray:
        """Enough rows of every class to tell what kind of column each is."""
        return np.concatenate([rows[: GLANCE // len(self.classes)] for rows in self.classes])


def prepare(
    table: pd.DataFrame,
    outcome: ArrayLike | None,
    rows: ArrayLike,
    groups: np.ndarray | None = None,
) -> Scanned:
    rows = np.asarray(rows, dtype=np.intp)
    outcomes = pd.Series(np.full(len(table), np.nan) if outcome is None else outcome)
    groups = None if groups is None else np.asarray(groups)[rows]
    return Scanned(
        encoded(table, rows), _encode("outcome", outcomes, rows), rows, len(table), groups
    )


def encoded(table: pd.DataFrame, rows: np.ndarray) -> list[Column]:
    return [_encode(str(name), series, rows) for name, series in table.items()]


def mix(keys: np.ndarray) -> np.ndarray:
    """SplitMix64's scrambling of 64-bit integers."""
    keys = keys + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys ^= keys >> np.uint64(shift)
        keys *= np.uint64(factor)
    return keys ^ (keys >> np.uint64(31))


def codes_of(values: np.ndarray) -> np.ndarray:
    """Codes from 0 for equal values; missing values share one."""
    return pd.factorize(values, use_na_sentinel=False)[0]


def matches(values: np.ndarray) -> np.ndarray:
    """For each entry, how many have its value, itself included."""
    codes = codes_of(values)
    return np.bincount(codes)[codes]


def _encode(name: str, series: pd.Series, rows: np.ndarray) -> Column:
    labels = None
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes = series.cat.codes.to_numpy()
        values = np.where(codes < 0, np.nan, codes)
        labels = [str(level) for level in series.cat.categories]
    elif series.dtype.kind in "biuf":
        values = series.to_numpy(dtype=float, na_value=np.nan)
    elif series.dtype.kind in "mM":
        values = np.where(series.isna(), np.nan, series.array.asi8)
    else:
        codes, texts = pd.factorize(series.astype("str"), sort=True)
        numbers = np.asarray(pd.to_numeric(texts, errors="coerce"), dtype=float)
        # A script's raw table may hold a number column as text, with "?" for missing.
        if np.isnan(numbers).sum() > min(2, len(texts) // 5):
            numbers, labels = np.arange(len(texts), dtype=float), list(texts)
        values = np.append(numbers, np.nan)[codes]
    # Equal values must have equal bits, so zero and NaN are set anew. With them go the numbers
    # too small or too large to be multiplied together.
    values = values[rows]
    sizes = np.abs(values)
    values[sizes < 1e-40] = 0
    values[~(sizes < 1e40)] = np.nan
    return Column(name, values, labels)
