"""Tables and models that the script saves keep their tags when it reads them back."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from typing import Any

from . import reducing, rows
from .calls import Call, Handler
from .flows import Column, Tag
from .values import FEWEST_ROWS, kind, labels, length

SAVES = {
    *("to_csv", "to_parquet", "to_pickle", "to_excel", "to_feather", "to_stata", "to_json"),
    *("to_sql", "save", "savetxt", "dump", "save_model"),
}


def path_of(value: Any) -> str:
    name = value if isinstance(value, (str, os.PathLike)) else getattr(value, "name", None)
    return os.path.abspath(name) if isinstance(name, (str, os.PathLike)) else ""


def save(call: Call) -> Handler:
    result = yield call.plain
    run, tags = call.run, [arg.tag for arg in call.operands if arg.tag]
    if not (tag := next((one for one in tags if one.cut or one.model), None)):
        node = call.join(call.operands)
        if not node.seen:
            return result
        tag = Tag([Column(reducing.inherit(node))])
    tag = replace(tag, columns=list(tag.columns))
    if call.name == "to_sql":
        run.saved_tables[call.value(0, "name")] = tag
        return result
    for arg in call.operands:
        if kind(arg.value) in ("plain", "object") and (path := path_of(arg.value)):
            run.saved.update({path: tag, f"{path}.npy": tag})
    return result


def saved_before(call: Call) -> list[Tag]:
    """What the script itself wrote to the file or the database tables that a call reads."""
    first = call.operands[0].value if call.operands else None
    if call.name.startswith("read_sql"):
        tables = call.run.saved_tables.items()
        return [t for name, t in tables if re.search(rf"\b{re.escape(name)}\b", str(first), re.I)]
    return [tag] if (tag := call.run.saved.get(path_of(first))) else []


def read_back(call: Call) -> Handler:
    """It is no new source: a replay reads it afresh, so that what went into it shows."""
    call.vital = True
    saved = saved_before(call)
    result = yield call.plain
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
    result = yield call.plain
    for arg in call.args:
        if (saved := call.run.saved.get(path_of(arg.value))) and result is not None:
            call.run.tags.set(result, saved)
        elif saved and call.receiver:
            call.run.tags.set(call.receiver.value, saved)
    return result
