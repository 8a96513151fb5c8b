"""Guesses each column's contract from its values."""

import math
import re

import numpy as np
import pandas as pd

from foldproof.data.columns import CATEGORIES, NUMBERS
from foldproof.data.labels import number_label
from foldproof.data.table import Table
from foldproof.spec.data import Column, ColumnType

_NO_ANSWER = re.compile(r"(refused|don'?t know|do not know|missing|no answer|not answered)", re.I)
_CODE = re.compile(r"7{2,}|8{2,}|9{2,}|9{2,}[78]|-[789]+")
# Room for values that the next file will hold and this one happens not to.
MARGIN = 0.25
MORE_MISSING = 0.1


def missing_codes(table: Table, name: str) -> list[str]:
    """Codes such as 9999 that stand far from the column's other values, or that say so."""
    values = table.frame[name]
    labelled = table.value_labels.get(name, {})
    said = [code for code, label in labelled.items() if _NO_ANSWER.fullmatch(label)]
    if said or values.dtype.kind != "f":
        return said
    distinct = np.unique(values.dropna())
    ends = {value for value in (*distinct[:3], *distinct[-4:]) if abs(value) < 1e9}
    codes = sorted(value for value in ends if _CODE.fullmatch(number_label(value)))
    rest = np.setdiff1d(distinct, codes)
    if len(rest) < 2:
        return []
    # In a skewed column the largest values are far apart anyway.
    beyond = max(3 * rest[-1], rest[-1] + 10 * (rest[-1] - rest[-2]))
    found = [code for code in codes if code > beyond or (code < 0 <= rest[0])]
    # A questionnaire's answers run from 1; 7, 8 and 9 are refusals and don't-knows.
    answers = rest[rest < 7]
    if 2 <= len(answers) <= 4 and np.array_equal(answers, 1 + np.arange(len(answers))):
        found += rest[len(answers) :].tolist() if set(rest[len(answers) :]) <= {7, 8, 9} else []
    return [number_label(float(code)) for code in sorted(found)]


def contract_of(values: pd.Series, kind: ColumnType, codes: list[str], title: str | None) -> Column:
    share = values.isna().mean()
    limit = math.ceil((share + MORE_MISSING) * 20) / 20 if share else None
    low, high = _range(values) if kind in NUMBERS and values.count() else (None, None)
    return Column(
        type=kind,
        levels=values.cat.categories.tolist() if kind in CATEGORIES else None,
        min=low,
        max=high,
        max_missing=limit if limit and limit < 1 else None,
        missing=codes,
        label=title,
    )


def _range(values: pd.Series) -> tuple[float | None, float | None]:
    """Round numbers outside the values, so that the spec shows no participant's own."""
    low, high = float(values.min()), float(values.max())
    margin = MARGIN * (high - low)
    if not 1e-12 < margin < 1e15:
        return None, None
    step = 10.0 ** math.floor(math.log10(2 * margin))
    below, above = math.floor((low - margin) / step), math.ceil((high + margin) / step)
    below = max(below, 0) if low >= 0 else below
    return float(f"{below * step:.15g}"), float(f"{above * step:.15g}")
