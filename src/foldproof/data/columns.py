"""Gives one column the type that a spec declares, or the one that its values show."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from foldproof.data import dates, numbers
from foldproof.data.labels import (
    MISSING_WORDS,
    NOT_NUMBERS,
    among,
    factorize,
    label_key,
    loose_key,
    match,
    natural_order,
    spread,
)
from foldproof.data.table import Table, setting
from foldproof.errors import InputError, Problem
from foldproof.spec.data import Column, ColumnType
from foldproof.text import listed

CATEGORIES = ("binary", "ordinal", "nominal")
NUMBERS = ("number", "integer")
MOST_INFERRED_LEVELS = 100
# A text that this many rows share is a code, not one participant's value, so a message may show it.
SHARED_BY = 3
_MEASURE = re.compile(r"[<>≤≥~$€£]? ?[-+]?\d[\d.,]* ?(%|[^\W\d]{1,4}(/\w{1,4})?)?")


def read_column(
    table: Table, name: str, column: Column | None = None
) -> tuple[pd.Series, ColumnType]:
    """Raises InputError where values do not fit. Ranges and levels are left to the contract."""
    values = table.frame[name]
    if column and column.missing:
        values = values.mask(among(values, _with_synonyms(table, name, column.missing)))
    kind = column.type if column else infer_type(table, name)
    if kind in NUMBERS:
        return _numbers(table, name, values), kind
    if kind == "date":
        return _dates(table, name, values), kind
    if kind == "text":
        return as_text(values), kind
    if not column and values.dtype == "str" and _are_codes(factorize(values)[1]):
        table.notes.append(f"the digits in {name} are labels, not numbers")
    values = _categories(table, name, values, (column.levels if column else None) or [])
    if kind == "binary" and not (column and column.levels) and len(values.cat.categories) > 2:
        message = f"column {name!r} is binary, but has {len(values.cat.categories)} values"
        raise InputError(Problem(message, "list its two `levels`, or change its type", table.file))
    return values, kind


def infer_type(table: Table, name: str) -> ColumnType:
    """Numbers or dates with a few unreadable cells are still numbers or dates."""
    values = table.frame[name]
    if values.dtype.kind == "M":
        return "date"
    if values.dtype.kind == "f":
        array = values.to_numpy()
        zeros, ones = array == 0, array == 1
        two = zeros.any() and ones.any() and (zeros | ones | np.isnan(array)).all()
        return "binary" if two else "number"
    counts = values.value_counts(sort=False)
    labels, rows = counts.index[:2000].tolist(), counts.to_numpy()[:2000]
    if name not in table.value_labels and labels:
        if np.mean([dates.looks_like_date(label) for label in labels]) > 0.5:
            return "date"
        texts = pa.array(labels, pa.string())
        numeric = numbers.fits(texts, ".") | numbers.fits(texts, ",")
        codes = _are_codes(labels)
        measures = len(labels) > 10 and all(map(_MEASURE.fullmatch, labels))
        if not codes and (measures or numeric.mean() > 0.5 or rows[numeric].sum() > rows.sum() / 2):
            return "number"
    levels = len(set(map(label_key, labels)))
    if levels > MOST_INFERRED_LEVELS or levels > max(20, rows.sum() / 2):
        return "text"
    return "binary" if levels == 2 else "nominal"


def _are_codes(labels: list[str]) -> bool:
    """Ids and postcodes are long, or padded to one width. An age typed as 05 is a number."""
    digits = list(filter(str.isdigit, labels))
    widths = set(map(len, digits))
    padded = len(widths) == 1 and min(widths) > 2 and any(label[0] == "0" for label in digits)
    return padded or max(widths, default=0) > 15


def as_text(values: pd.Series) -> pd.Series:
    if values.dtype == "str":
        return values
    codes, labels = factorize(values)
    return pd.Series(pd.array(labels, dtype="str").take(codes, allow_fill=True))


def as_numbers(values: pd.Series) -> np.ndarray | None:
    """A typed column's numbers, if it is numbers or its labels are."""
    if values.dtype.kind == "f":
        return values.to_numpy()
    codes, labels = factorize(values)
    parsed = numbers.parse(pa.array(map(loose_key, labels), pa.string()), ".")
    return None if parsed is None else spread(codes, parsed, np.nan)


def drop_missing_words(table: Table, name: str, levels: list[str]) -> None:
    """NA is a level only if the spec lists it as one."""
    values = table.frame[name]
    if values.dtype != "str":
        return
    found = [label for label in values.dropna().unique() if label.lower() in MISSING_WORDS]
    if words := [word for word, at in zip(found, match(found, levels), strict=True) if at < 0]:
        table.frame[name] = values.mask(values.isin(words))
        table.notes.append(f"{listed(map(repr, words))} is missing in {name}, not being a level")


def _with_synonyms(table: Table, name: str, codes: list[str]) -> list[str]:
    """A labelled value may be named by its code or by its label."""
    keys = set(map(loose_key, codes))
    pairs = table.value_labels.get(name, {}).items()
    return codes + [x for pair in pairs if keys.intersection(map(loose_key, pair)) for x in pair]


