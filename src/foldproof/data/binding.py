"""Joins a spec to a table: finds each column that it names, types it, and derives the rest."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

import pandas as pd

from foldproof.data.columns import as_text, infer_type, read_column
from foldproof.data.derived import derive
from foldproof.data.labels import name_key, tidy
from foldproof.data.table import Table
from foldproof.errors import InputError, Problem
from foldproof.spec.data import Column, ColumnType
from foldproof.spec.study import Protocol


@dataclass
class Typed:
    columns: dict[str, pd.Series] = field(default_factory=dict)
    types: dict[str, ColumnType] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


def headers(table: Table, names: Iterable[str], declared: dict[str, Column]) -> dict[str, str]:
    """For each name that the table has, its header there. An exact spelling wins."""
    wanted = {name: name for name in names}
    wanted |= {n: c.name_in_file for n, c in declared.items() if c.name_in_file and n in wanted}
    found = {name: tidy(header) for name, header in wanted.items() if tidy(header) in table.frame}
    taken = set(found.values())
    free: dict[str, list[str]] = {}
    for header in table.frame:
        if header not in taken:
            free.setdefault(name_key(header), []).append(header)
    for name, header in wanted.items():
        if name not in found and len(free.get(name_key(header), ())) == 1:
            found[name] = free.pop(name_key(header))[0]
    return found


def renamed(table: Table, found: dict[str, str]) -> Table:
    """The table under the spec's names. A header that another column takes over is left out."""
    names: dict[str, list[str]] = {}
    for name, header in found.items():
        names.setdefault(header, []).append(name)
    if twice := [(header, both) for header, both in names.items() if len(both) > 1]:
        # A second name would slip past whatever the spec forbids of the first.
        remedy = "use one name for it throughout the spec"
        messages = (f"the column {h!r} is called both {' and '.join(both)}" for h, both in twice)
        raise InputError(*(Problem(message, remedy, table.file) for message in messages))
    source = {
        name: header
        for header in table.frame
        for name in names.get(header, [] if header in found else [header])
    }
    return replace(
        table,
        frame=pd.DataFrame({n: table.frame[h] for n, h in source.items()}, copy=False),
        doubts={n: table.doubts[h] for n, h in source.items() if h in table.doubts},
        value_labels={
            n: table.value_labels[h] for n, h in source.items() if h in table.value_labels
        },
    )


def type_columns(
    protocol: Protocol,
    table: Table,
    declared: dict[str, Column],
    used: Collection[str],
    derived: Iterable[str],
) -> Typed:
    """A column that the study does not use, and that cannot be typed, stays as text."""
    typed = Typed()
    data = protocol.spec.data
    # Ids are names, however much they look like numbers.
    names = {data.id, data.group} | {d.of for d in data.derived.values() if d.kind == "extract"}

    def add(source: Table, name: str) -> None:
        column = declared.get(name)
        is_name = not column and name in names and source.frame[name].dtype == "str"
        if is_name and infer_type(source, name) in ("number", "date"):
            column = Column(type="text")
        quiet = source if name in used else replace(source, notes=[])
        try:
            typed.columns[name], typed.types[name] = read_column(quiet, name, column)
        except InputError as error:
            if name in used:
                typed.problems += error.problems
            else:
                typed.columns[name], typed.types[name] = as_text(source.frame[name]), "text"

    for name in table.frame:
        add(table, name)
    for name in derived:
        if name not in table.frame and set(data.derived[name].sources) <= typed.columns.keys():
            try:
                values = derive(protocol, name, typed.columns, table.notes)
            except InputError as error:
                typed.problems += error.problems
            else:
                add(replace(table, frame=values.to_frame(name)), name)
    return typed
