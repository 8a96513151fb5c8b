"""A table as CSV."""

import csv
import re
from io import StringIO

from foldproof.report.document import Cell, Table
from foldproof.report.wording import absent, printable

_GROUPED = re.compile(r"-?\d{1,3}(,\d{3})+")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    text = printable(text)
    risky = text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith(("\t", "\n"))
    return f"'{text}" if risky and not _NUMBER.fullmatch(text) else text


def to_csv(table: Table, stamp: str) -> bytes:
    """Headings become a column, and an estimate with its interval becomes three, unrounded."""
    body = table.body()
    rows = [row for row in body if not isinstance(row, str)]
    grouped = len(rows) < len(body)
    split = [any(row[index].interval for row in rows) for index in range(len(table.header))]
    header = ["Group"] * grouped
    for name, three in zip(table.header, split, strict=True):
        name = name.replace("\n", " ")
        header += [name, f"{name}, low", f"{name}, high"] if three else [name]
    lines, group = [header + ["Stamp"] * bool(stamp)], ""
    for row in body:
        if isinstance(row, str):
            group = row
            continue
        fields = [f for cell, three in zip(row, split, strict=True) for f in _fields(cell, three)]
        lines.append([group] * grouped + fields + [stamp] * bool(stamp))
    file = StringIO()
    # Quotes keep a field whole where a spreadsheet would split it at a semicolon.
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(map(inert, line) for line in lines)
    # Without the byte-order mark, Excel misreads accents.
    return file.getvalue().encode("utf-8-sig")


def _fields(cell: Cell, three: bool) -> list[str]:
    if cell.interval:
        return ["" if absent(value) else f"{value:.10g}" for value in cell.interval]
    text = f"{cell.text} ({cell.detail})" if cell.text and cell.detail else cell.text or cell.detail
    text = text.replace(",", "") if _GROUPED.fullmatch(text) else text.replace("\u00a0", " ")
    return [text, "", ""] if three else [text]
