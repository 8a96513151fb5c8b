"""The source table: the rows that the models saw, with the columns of every file joined to them."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldproof.data.columns import read_column
from foldproof.data.reading import read_table
from foldproof.errors import InputError, Problem, suggest
from foldproof.spec.data import Column
from foldproof.tracing.events import Cut, Events, ancestry

LONGEST_CHAIN = 8


class SourceTable:
    """The agent numbers the rows of all sources in one run of ids. A position is a row here."""

    def __init__(self, events: Events) -> None:
        self.sources: list[dict[str, Any]] = events["source"]
        handed = [n["data"]["cut"] for kind in ("fit", "predict") for n in events.steps(kind)]
        handed += [score["matched"] for score in events.steps("score")]
        handed = [cut for cut in dict.fromkeys(handed) if cut]
        size = max((source["first"] + source["size"] for source in self.sources), default=0)
        used = np.zeros(size, dtype=bool)
        for cut in handed:
            used[cut.distinct] = True
        # Every cut on the way to a model.
        self.lineage: list[Cut] = sorted(ancestry(handed), key=lambda cut: cut.id)
        # A row of a joined file, or a visit in a patient's summary, belongs to another row.
        self.owners = np.arange(size)
        for cut in self.lineage:
            if (ties := cut["ties"]) is not None:
                ties = ties[(ties >= 0).all(axis=1)]
                ties = ties[~used[ties[:, 0]]]
                self.owners[ties[:, 0]] = ties[:, 1]
        for _ in range(LONGEST_CHAIN):
            self.owners = self.owners[self.owners]
        main = np.zeros(size, dtype=bool)
        for source in self.sources:
            span = slice(source["first"], source["first"] + source["size"])
            main[span] = used[span].any()
        self.ids = np.flatnonzero(main)
        self._positions = np.where(main, np.cumsum(main) - 1, -1)[self.owners]

    def __len__(self) -> int:
        return len(self.ids)

    def positions(self, ids: np.ndarray) -> np.ndarray:
        """Repeats are kept; rows that are generated, unknown or of an unrelated table are not."""
        found = self._positions[ids[ids >= 0]]
        return found[found >= 0]

    def family(self, positions: np.ndarray) -> np.ndarray:
        """The ids of these rows, and of all that belong to them."""
        return np.flatnonzero(np.isin(self._positions, positions))

    def source_of(self, row: int) -> dict[str, Any]:
        return next(s for s in self.sources if s["first"] <= row < s["first"] + s["size"])

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(c["name"] for source in self.sources for c in source["columns"]))

    def by_id(self, name: str) -> np.ndarray:
        """A column for every id: floats, or else objects. Other sources' rows are missing."""
        parts = [(s, c) for s in self.sources for c in s["columns"] if c["name"] == name]
        text = any("levels" in column for _, column in parts)
        cells = np.full(len(self.owners), np.nan, dtype=object if text else float)
        for source, column in reversed(parts):
            values = column["values"]
            if "levels" in column:
                values = np.array([*column["levels"], np.nan], dtype=object)[values]
            cells[source["first"] : source["first"] + source["size"]] = values
        return cells

    def column(self, name: str) -> pd.Series:
        return self._joined(self.by_id(name), name)

    def _joined(self, cells: np.ndarray, name: str) -> pd.Series:
        own = cells[self.ids]
        others = np.flatnonzero((self.owners != np.arange(len(cells))) & (self._positions >= 0))
        others = others[pd.notna(cells[others]) & pd.isna(own[self._positions[others]])]
        own[self._positions[others]] = cells[others]
        return pd.Series(own, name=name)

    def frame(self) -> pd.DataFrame:
        columns = {name: self.column(name) for name in self.names}
        return pd.DataFrame(columns, index=range(len(self)), copy=False)

    def named(self, name: str, option: str) -> pd.Series:
        """A column that the user names, from the file itself if the script did not read it."""
        if name in self.names:
            return self.column(name)
        cells, known = np.full(len(self.owners), np.nan, dtype=object), list(self.names)
        for source in self.sources:
            if Path(source["path"]).is_file():
                try:
                    frame = read_table(Path(source["path"])).frame
                except InputError:
                    continue
                known += list(frame)
                if name in frame and len(frame) == source["size"]:
                    cells[source["first"] : source["first"] + source["size"]] = frame[name]
        if pd.isna(cells).all():
            message = f"{option} names {name!r}, which is in no table that the script read"
            raise InputError(Problem(message, suggest(name, dict.fromkeys(known))))
        return self._joined(cells, name).infer_objects()

    def groups(self, name: str) -> np.ndarray:
        return pd.factorize(self.named(name, "--group"))[0]

    def times(self, name: str) -> np.ndarray:
        table = read_table(self.named(name, "--time").to_frame())
        if table.frame[name].dtype.kind == "f":
            return table.frame[name].to_numpy()
        dates, _ = read_column(table, name, Column(type="date"))
        return (dates - dates.min()).dt.total_seconds().to_numpy()
