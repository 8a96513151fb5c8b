"""What the script saves keeps its tags when it is read back, so that no leak hides in a file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from . import reducing, rows
from .calls import Call, Handler
from .flows import MOST_ITEMS, Column, Tag
from .overlay import COPIES
from .values import FEWEST_ROWS, is_a, kind, labels, length

SAVES = {
    *("to_csv", "to_parquet", "to_pickle", "to_excel", "to_feather", "to_stata", "to_json"),
    *("to_sql", "save", "savez", "savez_compressed", "savetxt", "dump", "save_model"),
}
WRITES = {"write", "writelines", "writerow", "writerows", "write_text"}
# The keys that lead to an item of a saved list or dict. None lead to the whole.
Route = tuple


def path_of(call: Call, value: Any) -> str:
    """The same in every run, though a replay has opened a scratch copy."""
    if is_a(value, "NpzFile"):
        value = value.zip.filename
    name = value if isinstance(value, (str, os.PathLike)) else getattr(value, "name", None)
    if not isinstance(name, (str, os.PathLike)):
        return ""
    path, copies = os.path.realpath(name), os.path.join(call.run.plan["folder"], COPIES)
    return path[len(copies) :] if path.startswith(copies) else path


def _items(value: Any, route: Route = ()) -> Iterator[tuple[Route, Any]]:
    yield route, value
    if kind(value) in ("list", "dict") and len(route) < 3 and len(value) <= MOST_ITEMS:
        for key, item in value.items() if kind(value) == "dict" else enumerate(value):
            yield from _items(item, (*route, key))


def save(call: Call) -> Handler:
    result = yield call.plain
    saved = next((arg.value for arg in call.operands if next(arg.parts(), None)), None)
    if call.name.startswith("savez"):
        saved = {f"arr_{number}": arg.value for number, arg in enumerate(call.args[1:])}
        saved.update({name: arg.value for name, arg in call.kwargs.items()})
    found = ((route, call.run.tags.get(item)) for route, item in _items(saved))
    tags = {route: replace(tag, columns=list(tag.columns)) for route, tag in found if tag}
    if not (node := call.join(call.operands)).seen and not tags:
        return result
    tags.setdefault((), Tag([Column(reducing.inherit(node))]))
    if call.name == "to_sql":
        call.run.saved_tables[call.value(0, "name")] = tags[()]
        return result
    for arg in call.operands:
        if kind(arg.value) in ("plain", "object") and (path := path_of(call, arg.value)):
            call.run.saved.update({path + suffix: tags for suffix in ("", ".npy", ".npz")})
    return result


def note_writer(call: Call) -> Handler:
    """The `csv` module's writers do not tell which file is theirs."""
    result = yield call.plain
    call.run.writers[id(result)] = path_of(call, call.value(0, "f"))
    return result


def write(call: Call) -> Handler:
    """A file that is written by hand depends on all that goes into it."""
    result = yield call.plain
    assert call.receiver
    path = path_of(call, call.receiver.value) or call.run.writers.get(id(call.receiver.value))
    if path and (node := call.join(call.args)).seen:
        earlier = call.run.saved[path][()].nodes if path in call.run.saved else []
        call.run.saved[path] = {(): Tag([Column(call.node([node, *earlier]))])}
    return result


def saved_before(call: Call) -> list[Tag]:
    """What the script itself wrote to the file or the database tables that a call reads."""
    first = call.operands[0].value if call.operands else None
    if call.name.startswith("read_sql"):
        tables = call.run.saved_tables.items()
        return [t for name, t in tables if re.search(rf"\b{re.escape(name)}\b", str(first), re.I)]
    tags = call.run.saved.get(path_of(call, first), {})
    tag = tags.get((call.value(0),) if is_a(first, "NpzFile") else ())
    return [tag] if tag else []


def read_back(call: Call) -> Handler:
    """It is no new source: a replay reads it afresh, so that what went into it shows."""
    call.vital = True
    saved = saved_before(call)
    result = yield call.plain
    if kind(result) not in ("frame", "series", "array"):
        _tag_items(call, result, path_of(call, call.operands[0].value))
        return result
    node = reducing.inherit(call.node(one for tag in saved for one in tag.nodes))
    cut, size = saved[0].cut, length(result) or 0
    # A query may filter, sort or sum up, so only its cells can say which rows it gave.
    if not cut or size != len(cut.rows) or call.name.startswith("read_sql"):
        cut = rows.recovered(call, result) if size >= FEWEST_ROWS and labels(result) else None
    if not cut:
        reducing.keep(call, result, node)
        return result
    known = {str(name): column for tag in saved for name, column in tag.by_label().items()}
    whole, names = Column(node, saved[0].origin or node.seen), labels(result)
    call.run.tags.set(result, Tag([known.get(str(n), whole) for n in names or [None]], cut, names))
    return result


def restore(call: Call) -> Handler:
    """Loaders of any object, and a model's method for loading itself."""
    result = yield call.plain
    loaded = call.receiver.value if call.receiver and result is None else result
    for arg in call.args:
        _tag_items(call, loaded, path_of(call, arg.value))
    return result


def _tag_items(call: Call, loaded: Any, path: str) -> None:
    tags = call.run.saved.get(path, {})
    for route, item in _items(loaded) if tags else ():
        if route in tags:
            call.run.tags.set(item, replace(tags[route], columns=list(tags[route].columns)))
