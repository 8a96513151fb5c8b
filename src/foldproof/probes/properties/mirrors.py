"""Carries an edit over to the tables within custom code's reach that hold the same cells."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from foldproof.probes.properties.edits import differing
from foldproof.probes.properties.matching import matched, row_hashes
from foldproof.probes.properties.scene import Scene, Source
from foldproof.probes.properties.surroundings import ARRAYS, Surroundings
from foldproof.probes.properties.values import as_numbers

FEWEST_ROWS = 10
# A step may read the table from its file as it runs.
READERS = [name for name in vars(pd) if name.startswith("read_")]


@dataclass(frozen=True)
class Mirror:
    original: Any
    # For each row of the scene, its position in the original; -1 where it is not there.
    positions: np.ndarray
    # The original's column numbers, to the scene's. The outcome is the scene's last.
    columns: dict[int, int]

    def edited(self, before: pd.DataFrame, after: pd.DataFrame) -> Any:
        result = self.original.copy()
        for own, theirs in self.columns.items():
            rows = differing(before.iloc[:, theirs], after.iloc[:, theirs])
            rows = rows[self.positions[rows] >= 0]
            if len(rows):
                self._write(result, own, rows, before.iloc[:, theirs], after.iloc[rows, theirs])
        return result

    def _write(
        self, result: Any, own: int, rows: np.ndarray, old: pd.Series, new: pd.Series
    ) -> None:
        cells = result if isinstance(result, np.ndarray) else result.iloc
        column = (own,) if result.ndim == 2 else ()
        present = self.positions >= 0
        # The table may code a value otherwise, as "yes" for 1.
        theirs = np.asarray(cells[self.positions[present], *column])
        coding = dict(zip(old[present], theirs, strict=True))
        values = pd.Series([coding.get(value, value) for value in new])
        dtype = result.dtypes.iloc[own] if isinstance(result, pd.DataFrame) else result.dtype
        cells[self.positions[rows], *column] = values.astype(dtype).array


class Mirrors:
    def __init__(
        self, surroundings: Surroundings, source: Source, rows: np.ndarray, held_out: np.ndarray
    ) -> None:
        """`rows` are the scene's, and `held_out` all of its fold's, as positions in the source."""
        self.surroundings, self._place = surroundings, (source, rows, held_out)
        self._held = _find_mirrors(surroundings.values, *self._place)
        self._readers = [name for name in READERS if name in surroundings.names]
        self.in_use = bool(self._held or self._readers)

    @contextmanager
    def edited(self, scene: Scene, table: pd.DataFrame, outcome: pd.Series) -> Iterator[Any]:
        """A copy of the estimator, around which every table holds these cells."""
        if not self.in_use:
            with self.surroundings.copied() as estimator:
                yield estimator
            return
        before, after = (
            pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
            for parts in ((scene.table, scene.outcome), (table, outcome))
        )

        def reading(read: Callable[..., Any], *args: Any, **options: Any) -> Any:
            found = read(*args, **options)
            mirrors = _find_mirrors([found], *self._place)
            return mirrors[0].edited(before, after) if mirrors else found

        copies = {id(mirror.original): mirror.edited(before, after) for mirror in self._held}
        readers = {name: getattr(pd, name) for name in self._readers}
        try:
            vars(pd).update({name: partial(reading, read) for name, read in readers.items()})
            with self.surroundings.copied(copies) as estimator:
                yield estimator
        finally:
            vars(pd).update(readers)


def _find_mirrors(
    values: list[Any], data: Source, rows: np.ndarray, held_out: np.ndarray
) -> list[Mirror]:
    scene = np.column_stack([as_numbers(data.table.iloc[rows]), data.outcome[rows]])
    mirrors = []
    for value in values:
        if isinstance(value, ARRAYS) and value.ndim in (1, 2) and len(value) >= FEWEST_ROWS:
            frame = pd.DataFrame(value, copy=False)
            ways = [
                Mirror(value, positions, _shared(frame, positions, scene, data))
                for positions in _alignments(value, frame, data, rows, held_out)
                if np.count_nonzero(positions >= 0) >= FEWEST_ROWS
            ]
            best = max(ways, key=lambda mirror: len(mirror.columns), default=None)
            mirrors += [best] if best and best.columns else []
    return mirrors


def _alignments(
    value: Any, frame: pd.DataFrame, data: Source, rows: np.ndarray, held_out: np.ndarray
) -> list[np.ndarray]:
    """Ways in which the scene's rows may lie in a table: by place, by index or by value."""
    table, ways = data.table, []
    if len(frame) == len(table):
        ways.append(rows)
    if len(frame) == len(held_out):
        ways.append(matched(rows, held_out))
    if not isinstance(value, np.ndarray) and frame.index.is_unique:
        ways.append(frame.index.get_indexer(table.index[rows]))
    if len(common := table.columns.intersection(frame.columns)) and frame.columns.is_unique:
        ways.append(matched(row_hashes(table.iloc[rows][common]), row_hashes(frame[common])))
    elif frame.shape[1] == table.shape[1]:
        ways.append(matched(row_hashes(table.iloc[rows]), row_hashes(frame)))
    return ways


def _shared(
    frame: pd.DataFrame, positions: np.ndarray, scene: np.ndarray, data: Source
) -> dict[int, int]:
    present = positions >= 0
    ours = scene[present].astype(np.float32)
    outcome = pd.factorize(ours[:, -1])[0]
    columns = {}
    for own, values in enumerate(as_numbers(frame.iloc[positions[present]]).T.astype(np.float32)):
        codes = pd.factorize(values)[0]
        same = ((ours == values[:, None]) | (np.isnan(ours) & np.isnan(values)[:, None])).all(0)
        same[-1] |= data.has_classes and np.array_equal(codes, outcome)
        if codes.max() > 0 and same.any():
            columns[own] = int(np.flatnonzero(same)[-1])
    return columns
