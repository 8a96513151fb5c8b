"""Turns a file's columns of text into numbers, dates and tidy labels."""

from collections import defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from foldproof.data import dates, numbers
from foldproof.data.labels import MISSING_MARKS, MISSING_WORDS, NOT_NUMBERS, among
from foldproof.data.table import Table, setting
from foldproof.errors import Problem
from foldproof.text import listed


def interpret(table: Table, usual_decimal: str | None) -> None:
    """`usual_decimal` reads 1.234 when nothing else in the file shows the decimal mark."""
    cells = _Cells(table)
    # Each column's text is let go as soon as it is read.
    columns, table.frame = dict(table.frame.items()), pd.DataFrame()
    for name in columns:
        columns[name] = cells.read(name, columns[name])
    columns |= cells.settle(usual_decimal)
    for name, values in columns.items() if table.reading.missing else ():
        columns[name] = values.mask(among(values, table.reading.missing))
    table.frame = pd.DataFrame(columns, copy=False)
    table.notes += cells.notes()


def tidied(texts: pa.Array) -> pa.Array:
    """`labels.tidy` for a whole column."""
    odd = pc.match_substring_regex(texts, r"[^ -~]|^ | $|  ")
    if not pc.any(odd).as_py():
        return texts
    # A space after the separator hides a field's quotes from the parser.
    texts = pc.replace_substring_regex(texts, r'^ +"(.*)" *$', r"\1")
    texts = pc.replace_substring_regex(texts, r"[\x{200b}\x{feff}]", "")
    texts = pc.replace_substring_regex(texts, r"[\pZ\pC]+", " ")
    return pc.utf8_trim_whitespace(pc.utf8_normalize(texts, "NFC"))


def _text(texts: pa.Array) -> pd.Series:
    return pd.Series(pd.array(texts, dtype="str"))


def _without(texts: pa.Array, unwanted: list[str]) -> pa.Array:
    if not unwanted:
        return texts
    return pc.if_else(pc.is_in(texts, pa.array(unwanted, texts.type)), None, texts)


class _Cells:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.stated = {code.strip().lower() for code in table.reading.missing}
        self.two_ways: dict[str, tuple[dict[str, np.ndarray], pa.Array]] = {}
        self.missing: set[str] = set()
        self.kept: dict[str, list[str]] = defaultdict(list)
        self.date_formats: set[str] = set()

    def read(self, name: str, values: pd.Series) -> pd.Series:
        if values.dtype != "str":
            return values
        texts = pa.chunked_array(pa.array(values)).combine_chunks()
        # Most columns are plain numbers, so each slower step is taken only if the last fails.
        found = self._numbers(name, texts)
        if found is not None and found.count() == len(texts) - texts.null_count:
            return found
        codes = self._codes(texts)
        found = self._numbers(name, _without(texts, codes))
        if found is None:
            texts = tidied(texts)
            codes = self._codes(texts)
            filled = _without(texts, codes)
            found = self._numbers(name, filled)
            if found is None:
                found = self._dates(name, _text(filled))
        only_none = found is not None and found.count() == 0 and "None" in codes
        if found is None or only_none:
            for word in (code for code in codes if code.lower() in MISSING_WORDS):
                if word.lower() not in self.stated:
                    self.kept[word].append(name)
            codes = [c for c in codes if c in MISSING_MARKS or c.lower() in self.stated]
            found = _text(_without(texts, codes))
        self.missing.update(filter(None, codes))
        return found

    def _codes(self, texts: pa.Array) -> list[str]:
        """The spellings in a column that may stand for no value."""
        words = [*NOT_NUMBERS, *self.stated]
        short = texts.filter(pc.less_equal(pc.binary_length(texts), max(map(len, words)) + 2))
        distinct = pc.unique(short)
        known = pc.is_in(pc.utf8_lower(distinct), pa.array(words, texts.type))
        return distinct.filter(known).to_pylist()

    def _numbers(self, name: str, texts: pa.Array) -> pd.Series | None:
        ways = numbers.readings(texts)
        if decimal := self.table.reading.decimal:
            ways = {mark: values for mark, values in ways.items() if mark in ("", decimal)}
        if len(ways) == 2:
            self.two_ways[name] = ways, texts
        else:
            self.table.decimals.update(filter(None, ways))
        return pd.Series(next(iter(ways.values())), copy=False) if ways else None

    def settle(self, usual_decimal: str | None) -> dict[str, pd.Series]:
        """Reads the columns like 1,234 by the decimal mark that the other columns use."""
        settled = {}
        for name, (ways, texts) in self.two_ways.items():
            marked = pc.match_substring_regex(texts, "[.,]").fill_null(False)
            written = "," if "," in texts.filter(marked)[0].as_py() else "."
            marks = self.table.decimals or ({written} & {usual_decimal})
            if len(marks) == 1:
                settled[name] = pd.Series(ways[min(marks)])
                continue
            settled[name] = _text(texts)
            self.table.doubts[name] = self.table.problem(
                marked.to_numpy(zero_copy_only=False),
                f"in column {name!r}, the {numbers.MARKS[written]} in a number like 1{written}234"
                " could mark decimals or thousands",
                f'give the decimal mark, "." or ",", in {setting("decimal")}',
            )
        return settled

    def _dates(self, name: str, texts: pd.Series) -> pd.Series | None:
        ways = dates.readings(texts, self.table.reading.date_format)
        if len(ways) == 1:
            self.date_formats.update(form.replace("ISO8601", "%Y-%m-%d") for form in ways)
            return next(iter(ways.values()))
        if ways:
            self.table.doubts[name] = Problem(
                f"the dates in column {name!r} could have the day or the month first",
                f"give {' or '.join(map(repr, ways))} in {setting('date_format')}",
                self.table.file,
                int(self.table.lines[texts.first_valid_index()]),
            )
        return None

    def notes(self) -> list[str]:
        notes = ["decimal commas"] if "," in self.table.decimals else []
        if codes := sorted(self.missing.union(self.table.reading.missing)):
            notes.append(f"read as missing: {listed(map(repr, codes), 8)}")
        if self.date_formats:
            notes.append(f"dates as {listed(sorted(self.date_formats))}")
        return notes + [
            f"{word!r} is a category in {listed(names)}, unless the spec's levels leave it out"
            f" or {setting('missing')} lists it"
            for word, names in self.kept.items()
        ]
