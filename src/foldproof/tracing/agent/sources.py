"""Where rows first appear: they get their ids here, and a replay's edits."""

from __future__ import annotations

import os
import sys
from functools import cached_property
from typing import Any

from . import editing
from .calls import Call, Handler
from .files import path_of
from .flows import Column, Cut, Tag
from .values import FEWEST_ROWS, is_a, is_pandas, kind, labels, length, matrix, np, pd, shape

READERS = {"loadtxt", "genfromtxt", "load", "load_dataset", "get_rdataset", "load_pandas"}
SECTIONS = ("sheet_name", "key", "skiprows", "where")
# Draws of positions, not of values.
SHUFFLES = {"permutation", "shuffle", "permuted", "sample"}


class Source:
    def __init__(self, first: int, table: Any, names: list[str], cut: Cut, path: str) -> None:
        self.first, self.table, self.names, self.cut, self.path = first, table, names, cut, path
        # Which part of the file it is, such as a sheet.
        self.section = "[]"

    @cached_property
    def cells(self) -> Any:
        return matrix(self.table)

    @cached_property
    def _sorted(self) -> Any:
        return np.sort(self.cells.T, axis=1)

    def holding(self, values: Any) -> int | None:
        """The first column that has all these values."""
        for position, column in enumerate(self._sorted):
            if (column.take(column.searchsorted(values), mode="clip") == values).all():
                return position
        return None


def is_reader(call: Call) -> bool:
    if call.home.startswith("sklearn.datasets"):
        return True
    if call.home.startswith(("pandas", "pyreadstat")):
        return call.name.startswith("read_")
    return call.name in READERS and call.home.startswith(("numpy", "seaborn", "statsmodels"))


def read(call: Call) -> Handler:
    """A replay is served what the first run read: the file may be remote, or overwritten since."""
    call.vital = True
    run, path = call.run, path_of(call, call.operands[0].value) if call.operands else ""
    taped = call.taped()
    result = yield call.plain if taped is None else lambda: taped
    if kind(result) in ("frame", "series", "array", "list", "dict"):
        call.record(result)
    if is_a(result, "Bunch"):
        parts = [result.get(name) for name in ("data", "target", "frame")]
        names = [result.get("feature_names"), ["target"], None]
    else:
        parts = list(result.values() if kind(result) == "dict" else [result])
        parts = list(result) if isinstance(result, tuple) else parts
        names = [None] * len(parts)
    # Sheets of one workbook are different rows. Parts of one data set are the same rows.
    together = kind(result) != "dict" or is_a(result, "Bunch")
    keys = [*call.args[not call.receiver :], *filter(None, map(call.kwargs.get, SECTIONS))]
    section = repr([arg.value for arg in keys if kind(arg.value) == "plain"])
    # The sheets that one call reads are told apart by nothing else.
    first, is_file = None, together and os.path.exists(path)
    for part, stated in zip(parts, names):
        if kind(part) in ("frame", "series", "array") and length(part):
            same = (s for s in run.sources if s.path == path and s.section == section)
            earlier = first if together and first else next(same, None) if is_file else None
            source = _add(call, part, earlier, path, stated)
            source.section = section
            first = first or source
    return result


def adopt(call: Call, result: Any) -> bool:
    """Data that the script simulates, or builds from something not observed, is a source too."""
    size = shape(result)
    if kind(result) == "list" or not size or size[0] < FEWEST_ROWS or not min(size):
        return False
    drawn = call.home.startswith(("numpy.random", "scipy.stats")) and call.name not in SHUFFLES
    if not drawn and (len(size) != 2 or kind(result) == "array" and _is_blank(call, result)):
        return False
    if call.occurrence > FEWEST_ROWS or call.called_back:
        return False
    earlier = next((s for s in call.run.sources if len(s.cut.rows) == size[0]), None)
    _add(call, result, earlier if drawn else None, "", None, drawn=drawn, built=not drawn)
    return True


def _is_blank(call: Call, array: Any) -> bool:
    if call.name.startswith(("empty", "zeros", "ones", "full", "eye", "identity", "meshgrid")):
        return True
    return not is_a(array, "ndarray") or array.dtype.kind not in "fiubO"


