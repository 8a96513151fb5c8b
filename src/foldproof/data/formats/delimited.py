"""CSV, TSV and the like."""

import codecs
import csv
import io
import re
from collections import Counter
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from foldproof.data.formats.layout import TOP_ROWS, find_header, keep_data_rows, named
from foldproof.data.table import Table, refuse_oversized, setting
from foldproof.errors import InputError, Problem
from foldproof.spec.data import Reading
from foldproof.text import counted, decode

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}


def read_delimited(data: bytes, file: str, reading: Reading) -> tuple[Table, str]:
    """The table, all text, and its separator."""
    data, encoding = _as_utf8(data, file, reading.encoding)
    # Windows line ends that were converted twice would count every line as two.
    data = data.replace(b"\r\r\n", b"\r\n")
    most = TOP_ROWS + (reading.header_line or 0)
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    head = list(islice(text, most))
    # Finding the header takes long in a table that is far too wide, so that is refused first.
    longest = [max(head, key=len, default="")]
    widths = (len(row) for mark in SEPARATORS for row in _rows(longest, mark).values())
    refuse_oversized(file, columns=max(widths, default=0))
    separator = reading.separator or _separator(head)
    if not separator.isascii() or separator in '"\r\n\0':
        message = f"{separator!r} cannot separate fields"
        raise InputError(Problem(message, f"correct {setting('separator')}", file))
    top = _rows(head, separator)
    header = find_header(top, reading.header_line, file)
    body = {line: row for line, row in top.items() if line > header and any(map(str.strip, row))}
    names = top[header]
    width = _width(names, list(body.values()))
    start = min((line for line in top if line > header), default=len(head) + 1)
    refuse_oversized(file, rows=data.count(b"\n"), columns=width)
    offset = sum(len(line.encode()) for line in head[: start - 1])
    columns, lines = _parse(pa.py_buffer(data)[offset:], separator, width, start, file)
    frame = named((names + [""] * width)[:width], columns, file, header)
    notes = [f"{encoding} text separated by {SEPARATORS.get(separator, repr(separator))}"]
    notes += [f"column names on line {header}"] if header > 1 else []
    table = Table(frame, lines, file, reading, notes)
    keep_data_rows(table)
    return table, separator


def _as_utf8(data: bytes, file: str, stated: str | None) -> tuple[bytes, str]:
    text = decode(data, stated and stated.lower().removesuffix("-sig"))
    if text is None or "\0" in str(text)[:4]:
        remedy = f"save it as CSV in UTF-8, or name its encoding in {setting('encoding')}"
        what = stated or "UTF-8, UTF-16 or Windows-1252"
        raise InputError(Problem(f"this is not {what} text", remedy, file))
    name = codecs.lookup(text.encoding).name.upper().replace("CP12", "Windows-12")
    return (data if name == "UTF-8" and not text.bom else str(text).encode()), name


def _rows(lines: list[str], separator: str) -> dict[int, list[str]]:
    """Rows by the line that they start on."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    rows, start = {}, 1
    try:
        for row in reader:
            rows[start] = row
            start = reader.line_num + 1
    except csv.Error:
        pass  # An enormous field; the rows above it are enough to find the header.
    return rows


def _separator(head: list[str]) -> str:
    """The one that cuts the most lines into the same number of fields."""
    if head and (hint := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):
        return hint[1]

    def agreement(separator: str) -> int:
        widths = Counter(len(row) for row in _rows(head, separator).values() if row)
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
        return count if width > 1 else 0

    best = max(SEPARATORS, key=agreement)
    return next((separator for separator in (best, " ") if agreement(separator)), ",")


def _width(names: list[str], body: list[list[str]]) -> int:
    """The header's, unless only it or only the rows end in spare separators."""
    usual = Counter(map(len, body)).most_common(1)[0][0] if body else len(names)
    spare = [*names[usual:], *(cell for row in body for cell in row[len(names) :])]
    return len(names) if any(map(str.strip, spare)) else usual


def _parse(
    data: pa.Buffer, separator: str, width: int, start: int, file: str
) -> tuple[list[pd.Series], np.ndarray]:
    if not data.size:
        return [pd.Series([], dtype="str")] * width, np.arange(0)
    skipped: list[int] = []
    ragged: list[arrow_csv.InvalidRow] = []

    def on_ragged(row: arrow_csv.InvalidRow) -> str:
        if row.text.strip(f"{separator} \t\x1a\xa0"):
            ragged.append(row)
            return "error"
        skipped.append(row.number - 1)
        return "skip"

    names = [str(i) for i in range(width)]
    # A block must hold whole rows, and small ones parse twice as fast.
    block = max(4_000_000, 1_000 * width)
    try:
        parsed = arrow_csv.read_csv(
            pa.BufferReader(data),
            # Row numbers are known only to a single thread.
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=block),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=on_ragged,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        if not ragged:
            raise InputError(Problem("a quote is never closed", "close it", file)) from None
        message = f"this row has {counted(ragged[0].actual_columns, 'field')}, the header {width}"
        remedy = (
            f"delete any note or unfinished row, and quote values that hold {separator!r};"
            f" or correct {setting('separator')} or {setting('header_line')}"
        )
        raise InputError(Problem(message, remedy, file, start + ragged[0].number - 1)) from None
    lines = start + np.delete(np.arange(parsed.num_rows + len(skipped)), skipped)
    lines = _past_line_breaks(parsed, lines, separator, file)
    return [pd.Series(pd.array(column, dtype="str")) for column in parsed.columns], lines


def _past_line_breaks(parsed: pa.Table, lines: np.ndarray, separator: str, file: str) -> np.ndarray:
    """Moves each row's line past the line breaks in the quoted values above it."""
    breaks = np.zeros(len(lines), dtype=int)
    for column in parsed.columns:
        values = (chunk.buffers()[2] for chunk in column.chunks)
        if not any(b"\n" in buffer.to_pybytes() for buffer in values if buffer):
            continue
        here = pc.count_substring(column, "\n").fill_null(0).to_numpy()
        for row in np.flatnonzero(here).tolist():
            inner = column[row].as_py().splitlines()[1:]
            whole = sum(line.count(separator) == parsed.num_columns - 1 > 0 for line in inner)
            if whole > (row < len(lines) - 1) and whole >= len(inner) - 1:
                message = "a quote opens here and takes in the rows below"
                remedy = "close or remove the quote"
                raise InputError(Problem(message, remedy, file, int(lines[row])))
        breaks += here
    return lines + np.cumsum(breaks) - breaks
