"""What the agent needs to know about tables and arrays, without importing their libraries."""

from __future__ import annotations

import math
import sys
import zlib
from functools import lru_cache
from typing import Any

# Anything shorter that did not come from a table is taken for a statistic, not for rows.
FEWEST_ROWS = 20
LONGEST_SUMMARY = 2000


class Loaded:
    """A library that the script has imported by the time it is needed."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(sys.modules[self._name], attribute)


np: Any = Loaded("numpy")
pd: Any = Loaded("pandas")
_KINDS = {
    ("pandas", "DataFrame"): "frame",
    ("pandas", "Series"): "series",
    ("pandas", "Index"): "array",
    ("pandas", "ExtensionArray"): "array",
    ("numpy", "ndarray"): "array",
    ("scipy", "spmatrix"): "array",
    ("scipy", "sparray"): "array",
    ("tensorflow", "EagerTensor"): "array",
    ("builtins", "list"): "list",
    ("builtins", "tuple"): "list",
    ("builtins", "dict"): "dict",
    ("builtins", "float"): "number",
    ("numpy", "number"): "number",
    # Instances of these are shared, so their identity says nothing of where they came from.
    **{("builtins", name): "plain" for name in ("int", "str", "bytes", "NoneType", "type")},
    **{("builtins", name): "plain" for name in ("module", "function", "slice", "ellipsis")},
    ("builtins", "builtin_function_or_method"): "plain",
    ("numpy", "generic"): "plain",
    ("numpy", "dtype"): "plain",
}


@lru_cache(maxsize=None)
def _bases(cls: type) -> tuple[tuple[str, str], ...]:
    return tuple((str(base.__module__).partition(".")[0], base.__name__) for base in cls.__mro__)


@lru_cache(maxsize=None)
def _kind(cls: type) -> str:
    return next((_KINDS[base] for base in _bases(cls) if base in _KINDS), "object")


def kind(value: Any) -> str:
    return _kind(type(value))  # type: ignore[arg-type]


def is_a(value: Any, *names: str) -> bool:
    return any(name in names for _, name in _bases(type(value)))  # type: ignore[arg-type]


def is_from(value: Any, *packages: str) -> bool:
    return any(home in packages for home, _ in _bases(type(value)))  # type: ignore[arg-type]


def is_pandas(value: Any) -> bool:
    return kind(value) in ("frame", "series")


def shape(value: Any) -> tuple[int, ...]:
    sort = kind(value)
    if sort in ("frame", "series", "array"):
        return tuple(value.shape)
    return (len(value),) if sort == "list" else ()


def length(value: Any) -> int | None:
    return next(iter(shape(value)), None)


def labels(value: Any) -> list[Any] | None:
    """Column labels, or positions for an array. None for anything with no columns."""
    if kind(value) == "frame":
        return value.columns.tolist()
    size = shape(value)
    return list(range(size[1])) if len(size) == 2 and not hasattr(value, "tocsr") else None


def take(value: Any, positions: Any) -> Any:
    if is_pandas(value):
        return value.take(positions)
    if kind(value) == "list" or isinstance(value, range):
        return [value[position] for position in positions]
    return value.tocsr()[positions] if hasattr(value, "tocsr") else value[positions]


def matrix(value: Any) -> Any:
    """Any table as floats. Text becomes a checksum, which is enough to see it change."""
    if hasattr(value, "tocsr"):
        weights = np.cos(np.arange(value.shape[1] * 4)).reshape(-1, 4)
        return np.asarray(value.tocsr() @ weights)
    if kind(value) == "frame":
        if all(getattr(dtype, "kind", "O") in "fiub" for dtype in value.dtypes):
            return value.to_numpy(dtype=float, na_value=np.nan)
        return np.column_stack([_floats(value.iloc[:, j]) for j in range(value.shape[1])])
    if kind(value) == "series":
        return _floats(value)[:, None]
    array = np.asarray(value)
    array = array.reshape(len(array), array.size // max(len(array), 1))
    if array.dtype.kind in "fiub":
        return array.astype(float, copy=False)
    return np.column_stack([_floats(column) for column in array.T])


def _floats(column: Any) -> Any:
    if column.dtype.kind in "fiub" and is_pandas(column):
        return column.to_numpy(dtype=float, na_value=np.nan)
    if "pandas" not in sys.modules:
        return np.array([_float(cell) for cell in column])
    codes, levels = pd.factorize(column)
    if pd.api.types.infer_dtype(levels) == "string":
        hashes = pd.util.hash_array(np.asarray(levels, dtype=object), categorize=False)
        return np.append(hashes / 2.0**64, np.nan)[codes]
    return np.array([*map(_float, levels), np.nan])[codes]


def _float(cell: Any) -> float:
    if isinstance(cell, (int, float)) or kind(cell) == "number":
        return float(cell)
    return zlib.crc32(str(cell).encode(errors="replace")) / 2**32


def checksum(array: Any) -> int:
    flat = array.T if array.flags.f_contiguous else np.ascontiguousarray(array)
    return zlib.crc32(flat.reshape(-1).data, len(array))


def summary(value: Any, depth: int = 0) -> float:
    """One number that moves when any part of a value does."""
    sort = kind(value)
    if sort in ("frame", "series", "array") and shape(value):
        if not min(shape(value)):
            return 0.0
        total = float(weights(np.arange(shape(value)[0])) @ row_totals(matrix(value)))
        if is_pandas(value) and len(value) <= LONGEST_SUMMARY:
            total += summary([str(label) for label in value.index], depth) * 1e-9
        return total
    if sort in ("list", "dict") and depth < 4:
        items = list(value.values() if sort == "dict" else value)[:LONGEST_SUMMARY]
        return sum(summary(item, depth + 1) * (1 + n / 7) for n, item in enumerate(items))
    if sort in ("number", "array") or isinstance(value, int) or is_a(value, "bool", "bool_"):
        return math.asinh(value) if abs(value) < float("inf") else 0.5
    return _float(value) if isinstance(value, str) else 0.0


def row_totals(table: Any) -> Any:
    """A sum for each row, in which every cell counts."""
    # Squashed, so that a column in large units does not drown the others.
    squashed = np.arcsinh(table)
    if not np.isfinite(squashed).all():
        np.nan_to_num(squashed, copy=False, nan=0.37, posinf=1.9, neginf=-1.3)
    return squashed.dot(weights(np.arange(table.shape[1])))


def weights(numbers: Any) -> Any:
    """All differ, so that a weighted sum moves when two values change places."""
    return 2 + np.cos(numbers * 1.7)