def _add(call: Call, table: Any, earlier: Any, path: str, stated: Any, **facts: Any) -> Source:
    run, size = call.run, len(table) if is_pandas(table) else table.shape[0]
    if earlier and len(earlier.cut.rows) == size:
        first = earlier.first
    else:
        first = max((s.first + len(s.cut.rows) for s in run.sources), default=0)
    names = _names(call, table, stated)
    if run.replay:
        editing.edit(run, table, names, first)
    cut = call.cut(np.arange(first, first + size), source=True, **facts)
    lazily = is_pandas(table) and int(pd.__version__.partition(".")[0]) >= 3
    source = Source(first, table.copy(deep=False) if lazily else table.copy(), names, cut, path)
    run.sources.append(source)
    run.sources.sort(key=lambda one: one.first)
    node = call.node((), source=cut)
    if not run.replay:
        cut.on_write = lambda: _export(call, source)
    # With the outcome apart, a replay can tell its changes from those that it causes.
    outcomes = run.replay["outcomes"] if run.replay else ()
    apart = call.node((), source=cut) if run.replay else node
    columns = [Column(apart if name in outcomes else node, frozenset([name])) for name in names]
    run.tags.set(table, Tag(columns, cut, labels(table)))
    return source


def _names(call: Call, table: Any, stated: Any) -> list[str]:
    if kind(table) == "frame":
        return [str(label) for label in table.columns]
    width = len(labels(table) or "1")
    if stated is not None and len(stated) == width:
        return [str(name) for name in stated]
    if getattr(table, "name", None) is not None:
        return [str(table.name)]
    number = len(call.run.sources) + 1
    return [f"array{number}[{j}]" for j in range(width)] if labels(table) else [f"array{number}"]


def _export(call: Call, source: Source) -> None:
    columns, journal = [], call.run.journal
    named = [(name, editing.column_of(source.table, j)) for j, name in enumerate(source.names)]
    if is_pandas(source.table):
        index = source.table.index
        named += [(str(n), index.get_level_values(n).to_series()) for n in index.names if n]
    for name, column in named:
        if column is None:
            continue
        sort = getattr(column.dtype, "kind", "O")
        if sort in "fiub":
            columns.append({"name": name, "values": journal.store(matrix(column)[:, 0])})
            continue
        if is_pandas(column):
            codes, levels = pd.factorize(column)
        else:
            levels, codes = np.unique(column.astype(str), return_inverse=True)
        levels = [str(level) for level in levels]
        if not is_pandas(column) and all(editing.is_number(level) for level in levels if level):
            numbers = np.array([float(level or "nan") for level in levels])[codes]
            columns.append({"name": name, "values": journal.store(numbers)})
            continue
        columns.append({"name": name, "values": journal.store(codes), "levels": levels})
    facts = {key: source.cut.facts.get(key, False) for key in ("drawn", "built")}
    size = len(source.cut.rows)
    journal.emit(
        "source", first=source.first, size=size, path=source.path, columns=columns, **facts
    )


class Lines:
    """Stands in for the `csv` module's reader, once it has been read to the end."""

    def __init__(self, lines: list[list[str]], dialect: Any) -> None:
        self._lines, self.dialect, self.line_num = iter(lines), dialect, 0

    def __iter__(self) -> Lines:
        return self

    def __next__(self) -> list[str]:
        line = next(self._lines)
        self.line_num += 1
        return line


def read_lines(call: Call) -> Handler:
    """`csv.reader` and `csv.DictReader`, on a regular table with a header."""
    call.vital = True
    result = yield call.plain
    path = path_of(call, call.value(0, "f"))
    if not os.path.isfile(path) or "numpy" not in sys.modules:
        return result
    reader: Any = getattr(result, "reader", result)
    lines = call.taped() or list(reader)
    call.record(lines)
    body = [line for line in lines[1:] if line]
    regular = len(body) >= FEWEST_ROWS and all(len(line) == len(lines[0]) for line in body)
    if regular:
        table = np.array(body, dtype=object)
        source = _add(call, table, None, path, lines[0])
        lines = [lines[0], *table.tolist()]
    served = Lines(lines, reader.dialect)
    if result is reader:
        result = served
    else:
        result.reader = served
    if regular and (tag := call.run.tags.get(table)):
        call.run.tags.set(result, Tag(tag.columns, source.cut, lazy=True))
    return result
