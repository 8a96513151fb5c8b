"""Stata, SPSS and SAS files, with their value labels and declared missing codes."""

from pathlib import Path
from typing import Any

import pandas as pd

from foldproof.data.formats.frames import from_frame
from foldproof.data.labels import factorize, number_label, spread, tidy
from foldproof.data.table import Table, refuse_oversized
from foldproof.spec.data import Reading
from foldproof.text import listed

PACKAGES = {
    ".dta": ("Stata", "read_dta"),
    ".sav": ("SPSS", "read_sav"),
    ".zsav": ("SPSS", "read_sav"),
    ".por": ("SPSS portable", "read_por"),
    ".sas7bdat": ("SAS", "read_sas7bdat"),
    ".xpt": ("SAS transport", "read_xport"),
}


def read_package(path: Path, file: str, reading: Reading) -> Table:
    import pyreadstat

    kind, function = PACKAGES[path.suffix.lower()]
    read = getattr(pyreadstat, function)
    options = {"encoding": reading.encoding} if reading.encoding and function != "read_por" else {}
    declared = {"user_missing": True} if kind == "SPSS" else {}
    _, header = read(path, metadataonly=True, **options, **declared)
    refuse_oversized(file, rows=header.number_rows or 0, columns=header.number_columns)
    # pyreadstat reads the codes that the file declares missing as NaN.
    frame, meta = read(path, **options)
    for name, storage in meta.readstat_variable_types.items():
        if storage == "float" and frame[name].dtype.kind == "f":
            frame[name] = frame[name].astype("float32")
    table = from_frame(frame, file, reading, kind)
    table.titles = {name: title for name, title in meta.column_names_to_labels.items() if title}
    if header.missing_ranges:
        table.notes.append(f"declared missing codes in {listed(header.missing_ranges)}")
    labels = meta.variable_value_labels
    # SAS keeps value labels in a catalogue beside the data.
    for catalogue in (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")):
        if kind == "SAS" and not labels and catalogue.is_file():
            formats = pyreadstat.read_sas7bcat(catalogue, reading.encoding)[1].value_labels
            labels = {n: formats[f] for n, f in meta.variable_to_label.items() if f in formats}
    _apply_labels(table, labels)
    return table


def _apply_labels(table: Table, labels: dict[str, dict[Any, str]]) -> None:
    """Labels replace codes where each value has its own; a partly labelled scale stays numbers."""
    whole, partial = [], []
    for name, given in labels.items():
        known = {
            code if isinstance(code, str) else number_label(float(code)): tidy(label)
            for code, label in given.items()
        }
        table.value_labels[name] = known
        codes, present = factorize(table.frame[name])
        texts = [known[code] for code in present if known.get(code)]
        if texts and len(set(texts)) == len(present):
            column = pd.Series(spread(codes, texts, ""), dtype="str")
            table.frame[name] = column.mask(codes < 0)
            whole.append(name)
        elif texts:
            partial.append(name)
    if whole:
        table.notes.append(f"value labels used for {listed(whole)}")
    if partial:
        table.notes.append(f"codes kept in {listed(partial)}, where only some have a label")
