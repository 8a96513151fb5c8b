"""Scans of a table's values, for both producers.

`table` holds the predictors of all source rows, in any dtypes; `outcome` has one entry for each
source row; `rows` are the positions to look at. No result depends on the order of the rows.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from foldproof.probes.scans.columns import Scanned, prepare
from foldproof.probes.scans.determination import determinations
from foldproof.probes.scans.duplicates import copy_codes
from foldproof.probes.scans.folds import draw_sample
from foldproof.probes.scans.generated import generated
from foldproof.probes.scans.missingness import missingness
from foldproof.record.observations import Duplicates, Generated
from foldproof.record.record import Record


def find_duplicates(table: pd.DataFrame, outcome: ArrayLike | None, rows: ArrayLike) -> Duplicates:
    data = prepare(table, outcome, rows)
    return _duplicates(data, copy_codes(data))


def find_generated(
    table: pd.DataFrame, outcome: ArrayLike | None, classes: Sequence[str], rows: ArrayLike
) -> Generated:
    """`classes` names the outcome's codes; raw labels name themselves."""
    data = prepare(table, outcome, rows)
    return generated(data, classes, copy_codes(data))


def scan(
    record: Record,
    table: pd.DataFrame,
    outcome: ArrayLike | None,
    rows: ArrayLike,
    whole: pd.DataFrame | None = None,
) -> None:
    """Fill the record's empty scan fields. Two of the scans need `record.target` and an outcome.

    `whole` also has the columns that are not predictors, such as a visit's number.
    """
    data = cache(lambda: prepare(table, outcome, rows, record.rows.groups))
    copies = cache(lambda: copy_codes(data()))

    def fill(field: str, rule: str, find: Callable[[], object]) -> None:
        if getattr(record, field) is None:
            try:
                setattr(record, field, find())
            except Exception as error:
                # The error's text could quote a cell.
                record.undecided[rule] = f"the scan of the data failed ({type(error).__name__})"

    target = record.target
    fill("duplicates", "duplicate-rows", lambda: _duplicates(data(), copies()))
    classes = target.classes if target else ()

    def undeclared() -> Generated:
        declared, positions = record.rows.synthetic, np.asarray(rows, dtype=int)
        if declared is not None and declared[positions].any():
            return find_generated(table, outcome, classes, positions[~declared[positions]])
        return generated(data(), classes, copies())

    fill("generated", "synthetic-undeclared", undeclared)
    if target and outcome is not None:
        sample = cache(lambda: draw_sample(data(), target.kind, copies()))
        others = (table if whole is None else whole).drop(columns=table.columns)
        fill(
            "determinations", "outcome-determined", lambda: determinations(data(), sample(), others)
        )
        fill("missingness", "informative-missingness", lambda: missingness(data(), sample()))


def _duplicates(data: Scanned, codes: np.ndarray) -> Duplicates:
    copies = np.full(data.count, -1)
    copies[data.rows] = codes
    return Duplicates(copies)
