"""Infers the outcome from what the scored models were handed as y."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from foldproof.record.record import Target
from foldproof.tracing.events import Node
from foldproof.tracing.table import SourceTable

MOST_CLASSES = 20


@dataclass
class Outcome:
    # The source columns to change in order to change it. Empty if there is no such column.
    columns: tuple[str, ...]
    # It is one of those columns, under some coding.
    recoded: bool
    # One for each source row; missing where it is derived and no fit was handed it.
    values: pd.Series
    name: str

    @property
    def codes(self) -> np.ndarray:
        return pd.factorize(self.values)[0]

    @property
    def target(self) -> Target:
        levels = sorted(self.values.dropna().unique(), key=str)
        if len(levels) > MOST_CLASSES:
            return Target(self.name, "continuous")
        names = tuple(f"{level:g}" if isinstance(level, float) else str(level) for level in levels)
        return Target(self.name, "binary" if len(levels) <= 2 else "multiclass", names)


def stated_outcome(table: SourceTable, name: str) -> Outcome:
    return Outcome((name,), True, table.named(name, "--outcome"), name)


def infer_outcome(table: SourceTable, fit: Node) -> Outcome | None:
    target = fit["target"]
    candidates = [name for name in table.names if target and name in target["origin"]]
    if not candidates:
        return None
    handed = _handed(table, fit)
    predictors = fit["data"]["origin"]
    rest = [name for name in candidates if name not in predictors]
    for name in sorted(candidates, key=lambda name: name in predictors):
        column = table.column(name)
        pairs = pd.DataFrame({"source": column, "y": handed}).dropna().drop_duplicates()
        if pairs.source.is_unique and pairs.y.is_unique:
            return Outcome((name,), True, column, name)
        if len(candidates) == 1 and pairs.source.is_unique:
            return Outcome((name,), False, _extended(column, pairs), f"derived from {name}")
    # Such as the next visit's value of a predictor, which no edit of this row would change.
    return Outcome(tuple(rest), False, handed, f"derived from {', '.join(candidates[:5])}")


def as_scored(
    outcome: Outcome | None, table: SourceTable, score: Node, rows: np.ndarray
) -> Outcome | None:
    """Held-out rows from a file of their own may have the outcome under another name."""
    if outcome is None or not outcome.columns or not score["truth"]:
        return outcome
    if table.column(outcome.columns[0]).iloc[rows].notna().any():
        return outcome
    return replace(outcome, columns=(*outcome.columns, *sorted(score["truth"])))


def _handed(table: SourceTable, fit: Node) -> pd.Series:
    values, snapshot = np.full(len(table), np.nan), fit["target"]["values"]
    if snapshot:
        known = snapshot["rows"] >= 0
        positions, cells = table.positions(snapshot["rows"]), snapshot["cells"][known]
        if len(positions) == len(cells):
            values[positions] = cells[:, 0] if cells.shape[1] == 1 else cells.argmax(axis=1)
    return pd.Series(values)


def _extended(column: pd.Series, pairs: pd.DataFrame) -> pd.Series:
    """The outcome of the other rows too: that of the nearest value that a fit was handed."""
    if column.dtype.kind != "f":
        return column.map(pairs.set_index("source").y).astype(float)
    pairs = pairs.sort_values("source")
    nearest = np.searchsorted(pairs.source, column).clip(max=len(pairs) - 1)
    return pd.Series(pairs.y.to_numpy()[nearest]).where(column.notna())
