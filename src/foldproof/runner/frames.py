"""The data that flows through a study, with its row identity and column lineage."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from foldproof.record.record import Target
from foldproof.spec.data import ColumnType


@dataclass(frozen=True)
class Schema:
    """What is known of the columns before any row is seen."""

    target: Target
    types: dict[str, ColumnType]
    levels: dict[str, list[str]]


@dataclass(frozen=True)
class Frame:
    # Floats, categories as level codes. The index is the source position; -1 marks generated rows.
    X: pd.DataFrame
    # None for new rows whose outcome is unknown.
    y: np.ndarray | None = None
    # Rows with one code must stay on one side of any split.
    units: np.ndarray | None = None
    # The source predictors behind each column that is not itself one.
    sources: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # Columns made from a category's reference level, which a regression leaves out.
    reference: tuple[str, ...] = ()
    # The recorded steps that last shaped these values.
    after: tuple[str, ...] = ()

    @property
    def rows(self) -> np.ndarray:
        return self.X.index.to_numpy()

    @property
    def columns(self) -> list[str]:
        return self.X.columns.tolist()

    @property
    def outcomes(self) -> np.ndarray:
        if self.y is None:
            raise ValueError("this step needs outcomes, and new rows have none")
        return self.y

    def sources_of(self, columns: Iterable[str]) -> tuple[str, ...]:
        if not self.sources:
            return tuple(dict.fromkeys(columns))
        return tuple(dict.fromkeys(s for c in columns for s in self.sources.get(c, (c,))))

    def at(self, positions: np.ndarray) -> "Frame":
        return replace(
            self,
            X=self.X.take(positions),
            y=None if self.y is None else self.y[positions],
            units=None if self.units is None else self.units[positions],
        )


def take(table: Frame, rows: np.ndarray, columns: tuple[str, ...]) -> Frame:
    """Some rows and predictors of a study's whole table."""
    if tuple(table.columns) != columns:
        table = replace(table, X=table.X[list(columns)])
    taken = table.at(rows)
    # pandas gives all rows as a view, and an imported step may write to what it is handed.
    return replace(taken, X=taken.X.copy()) if len(rows) == len(table.X) else taken


def joined(first: Frame, second: Frame) -> Frame:
    return replace(
        first,
        X=pd.concat([first.X, second.X]),
        y=np.concatenate([first.outcomes, second.outcomes]),
        units=None,
    )


def as_codes(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Typed columns as one block of floats."""
    values = np.empty((len(columns), len(table)))
    for target, name in zip(values, columns, strict=True):
        column = table[name]
        if column.dtype == "category":
            target[:] = np.where(column.cat.codes < 0, np.nan, column.cat.codes)
        else:
            target[:] = column.to_numpy(dtype=float, na_value=np.nan)
    return pd.DataFrame(values.T, columns=columns, copy=False)
