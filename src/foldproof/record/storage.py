"""Writes a record to a folder and reads it back, with no pickle."""

import json
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from foldproof.errors import InputError, Problem
from foldproof.record.record import Record

VERSION = 1


def save_record(record: Record, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # The index goes first and returns last, so that half a record never opens.
    (folder / "record.json").unlink(missing_ok=True)
    context: dict[str, Any] = {"names": {}, "arrays": {}}
    body = TypeAdapter(Record).dump_python(record, context=context, warnings=False)
    np.savez(folder / "arrays.npz", **context["arrays"])
    for name, table in record.tables.items():
        table.to_parquet(folder / f"{name}.parquet", index=False)
    index = {"version": VERSION, "tables": list(record.tables), "record": body}
    text = json.dumps(index, default=lambda number: number.item())
    (folder / "record.json").write_text(text, encoding="utf-8")


def load_record(folder: Path) -> Record:
    file = folder / "record.json"
    try:
        index = json.loads(file.read_text(encoding="utf-8"))
        if index["version"] != VERSION:
            message = f"the record has format {index['version']}; this release reads {VERSION}"
            raise InputError(Problem(message, "upgrade foldproof", str(file)))
        with np.load(folder / "arrays.npz") as stored:
            context = {"arrays": dict(stored)}
        record = TypeAdapter(Record).validate_python(index["record"], context=context)
        record.tables = {n: pd.read_parquet(folder / f"{n}.parquet") for n in index["tables"]}
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        remedy = "name the folder that a run wrote, with its private/ folder, or run again"
        raise InputError(Problem("there is no complete record here", remedy, str(file))) from error
    return record
