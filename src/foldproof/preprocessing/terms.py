"""How model columns are named after their source predictors.

A level is `smoker=yes`, a spline's further terms are `age'` and `age''`, and a product is
`age * smoker=yes`. A name in `types` is always itself, whatever characters it holds.
"""

from collections.abc import Collection, Iterable, Mapping

import numpy as np
import pandas as pd

Types = Mapping[str, str]

LEVEL = "="
SPLINE = "'"
PRODUCT = " * "
CATEGORICAL = ("binary", "ordinal", "nominal")


def predictors_of(column: str, known: Collection[str]) -> tuple[str, ...]:
    """The source predictors behind a column: one, or several for a product."""
    if column in known:
        return (column,)
    for left, right in _cuts(column, PRODUCT):
        parts = predictors_of(left, known) + predictors_of(right, known)
        if all(part in known for part in parts):
            return parts
    for name, _ in reversed(_cuts(column, LEVEL)):
        if name in known:
            return (name,)
    stem = column
    while stem.endswith(SPLINE) and stem not in known:
        stem = stem.removesuffix(SPLINE)
    return (stem if stem in known else column,)


def by_predictor(
    columns: Iterable[str], known: Collection[str]
) -> dict[tuple[str, ...], list[str]]:
    """Columns grouped by their source predictors, in order."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for column in columns:
        groups.setdefault(predictors_of(column, known), []).append(column)
    return groups


def column_type(column: str, types: Types) -> str:
    """A column's declared type; `binary` for a level's indicator, and otherwise `number`."""
    if column in types:
        return types[column]
    sources = predictors_of(column, types)
    return "binary" if all(types.get(name) in CATEGORICAL for name in sources) else "number"


def levels_of(values: np.ndarray) -> np.ndarray:
    return np.unique(values[~np.isnan(values)])


def indicators(codes: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """A column for each level, all missing where the code is."""
    return np.where(np.isnan(codes)[:, None], np.nan, codes[:, None] == levels)


def nearest_level(values: np.ndarray, levels: np.ndarray) -> np.ndarray:
    return levels[np.searchsorted((levels[:-1] + levels[1:]) / 2, values)]


def require_complete(X: pd.DataFrame, what: str) -> None:
    if lacking := X.columns[X.isna().any()].tolist():
        raise ValueError(
            f"{what} cannot use missing values, and `{lacking[0]}` has some;"
            " put an `impute` step before it"
        )


def _cuts(text: str, mark: str) -> list[tuple[str, str]]:
    parts = text.split(mark)
    return [(mark.join(parts[:i]), mark.join(parts[i:])) for i in range(1, len(parts))]
