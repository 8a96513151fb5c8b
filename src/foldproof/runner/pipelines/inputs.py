"""Checks the arguments of `audit_pipeline`, and hands rows back in the form they came in."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import is_classifier, is_regressor
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, TimeSeriesSplit, check_cv

from foldproof.errors import InputError, Problem, suggest
from foldproof.record.record import RowFacts, Target

MOST_CLASSES = 20
MOST_SPARSE_CELLS = 200_000_000

Fold = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Data:
    # The caller's index and column names are kept, as a pipeline may rely on either.
    table: pd.DataFrame
    outcome: pd.Series
    target: Target
    # Class codes or floats.
    codes: np.ndarray
    facts: RowFacts
    groups: np.ndarray | None
    forbidden: tuple[Any, ...]
    # X and y as they were given.
    X: Any
    y: Any

    def predictors(self, table: pd.DataFrame) -> Any:
        if isinstance(self.X, pd.DataFrame):
            return table.copy(deep=False)
        if sparse.issparse(self.X):
            return type(self.X)(table.to_numpy())
        if isinstance(self.X, pd.Series):
            return table.iloc[:, 0].rename(self.X.name)
        return table.to_numpy(self.X.dtype, copy=True).reshape(-1, *self.X.shape[1:])

    def outcomes(self, outcome: pd.Series) -> Any:
        return outcome.copy() if isinstance(self.y, pd.Series) else outcome.to_numpy(copy=True)


def read_data(
    estimator: Any, X: Any, y: Any, groups: Any, times: Any, synthetic: Any, forbidden: Any
) -> Data:
    X = X if isinstance(X, pd.DataFrame | pd.Series) or sparse.issparse(X) else _array(X)
    y = y.iloc[:, 0] if isinstance(y, pd.DataFrame) and y.shape[1] == 1 else y
    table = _table(X)
    problems: list[Problem] = []
    given = {"y": y, "groups": groups, "times": times, "synthetic": synthetic}
    columns = {n: _column(n, v, table, problems) for n, v in given.items() if v is not None}
    if y is None:
        problems.append(Problem("y is None", "pass the outcomes"))
    elif "y" in columns and (unknown := int(columns["y"].isna().sum())):
        problems.append(Problem(f"y is missing in {unknown:,} rows", "leave those rows out"))
    names = (forbidden,) if isinstance(forbidden, str | int) else tuple(forbidden)
    names = tuple(f"x{n}" if n not in table and isinstance(n, int) else n for n in names)
    problems += [
        Problem(f"forbidden: X has no column {name!r}", suggest(str(name), map(str, table)))
        for name in names
        if name not in table
    ]
    if "synthetic" in columns and not columns["synthetic"].isin([True, False]).all():
        problems.append(Problem("synthetic is not a mask", "give True or False for each row"))
    if problems:
        raise InputError(*problems)
    columns["y"] = _named(columns["y"], table)
    target, codes = _target(estimator, columns["y"])
    facts = RowFacts(len(table))
    if "groups" in columns:
        facts.groups = pd.factorize(columns["groups"])[0]
    if "times" in columns:
        facts.times = _ordered(columns["times"])
    if "synthetic" in columns:
        facts.synthetic = columns["synthetic"].to_numpy(dtype=bool)
    labels = columns["groups"].to_numpy() if "groups" in columns else None
    return Data(table, columns["y"], target, codes, facts, labels, names, X, y)


def read_folds(data: Data, cv: Any) -> list[Fold]:
    """A number of folds means what it does to scikit-learn; None, folds that suit the data."""
    classes = data.target.kind != "continuous"
    try:
        if cv is None and data.facts.times is not None:
            moments = np.unique(data.facts.times, return_inverse=True)[1]
            sides = TimeSeriesSplit().split(np.arange(moments.max() + 1))
            cv = [(np.isin(moments, early), np.isin(moments, late)) for early, late in sides]
        elif cv is None and data.groups is not None:
            cv = StratifiedGroupKFold() if classes else GroupKFold()
        splitter = check_cv(cv, data.codes, classifier=classes)
        positions = np.arange(len(data.table))
        groups = data.groups if "Group" in type(splitter).__name__ or _own(splitter) else None
        folds = [
            (positions[np.asarray(training)], positions[np.asarray(held_out)])
            for training, held_out in splitter.split(data.X, data.outcome, groups)
        ]
    except (ValueError, TypeError, IndexError) as error:
        remedy = "give a number, a splitter, or a list of (training, held-out) row positions"
        raise InputError(Problem(f"cv cannot split the rows: {error}", remedy)) from error
    if not folds or not all(len(side) for fold in folds for side in fold):
        remedy = "give each fold rows on both sides; a generator can be used only once"
        raise InputError(Problem("cv gives no folds, or an empty one", remedy))
    return folds


def _own(splitter: Any) -> bool:
    return not type(splitter).__module__.startswith("sklearn")


def _array(X: Any) -> np.ndarray:
    array = np.asarray(X)
    # NumPy would turn the numbers in a list with some text into text too.
    return np.asarray(X, dtype=object) if array.dtype.kind == "U" else array


def _table(X: Any) -> pd.DataFrame:
    if len(X.shape) not in (1, 2) or 0 in X.shape:
        raise InputError(Problem(f"X has shape {X.shape}", "pass a table of rows and columns"))
    if sparse.issparse(X) and X.shape[0] * X.shape[1] > MOST_SPARSE_CELLS:
        message = f"sparse X has over {MOST_SPARSE_CELLS:,} cells"
        raise InputError(Problem(message, "pass the raw columns, and encode them in the pipeline"))
    if isinstance(X, pd.DataFrame):
        if not X.columns.astype(str).is_unique:
            raise InputError(Problem("X has two columns of one name", "rename or drop one"))
        return X.copy(deep=False)
    if isinstance(X, pd.Series):
        return X.to_frame(X.name or "x0")
    table = pd.DataFrame(X.toarray() if sparse.issparse(X) else X, copy=False).add_prefix("x")
    return table.infer_objects()


def _column(name: str, value: Any, table: pd.DataFrame, problems: list[Problem]) -> pd.Series:
    """One value for each row, by position as in scikit-learn; or the column of X so named."""
    if isinstance(value, str):
        if value in table:
            return table[value]
        remedy = suggest(value, map(str, table))
        problems.append(Problem(f"{name}: X has no column {value!r}", remedy))
    elif np.shape(value) not in ((len(table),), (len(table), 1)):
        message = f"{name} has shape {np.shape(value)}, and X has {len(table):,} rows"
        problems.append(Problem(message, "give one value for each row of X"))
    elif isinstance(value, pd.Series):
        return value.set_axis(table.index)
    else:
        return pd.Series(value if np.ndim(value) == 1 else np.ravel(value), index=table.index)
    return pd.Series([], dtype=float)


def _named(outcome: pd.Series, table: pd.DataFrame) -> pd.Series:
    """pandas names a result after a column that it came from, which does not make it that one."""
    name, codes = "y" if outcome.name is None else outcome.name, pd.factorize(outcome)[0]
    while name in table and not np.array_equal(pd.factorize(table[name])[0], codes):
        name = "y" if name != "y" and "y" not in table else f"{name}_"
    return outcome.rename(name)


def _target(estimator: Any, outcome: pd.Series) -> tuple[Target, np.ndarray]:
    name, values = str(outcome.name), outcome.to_numpy()
    codes, classes = pd.factorize(values, sort=True)
    if len(classes) < 2:
        raise InputError(Problem("y has one value only", "pass outcomes that vary"))
    tagged = hasattr(estimator, "__sklearn_tags__")
    many = len(classes) > MOST_CLASSES and not (tagged and is_classifier(estimator))
    if values.dtype.kind in "iubf" and (many or (tagged and is_regressor(estimator))):
        return Target(name, "continuous"), values.astype(float)
    labels = tuple(map(str, classes))
    return Target(name, "binary" if len(labels) == 2 else "multiclass", labels), codes


def _ordered(times: pd.Series) -> np.ndarray:
    if pd.api.types.infer_dtype(times) == "string":
        try:
            times = pd.to_datetime(times, format="ISO8601", utc=True)
        except ValueError:
            remedy = "pass numbers or dates, as from pandas.to_datetime"
            raise InputError(Problem("times holds text that is not YYYY-MM-DD", remedy)) from None
    codes = pd.factorize(times, sort=True)[0]
    return np.where(codes < 0, np.nan, codes)
