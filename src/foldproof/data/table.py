"""A table as its file holds it, before any spec is applied."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from foldproof.data.labels import name_key
from foldproof.errors import InputError, Problem, suggest
from foldproof.spec.data import Reading
from foldproof.text import counted

MOST_COLUMNS = 50_000
MOST_CELLS = 250_000_000
MOST_BYTES = 4_000_000_000


@dataclass
class Table:
    # Indexed from 0. Each column is float64, datetime64 or str.
    frame: pd.DataFrame
    # Each row's line in the file; for formats without lines, its row number.
    lines: np.ndarray
    file: str
    reading: Reading = field(default_factory=Reading)
    # The format, and every choice that was made in reading it.
    notes: list[str] = field(default_factory=list)
    # The decimal marks that its columns were seen to use.
    decimals: set[str] = field(default_factory=set)
    # Columns left as text because they can be read in two ways. Using one is an error.
    doubts: dict[str, Problem] = field(default_factory=dict)
    # What Stata, SPSS and SAS keep beside the values: each column's title, and its codes' labels.
    titles: dict[str, str] = field(default_factory=dict)
    value_labels: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def description(self) -> str:
        return "; ".join(self.notes)

    def find(self, name: str) -> str:
        """The column that a user means by a name, despite letter case and spaces."""
        if name in self.frame:
            return name
        near = [column for column in self.frame if name_key(column) == name_key(name)]
        if len(near) != 1:
            message = f"there is no column called {name!r}"
            raise InputError(Problem(message, suggest(name, self.frame), self.file))
        return near[0]

    def problem(self, rows: np.ndarray, message: str, remedy: str) -> Problem:
        """A problem with the marked rows, placed at the first of them."""
        count = int(rows.sum())
        more = f" (here and in {counted(count - 1, 'more row')})" if count > 1 else ""
        return Problem(message + more, remedy, self.file, int(self.lines[rows.argmax()]))


def refuse_oversized(file: str, *, rows: int = 0, columns: int = 0, size: int = 0) -> None:
    for amount, most, unit in (
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
        (size, MOST_BYTES, "bytes, unpacked"),
    ):
        if amount > most:
            remedy = "save only the rows and columns that the study needs"
            raise InputError(Problem(f"the table has over {most:,} {unit}", remedy, file))


def setting(key: str) -> str:
    """How a remedy names a reading option."""
    return f"`data.read.{key}` (--{key.replace('_', '-')})"
