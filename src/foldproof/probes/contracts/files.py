"""One file's rows of a cohort, and breaches that point at its lines."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from foldproof.data.cohort import Cohort
from foldproof.probes.contracts.declaration import as_read, header
from foldproof.record.observations import Breach
from foldproof.spec.study import Spec

LINES_SHOWN = 5


@dataclass(frozen=True)
class DataFile:
    table: pd.DataFrame
    lines: np.ndarray
    # None for the study's main file.
    external: str | None

    def breach(
        self, message: str, fix: str, key: str, column: str | None, rows: ArrayLike = ()
    ) -> Breach:
        """`rows` are the offending positions in `table`."""
        lines = self.lines[np.unique(np.asarray(rows, dtype=int))]
        if len(lines):
            shown = ", ".join(map(str, lines[:LINES_SHOWN]))
            if len(lines) == 1:
                message += f" in 1 row (line {shown})"
            else:
                more = ", ..." if len(lines) > LINES_SHOWN else ""
                message += f" in {len(lines):,} rows (lines {shown}{more})"
        if self.external:
            message += f", in {self.external}"
        return Breach(message, fix, key, column, len(lines) or None)


def data_files(spec: Spec, cohort: Cohort) -> list[DataFile]:
    """External files' rows follow the main file's, and their line numbers start again."""
    names = [split.file for split in spec.splits.values() if split.kind == "external"]
    starts = np.flatnonzero(np.diff(cohort.lines) <= 0)[: len(names)] + 1
    ends = [*starts, len(cohort.table)]
    return [
        DataFile(cohort.table.iloc[start:end].reset_index(drop=True), cohort.lines[start:end], name)
        for start, end, name in zip([0, *starts], ends, [None, *names], strict=False)
    ]


def plain_table(spec: Spec, table: pd.DataFrame, wanted: set[str]) -> pd.DataFrame:
    """The typed table as pandas would have read its file, which a team's own contract expects.

    A derived or renamed column goes by the spec's name only where `wanted` holds that name.
    """
    names = [name for name in table if name in wanted or name not in spec.data.derived]
    headers = {name: header(spec, name) for name in names}
    return pd.DataFrame(
        {
            name if name in wanted and headers[name] not in wanted else headers[name]: _plain(
                table[name]
            )
            for name in names
        }
    )


def _plain(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.cat.remove_unused_categories()
        levels = pd.Series(as_read([str(level) for level in column.cat.categories]))
        column = levels.reindex(column.cat.codes).reset_index(drop=True)
    if column.dtype.kind == "f" and ((column % 1 == 0) & (column.abs() < 2**53)).all():
        return column.astype("int64")
    return column
