"""Excel and OpenDocument spreadsheets."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum

from foldproof.data.formats.frames import plain_column
from foldproof.data.formats.layout import TOP_ROWS, find_header, keep_data_rows, named
from foldproof.data.labels import name_key, number_label
from foldproof.data.table import Table, refuse_oversized, setting
from foldproof.errors import InputError, Problem, suggest
from foldproof.spec.data import Reading
from foldproof.text import listed


def read_workbook(path: Path, file: str, reading: Reading) -> Table:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            refuse_oversized(file, size=sum(part.file_size for part in archive.infolist()))
    merges = path.suffix.lower() != ".ods"
    with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
        sheet = _sheet(workbook, file, reading.sheet, merges)
        refuse_oversized(file, rows=sheet.total_height, columns=sheet.total_width)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        merged = sheet.merged_cell_ranges if merges else None
    top = rows[: TOP_ROWS + (reading.header_line or 0)]
    texts = {line: [_text(cell) for cell in row] for line, row in enumerate(top, 1)}
    header = find_header(texts, reading.header_line, file)
    # A cell merged down several rows, such as a patient's id, holds for each of them.
    for (first, column), (last, _) in merged or ():
        if header <= first < len(rows) and column < len(rows[first]):
            for row in rows[first + 1 : last + 1]:
                row[column] = rows[first][column]
    body = rows[header:]
    columns = [
        plain_column(pd.Series([_value(row[i]) for row in body], dtype=object))
        for i in range(len(texts[header]))
    ]
    notes = [f"spreadsheet, sheet {sheet.name!r}"]
    notes += [f"column names in row {header}"] if header > 1 else []
    frame = named(texts[header], columns, file, header)
    table = Table(frame, header + 1 + np.arange(len(body)), file, reading, notes)
    keep_data_rows(table)
    return table


def _value(cell: Any) -> Any:
    """A failed formula is its text, such as #DIV/0!, as it would be in a CSV file."""
    return cell.value if isinstance(cell, CellError) else cell


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return number_label(cell)
    return "" if cell is None else str(_value(cell))


def _sheet(workbook: CalamineWorkbook, file: str, stated: str | None, merges: bool) -> Any:
    names = [s.name for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    if stated is not None:
        for name in names:
            if name_key(name) == name_key(stated):
                return workbook.get_sheet_by_name(name, load_merged_cells=merges)
        raise InputError(Problem(f"there is no sheet {stated!r}", suggest(stated, names), file))
    sheets = [workbook.get_sheet_by_name(name, load_merged_cells=merges) for name in names]
    # Notes and code books are words; data has numbers in it.
    tables = [
        sheet
        for sheet in sheets
        if sheet.width > 1
        and sheet.height > 2
        and any(not isinstance(c, str) for row in sheet.to_python(nrows=TOP_ROWS) for c in row)
    ]
    largest = max(sheets, key=lambda sheet: sheet.height)
    if others := [sheet.name for sheet in tables if sheet is not largest]:
        message = f"more than one sheet holds a table: {listed(map(repr, [largest.name, *others]))}"
        raise InputError(Problem(message, f"name one in {setting('sheet')}", file))
    return largest
