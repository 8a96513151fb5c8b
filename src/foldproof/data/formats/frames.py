"""Tables whose columns already have types: DataFrames and Parquet."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from foldproof.data.formats.layout import named
from foldproof.data.labels import number_label
from foldproof.data.numbers import widened
from foldproof.data.table import Table, refuse_oversized
from foldproof.spec.data import Reading

# Above this, float64 cannot tell neighbouring ids apart.
LARGEST_EXACT = 10**15 - 1


def read_parquet(path: Path, file: str, reading: Reading) -> Table:
    from pyarrow import parquet

    with parquet.ParquetFile(path) as source:
        refuse_oversized(file, rows=source.metadata.num_rows, columns=source.metadata.num_columns)
        frame = source.read().to_pandas(integer_object_nulls=True, split_blocks=True)
    return from_frame(frame, file, reading, "Parquet")


def from_frame(frame: pd.DataFrame, file: str, reading: Reading, kind: str) -> Table:
    refuse_oversized(file, rows=len(frame), columns=frame.shape[1])
    # A named index is a column; any other only numbers the rows.
    if index := [name for name in frame.index.names if name is not None and name not in frame]:
        frame = frame.reset_index(index)
    columns = [plain_column(values.reset_index(drop=True)) for _, values in frame.items()]
    plain = named([str(name) for name in frame], columns, file, None)
    return Table(plain, 1 + np.arange(len(frame)), file, reading, [kind])


def plain_column(values: pd.Series) -> pd.Series:
    """Any column as float64, datetime64 or str."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        levels = plain_column(pd.Series(values.cat.categories))
        return pd.Series(levels.array.take(values.cat.codes.to_numpy(), allow_fill=True))
    kind = pd.api.types.infer_dtype(values, skipna=True)
    if kind == "integer" and (values.dropna().abs() > LARGEST_EXACT).any():
        return values.astype(object).astype("str")
    if values.dtype.kind == "f" and values.dtype.itemsize == 4:
        return pd.Series(widened(pa.array(values)))
    if kind in ("integer", "floating", "mixed-integer-float", "decimal", "empty"):
        return pd.Series(values.to_numpy(dtype=float, na_value=np.nan), copy=False)
    if kind in ("datetime64", "datetime", "date"):
        return pd.to_datetime(values, utc=True).dt.tz_localize(None).dt.as_unit("us")
    if kind in ("string", "boolean"):
        return values.astype("str")
    if kind == "timedelta64":
        return values / pd.Timedelta(days=1)
    return values.map(_text, na_action="ignore").astype("str")


def _text(cell: object) -> str:
    return number_label(cell) if isinstance(cell, float) else str(cell)
