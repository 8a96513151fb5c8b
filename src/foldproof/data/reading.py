"""Reads a table from a file in any supported format."""

import gzip
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from foldproof.data.cells import interpret
from foldproof.data.formats.delimited import read_delimited
from foldproof.data.formats.frames import from_frame, read_parquet
from foldproof.data.formats.packages import PACKAGES, read_package
from foldproof.data.formats.workbook import read_workbook
from foldproof.data.table import MOST_BYTES, Table, refuse_oversized, setting
from foldproof.errors import InputError, Problem
from foldproof.spec.data import Reading
from foldproof.spec.strict_yaml import Document
from foldproof.spec.validation import validate
from foldproof.text import counted

READERS = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), read_workbook),
    **dict.fromkeys((".parquet", ".pq"), read_parquet),
    **dict.fromkeys(PACKAGES, read_package),
}
UNREAD = (".rds", ".rda", ".rdata", ".json", ".jsonl", ".pkl", ".pickle", ".zip", ".feather")


def read_table(source: str | Path | pd.DataFrame, reading: Reading | None = None) -> Table:
    """Each column comes back as float64, datetime64 or str; `columns.read_column` types one."""
    reading = reading or Reading()
    separator = ","
    if isinstance(source, pd.DataFrame):
        table = from_frame(source, "the DataFrame", reading, "DataFrame")
    elif (path := _existing(source)).suffix.lower() in READERS:
        table = _read_binary(path, str(source), reading)
    else:
        table, separator = read_delimited(_contents(path, str(source)), str(source), reading)
    if table.frame.empty:
        raise InputError(Problem("the table has no rows of data", "export it again", table.file))
    rows, columns = table.frame.shape
    table.notes[0] += f", {counted(rows, 'row')} and {counted(columns, 'column')}"
    # Semicolons are how spreadsheets save where the comma is the decimal mark.
    interpret(table, usual_decimal=None if separator == ";" else ".")
    return table


def options(read: Mapping[str, Any] | None) -> Reading:
    """The keys of `data.read`, as a call or the command line gives them."""
    return validate(Reading, Document(dict(read or {}), {}), "the reading options")


def _existing(source: str | Path) -> Path:
    path = Path(source).expanduser()
    if not path.is_file():
        message = "this is a folder, not a file" if path.is_dir() else "there is no such file"
        raise InputError(Problem(message, "check the path", str(source)))
    if path.suffix.lower() in UNREAD:
        remedy = "save the table as CSV, Excel, Parquet, Stata, SPSS or SAS"
        raise InputError(Problem(f"{path.suffix} files are not read", remedy, str(source)))
    refuse_oversized(str(source), size=path.stat().st_size)
    return path


def _contents(path: Path, file: str) -> bytes:
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    if Path(path.stem).suffix.lower() in READERS:
        raise InputError(Problem("only text files are read gzipped", "unpack it first", file))
    parts: list[bytes] = []
    try:
        with gzip.open(path) as stream:
            while part := stream.read(MOST_BYTES // 100):
                parts.append(part)
                refuse_oversized(file, size=sum(map(len, parts)))
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(Problem("this is not a whole gzip file", "pack it again", file)) from None
    return b"".join(parts)


def _read_binary(path: Path, file: str, reading: Reading) -> Table:
    try:
        return READERS[path.suffix.lower()](path, file, reading)
    except (InputError, PermissionError, MemoryError):
        raise
    except Exception as error:  # Each library has its own errors for a damaged file.
        message = f"this cannot be read as a {path.suffix} file: {str(error)[:200]}"
        remedy = (
            "check that it is whole, has no password and has the right extension;"
            f" an old file may need {setting('encoding')}"
        )
        raise InputError(Problem(message, remedy, file)) from error