def _numbers(table: Table, name: str, values: pd.Series) -> pd.Series:
    if values.dtype.kind == "M":
        message = f"column {name!r} holds dates, not numbers"
        remedy = "give it `type: date`; if a spreadsheet turned numbers into dates, export it again"
        raise InputError(table.problem(values.notna().to_numpy(), message, remedy))
    if values.dtype.kind != "f":
        values = pd.Series(_parse_numbers(table, name, values))
    if (infinite := np.isinf(values.to_numpy())).any():
        remedy = f"correct it, or list inf and -inf in `data.columns.{name}.missing`"
        raise InputError(table.problem(infinite, f"column {name!r} holds an infinity", remedy))
    return values


def _parse_numbers(table: Table, name: str, values: pd.Series) -> np.ndarray:
    if name in table.doubts:
        raise InputError(table.doubts[name])
    codes, labels = factorize(values)
    coded = {"false": "0", "true": "1"} | dict.fromkeys(NOT_NUMBERS)
    coded |= {label.lower(): code for code, label in table.value_labels.get(name, {}).items()}
    texts = pa.array([coded.get(label.lower(), label) for label in labels], pa.string())
    marks: list[str] = [table.reading.decimal] if table.reading.decimal else list(numbers.MARKS)
    ways = [way for mark in marks if (way := numbers.parse(texts, mark)) is not None]
    if ways and np.array_equal(ways[0], ways[-1], equal_nan=True):
        return spread(codes, ways[0], np.nan)
    if ways and len(table.decimals) == 1:
        return spread(codes, ways[marks.index(min(table.decimals))], np.nan)
    if ways:
        message = f"in column {name!r}, a mark in a number could be for decimals or thousands"
        raise InputError(Problem(message, f"give it in {setting('decimal')}", table.file))
    readable = max((numbers.fits(texts, mark) for mark in marks), key=np.sum)
    bad = spread(codes, ~readable, False)
    first = labels[codes[bad.argmax()]]
    if _MEASURE.fullmatch(first) and not re.search(r"[^-+\d., ]", first):
        message = f"column {name!r} has a number with another decimal mark"
        remedy = f"use one mark throughout, and check {setting('decimal')}"
        raise InputError(table.problem(bad, message, remedy))
    if first.startswith("#") or (
        not re.search(r"\d", first) and (values == first).sum() >= SHARED_BY
    ):
        what = f"{first[:30]!r}, which is not a number"
    else:
        shape = re.sub(r"[^\W\d]", "x", re.sub("[0-9]", "9", first[:20]))
        shape = re.sub(r"[^\D9]", "９", shape)
        what = f"text shaped like {shape!r}, which is not a number"
    remedy = (
        f"correct it; if it means missing, list it in {setting('missing')};"
        " if the column is categories, give it `type: nominal`"
    )
    raise InputError(table.problem(bad, f"column {name!r} holds {what}", remedy))


def _dates(table: Table, name: str, values: pd.Series) -> pd.Series:
    if values.dtype.kind == "M":
        return values
    if name in table.doubts:
        raise InputError(table.doubts[name])
    texts = as_text(values)
    texts = texts.mask(texts.str.lower().isin(NOT_NUMBERS))
    stated = table.reading.date_format
    samples = texts.dropna().drop_duplicates()[:20]
    forms = {form for text in samples for form in dates.formats_for(text, stated)}
    if values.dtype.kind == "f" and (samples.str.len() == len("YYYYMMDD")).all():
        forms = forms or {"%Y%m%d"}
    tries = sorted((dates.parse(texts, form) for form in sorted(forms)), key=pd.Series.count)
    whole = [parsed for parsed in tries if parsed.count() == texts.count()]
    if whole and all(map(whole[0].equals, whole)):
        return whole[0]
    remedy = f"write dates as 2024-01-31, or give their format in {setting('date_format')}"
    bad = texts.notna()
    if whole:
        message = f"the dates in column {name!r} could have the day or the month first"
    elif tries:
        message = f"column {name!r} has a date that is impossible, or written unlike the others"
        bad &= tries[-1].isna()
    elif values.dtype.kind == "f":
        message = f"column {name!r} holds numbers, such as a spreadsheet's day counts, not dates"
        remedy = "format the cells as dates and save again, or give the column `type: number`"
    else:
        message = f"column {name!r} has dates in an unknown format, or with two-digit years"
    raise InputError(table.problem(bad.to_numpy(), message, remedy))


def _categories(table: Table, name: str, values: pd.Series, levels: list[str]) -> pd.Series:
    """The listed levels first, then any others. Spellings of one label take the commonest."""
    codes, labels = factorize(values)
    known = table.value_labels.get(name, {})
    synonyms = known | {label: code for code, label in known.items()}
    by_label, by_code = match(labels, levels), match([synonyms.get(x, x) for x in labels], levels)
    counts = np.bincount(codes[codes >= 0], minlength=len(labels))
    spelling: dict[str, str] = {}
    final = list(labels)
    for i in sorted(range(len(labels)), key=lambda i: (-counts[i], labels[i])):
        at = by_label[i] if by_label[i] >= 0 else by_code[i]
        final[i] = levels[at] if at >= 0 else spelling.setdefault(label_key(labels[i]), labels[i])
    if len(set(final)) < len(final):
        table.notes.append(f"spellings of the same label were joined in {name}")
    # Labelled values keep the order of their codes.
    as_code = {label: code for code, label in known.items()}
    others = {as_code.get(label, label): label for label in spelling.values()}
    order = pd.Index([*levels, *(others[key] for key in natural_order(others))], dtype="str")
    return pd.Series(pd.Categorical.from_codes(spread(codes, order.get_indexer(final), -1), order))
