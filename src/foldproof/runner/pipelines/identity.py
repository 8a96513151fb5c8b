"""Works out which rows each nested call was handed. Arrays have no index, so values must tell."""

from typing import Any

import numpy as np

from foldproof.probes.properties.matching import matched, row_hashes
from foldproof.runner.pipelines.watching import FITS, Call


def _length(data: Any) -> int:
    return data.shape[0] if getattr(data, "shape", ()) else len(data)


def identify(call: Call, rows: np.ndarray) -> Call:
    """Fills in the rows of this call and of all within it."""
    _identify(call, rows, {})
    return call


def _identify(call: Call, rows: np.ndarray, fitted: dict[int, np.ndarray]) -> None:
    call.rows = call.result_rows = rows
    if call.method in FITS:
        fitted[id(call.owner)] = rows
    if call.method == "fit_resample":
        found = matched(row_hashes(call.output), row_hashes(call.X))
        call.result_rows = np.where(found < 0, -1, rows[found])
    known = [(call.X, rows)]
    for child in call.children:
        _identify(child, _rows_of(child, known, fitted.get(id(child.owner))), fitted)
        if hasattr(child.output, "__len__"):
            known.append((child.output, child.result_rows))


def _rows_of(
    call: Call, known: list[tuple[Any, np.ndarray]], fitted: np.ndarray | None
) -> np.ndarray:
    for data, rows in reversed(known):
        if data is call.X:
            return rows
    count, whole = _length(call.X), known[0][1]
    if count == len(whole):
        return whole
    hashes = row_hashes(call.X)
    for data, rows in [known[0], *reversed(known[1:])]:
        if np.shape(data)[1:] != np.shape(call.X)[1:]:
            continue
        # Of equal rows, a model is taken to predict those that it was not fitted on.
        order = np.argsort(np.isin(rows, [] if fitted is None else fitted), kind="stable")
        found = matched(hashes, row_hashes(data)[order])
        if (found >= 0).all():
            return rows[order][found]
    alike = (rows for _, rows in reversed(known) if len(rows) == count)
    return next(alike, np.full(count, -1))
