"""Where the table is in a sheet or a text file: its header, and rows that are not data."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from foldproof.data.labels import NOT_NUMBERS, tidy
from foldproof.data.table import Table, setting
from foldproof.errors import InputError, Problem
from foldproof.text import counted, listed

TOP_ROWS = 100
# Export details may hold a few numbers. After more rows of them, the data has begun.
MOST_DETAILS = 3
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,/: -]*([eE][-+]?\d+)?")
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|mean|average)\b.{0,12}", re.I)


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def _is_word(cell: str) -> bool:
    return cell.lower() not in NOT_NUMBERS and not _is_number(cell)


def find_header(top: dict[int, list[str]], stated: int | None, file: str) -> int:
    """The line of the column names, given the first rows by their lines."""
    rows = {line: [cell.strip() for cell in row] for line, row in top.items()}
    rows = {line: row for line, row in rows.items() if any(row)}
    if not rows:
        raise InputError(Problem("the file is empty", "export the table again", file))
    if stated:
        if stated not in rows:
            message = f"line {stated} holds no column names"
            raise InputError(Problem(message, f"correct {setting('header_line')}", file, stated))
        return stated
    numeric = _numeric_columns(list(rows.values()))
    # A header has words where the rows below have numbers.
    filled = {line: sum(map(bool, row)) for line, row in rows.items()}
    widest = max(filled.values())
    wordy: list[int] = []
    data_rows = 0
    for line, row in rows.items():
        cells = [row[i] for i in numeric if i < len(row)]
        if 2 * filled[line] <= widest or any(rows[earlier] == row for earlier in wordy):
            continue
        if 2 * sum(map(_is_word, cells)) > len(numeric):
            wordy.append(line)
        elif (data_rows := data_rows + any(map(_is_number, cells))) > MOST_DETAILS:
            break
    if wordy:
        # Of rows as good as each other, the one after a gap: export details end with one.
        header = max(wordy, key=lambda x: (_names_in(rows[x]), x > 1 and x - 1 not in rows, -x))
    else:
        header = next(line for line in rows if 2 * filled[line] > widest)
    remedy = f"or give the line of the names in {setting('header_line')}"
    if not any(map(_is_word, rows[header])) and any(map(_is_number, rows[header])):
        message = "the table starts with numbers, not with column names"
        raise InputError(Problem(message, f"add a line of names, {remedy}", file, header))
    below = rows.get(header + 1, [])
    words = sum(_is_word(below[i]) or below[i] == "-" for i in numeric if i < len(below))
    if words > 1 and not any(map(_is_number, below)):
        message = "this row holds units or a second header, not data"
        raise InputError(Problem(message, f"delete the row, {remedy}", file, header + 1))
    return header


def _names_in(row: list[str]) -> int:
    # R and pandas leave the first name empty, above the row names.
    return len({cell for cell in row if cell and not _is_number(cell)}) + (not row[0])


def _numeric_columns(rows: list[list[str]]) -> list[int]:
    votes: Counter[int] = Counter()
    for row in rows[len(rows) // 2 :]:
        for i, cell in enumerate(row):
            votes[i] += _is_number(cell) - _is_word(cell)
    return [i for i, vote in votes.items() if vote > 0]


def named(names: list[str], columns: list[pd.Series], file: str, line: int | None) -> pd.DataFrame:
    """Columns under tidy names. Those with neither a name nor a value are left out."""
    names = [tidy(name) for name in names]
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        message = f"more than one column is called {listed(map(repr, repeated))}"
        raise InputError(Problem(message, "give each column a name of its own", file, line))
    kept = {}
    for position, (name, values) in enumerate(zip(names, columns, strict=True)):
        if name or not (_blank(values).all() or (position == 0 and _counts_rows(values))):
            kept[name or f"unnamed {position + 1}"] = values
    return pd.DataFrame(kept, copy=False)


def _blank(values: pd.Series) -> np.ndarray:
    blank = values.isna()
    return (blank | (values.str.strip() == "") if values.dtype == "str" else blank).to_numpy()


def _counts_rows(values: pd.Series) -> bool:
    counter = pd.to_numeric(values, errors="coerce").dropna().to_numpy()
    return len(counter) == values.count() and counter[0] <= 1 and (np.diff(counter) == 1).all()


def keep_data_rows(table: Table) -> None:
    """Leaves out empty rows, and refuses a table that ends in a row of totals."""
    empty = np.arange(len(table.frame))
    for name in table.frame:
        if len(empty):
            empty = empty[_blank(table.frame[name].iloc[empty])]
    if len(empty):
        table.frame = table.frame.drop(index=empty).reset_index(drop=True)
        table.lines = np.delete(table.lines, empty)
        table.notes.append(f"{counted(len(empty), 'empty row')} skipped")
    if len(table.frame) < 3:
        return
    first = next((name for name in table.frame if pd.notna(table.frame[name].iloc[-1])), None)
    last = table.frame[first].iloc[-1]
    if _SUMMARY.fullmatch(str(last).strip()) and (table.frame[first] == last).sum() == 1:
        message = "the last row holds totals, not a participant"
        raise InputError(Problem(message, "delete the row", table.file, int(table.lines[-1])))
