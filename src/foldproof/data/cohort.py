"""A study's rows, ready for the runner and the probes."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from foldproof.spec.data import ColumnType


@dataclass
class Cohort:
    # Every source row, indexed from 0, derived columns included; external files' rows follow the
    # main file's. Numbers are float64; binary, ordinal and nominal columns are Categorical with
    # text levels, the declared ones first and in order; dates are datetime64; text is str.
    table: pd.DataFrame
    types: dict[str, ColumnType]
    # For each source row, the class code from 0 or the value; NaN where it is unknown.
    outcome: np.ndarray
    # Positions of the rows that meet every criterion and have an outcome.
    eligible: np.ndarray
    # The record's `flow` table.
    flow: pd.DataFrame
    # Each set's columns, after `all`, `based_on` and `drop`.
    predictors: dict[str, tuple[str, ...]]
    file: str
    fingerprint: str
    reading: str
    # For each source row, its line in its file (for formats without lines, its row number).
    lines: np.ndarray
    # Each derived column's source columns, followed to the file.
    lineage: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # As in the record's RowFacts.
    groups: np.ndarray | None = None
    times: np.ndarray | None = None
    synthetic: np.ndarray | None = None
    # For each later or external sample, the positions of its eligible rows.
    set_aside: dict[str, np.ndarray] = field(default_factory=dict)
    simulated: bool = False

    @property
    def development(self) -> np.ndarray:
        inside = np.zeros(len(self.table), dtype=bool)
        inside[self.eligible] = True
        for rows in self.set_aside.values():
            inside[rows] = False
        return np.flatnonzero(inside)

    @property
    def grouped(self) -> bool:
        """Whether any group has several eligible rows."""
        if self.groups is None:
            return False
        groups = self.groups[self.eligible]
        return bool((np.bincount(groups[groups >= 0]) > 1).any())
