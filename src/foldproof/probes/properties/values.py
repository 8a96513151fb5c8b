"""Any step's output as numbers, and whether two such differ by more than rounding."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

# Wider sparse output is folded to this many columns, by a fixed random projection.
MOST_COLUMNS = 2_000


def as_numbers(values: Any) -> np.ndarray:
    """Any step's output as a matrix of floats, with text hashed and NaN for missing."""
    if sparse.issparse(values):
        if values.shape[1] > MOST_COLUMNS:
            return values @ np.random.default_rng(0).standard_normal((values.shape[1], 8))
        values = values.toarray()
    if not isinstance(values, pd.DataFrame | pd.Series):
        array = np.asarray(values, dtype=object if isinstance(values, list) else None)
        array = np.atleast_1d(array)
        values = array.reshape(len(array), int(np.prod(array.shape[1:])))
        if values.dtype.kind in "iubf":
            return values.astype(np.float32 if values.dtype == np.float32 else float)
    frame = values if isinstance(values, pd.DataFrame) else pd.DataFrame(values)
    if set(frame.dtypes) <= {np.dtype(float)}:
        return frame.to_numpy(dtype=float, copy=True)
    matrix = np.column_stack([_column_as_numbers(column) for _, column in frame.items()])
    return matrix.astype(np.float32) if (frame.dtypes == np.float32).any() else matrix


def _column_as_numbers(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype == object:
        column = column.astype(object).infer_objects()
    if column.dtype.kind in "iubf":
        return column.to_numpy(dtype=float, na_value=np.nan)
    # 24 bits, which a float32 holds exactly.
    hashes = pd.util.hash_pandas_object(column.astype(str), index=False).to_numpy() >> 40
    return np.where(column.isna(), np.nan, hashes)


def differ(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    if before.tobytes() == after.tobytes():
        return np.zeros(before.shape, dtype=bool)
    tolerance = 1e-5 if np.float32 in (before.dtype, after.dtype) else 1e-9
    size = np.abs(np.nan_to_num(before, posinf=0, neginf=0))
    # A centred value may be tiny, while its rounding error is that of its column.
    allowed = tolerance * (size + size.sum(axis=0) / max(len(size), 1)) + 1e-13
    with np.errstate(invalid="ignore"):
        close = (np.abs(before - after) <= allowed) | (before == after)
    return ~(close | (np.isnan(before) & np.isnan(after)))
