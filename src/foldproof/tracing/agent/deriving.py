"""Tags the result of any library call or operator, knowing nothing of what it does."""

from __future__ import annotations

import sys
from typing import Any

from . import measuring, rows, scoring, sources
from .calls import Call
from .estimators import is_estimator
from .flows import EMPTY, Arg, Column, Tag, union
from .reducing import DECISIONS, LOOKUPS, inherit, keep, statistic, takes_an_end
from .tagging import WINDOWS, tag_rows
from .values import FEWEST_ROWS, is_a, is_from, kind, length, shape

# These describe a table and say nothing of its cells.
LAYOUT = {"len", "shape", "size", "ndim", "dtype", "dtypes", "isinstance", "type", "name"}
NAMES = {"columns", "keys"}
ITERATORS = {"zip", "enumerate", "iterrows", "itertuples", "map", "iter", "tqdm"}
LISTINGS = {*ITERATORS, "items", "values", "list", "tuple", "dict", "product", "reversed"}


def derive(call: Call, result: Any) -> None:
    name, operands = call.label, call.operands
    changed = any(arg.value is result for arg in operands[:1]) and call.name[0] == "i"
    # `assign` shows a function its result before it is complete.
    changed = changed or name == "assign"
    if name in LAYOUT or name in NAMES or name == "index" and call.receiver and call.receiver.cut:
        _layout(call, result)
    elif call.run.tags.get(result) and not changed:
        _at_hand(call, result)
    elif not (
        call.given or call.yielded or any(a.extras or next(a.parts(), None) for a in operands)
    ):
        sources.adopt(call, result)
    elif type(result) is tuple and len(result) == 3 and result[0] is _put_off(call):
        call.extras = tuple(node for arg in operands for node in arg.loose())
    elif _is_blank_item(call, result):
        _at_hand(call, result)
    elif name in LISTINGS and not any(arg.cut for arg in operands) and kind(result) != "array":
        # The items keep their own tags.
        own = [n for arg in operands for n in (*(arg.tag.nodes if arg.tag else ()), *arg.extras)]
        keep(call, result, inherit(call.node([*own, *call.given])))
    elif kind(result) == "list" and len(result) > 0 and call.wrap(result[0]).cut:
        # Some of a list of tables.
        call.extras = tuple(node for arg in operands for node in arg.loose())
    elif is_estimator(result):
        _estimator(call, result)
    else:
        _computed(call, result, rows.tables(call))


def _put_off(call: Call) -> Any:
    """The function behind joblib's `delayed`, whose calls only pack their arguments."""
    return getattr(call.function, "__wrapped__", call)


def _is_blank_item(call: Call, result: Any) -> bool:
    """An array in the script's own list or dict, which owes nothing to the items beside it."""
    holder = call.receiver
    if call.name != "getitem" or holder is None or holder.tag:
        return False
    return kind(holder.value) in ("list", "dict") and kind(result) == "array"


def _computed(call: Call, result: Any, found: list[Arg]) -> None:
    if found and _is_holder(call, result):
        _holder(call, result, found)
    elif not _as_rows(call, result, found) and not _in_parts(call, result, found):
        data = any(arg.origin() or any(n.seen for n in arg.nodes()) for arg in call.operands)
        if data or not sources.adopt(call, result):
            keep(call, result, scoring.by_hand(call, result, found) or statistic(call, result))


def _layout(call: Call, result: Any) -> None:
    table, name = call.receiver or call.arg(0), call.label
    if table and name == "index":
        if length(result) is not None:
            call.run.tags.set(result, Tag([Column(call.node(()))], table.cut))
    elif table and table.tag and (name in NAMES or not table.cut):
        # Not on the result itself, which tables may share.
        call.extras = (call.node([*table.tag.nodes, *table.extras], layout=True),)


def _at_hand(call: Call, result: Any) -> None:
    """Something that has its tag already, such as an item of a list, and why it was this one."""
    holder = call.receiver
    if call.label in DECISIONS:
        call.extras = (statistic(call, result),)
        return
    if holder is None:
        call.extras = tuple(node for arg in call.operands for node in arg.extras)
        return
    order = [n for n in holder.tag.nodes if n.facts.get("decision")] if holder.tag else []
    if order and takes_an_end(call, result):
        order = [inherit(call.node(order, end=True))]
    keys = [node for arg in call.args if not arg.cut for node in arg.nodes()]
    call.extras = (*keys, *order, *holder.extras)


def _as_rows(call: Call, result: Any, found: list[Arg]) -> bool:
    size = shape(result)
    if known := rows.identify(call, result, found):
        tag_rows(call, result, known[0], [known[1], *(arg for arg in found if arg is not known[1])])
        return True
    if len(size) == 2 and kind(result) == "array" and found and found[0].cut:
        if rows.lie_across(size[1], found) and call.name not in rows.SUMMARIES:
            tag_rows(call, result, found[0].cut, found, across=True)
            return True
    if found or not size or size[0] < FEWEST_ROWS or call.name in rows.SUMMARIES:
        return False
    # Put together by hand, a row at a time.
    nodes = [*(node for arg in call.operands for node in arg.nodes()), *call.given]
    if not any(node.facts.get("cells") for node in nodes):
        return False
    node = statistic(call, result)
    cut = node.span if node.span and len(node.span.rows) == size[0] else None
    if cut := cut or (rows.recovered(call, result) if len(size) == 2 else None):
        node.facts["cells"] = False
        origin = EMPTY if node.predictions else node.seen
        tag = Tag([Column(node, origin)], cut)
        measuring.by_rows(call, node, result, cut)
        call.run.tags.set(result, tag)
    return bool(cut)


def _in_parts(call: Call, result: Any, found: list[Arg]) -> bool:
    """A tuple of results, some of which may be rows, as from `factorize` or `np.split`."""
    if kind(result) != "list" or not found or not found[0].cut or not 0 < len(result) <= 100:
        return False
    if call.home.startswith("sklearn.metrics") or any(
        kind(p) in ("number", "plain") for p in result
    ):
        return False
    cut, sizes = found[0].cut, [length(part) or 0 for part in result]
    if call.name in ("split", "array_split", "vsplit") and sum(sizes) == len(cut.rows):
        start = 0
        for part, size in zip(result, sizes):
            tag_rows(call, part, call.cut(cut.rows[start : start + size], cut), found, carried=True)
            start += size
        return True
    if call.name == "unique":
        call.name = "codes"
    aligned = [_as_rows(call, part, found) for part in result]
    for part, done in zip(result, aligned):
        if not done and any(aligned):
            keep(call, part, statistic(call, part))
    return any(aligned)


def _is_holder(call: Call, result: Any) -> bool:
    if call.name in ITERATORS:
        return kind(result) == "object"
    lazy = ("GroupBy", "BaseWindow", "StringMethods", "Properties", "CategoricalAccessor")
    return "pandas" in sys.modules and is_from(result, "pandas") and is_a(result, *lazy)


def _holder(call: Call, result: Any, found: list[Arg]) -> None:
    """A groupby, a window, an accessor or an iterator: rows whose result is still to come."""
    first = found[0].tag
    assert first and first.cut
    columns, names, local = list(first.columns), first.labels, first.local
    sieve = first.sieve
    if call.name == "groupby":
        by = call.arg(0, "by")
        keys = [*(by.value if kind(by.value) == "list" else [by.value])] if by else []
        known = first.by_label()
        used = [known[key] for key in keys if kind(key) == "plain" and key in known]
        used += [column for arg in found[1:] if arg.tag for column in arg.tag.columns]
        sieve = union(column.origin for column in used)
        call.keys = sieve
        node = call.node([column.node for column in used], sieve)
        columns = call.through(columns, [node])
        local = rows.are_local(len(first.cut.rows), result.ngroups)
    elif call.name in ITERATORS:
        columns, names = [c for arg in found if arg.tag for c in arg.tag.columns], None
    local = local or call.name in WINDOWS
    tag = Tag(columns, first.cut, names, first.index, lazy=True, local=local, sieve=sieve)
    call.run.tags.set(result, tag)


def _estimator(call: Call, result: Any) -> None:
    """A new estimator takes its settings from others, and a part or a copy takes their fit."""
    owner = call.receiver or (call.args[0] if call.name in ("copy", "deepcopy") else None)
    if owner and owner.tag and owner.tag.model:
        tag = Tag(list(owner.tag.columns), model=owner.tag.model, settings=owner.tag.settings)
        if call.label == "best_estimator_":
            tag.settings = (owner.tag.model,)
        call.run.tags.set(result, tag)
        call.extras = owner.extras
        return
    models = union(node.models for node in owner.nodes()) if owner else EMPTY
    if len(models) == 1 and call.name in LOOKUPS:
        # Reached through a list or a dict of a fitted estimator's parts.
        (model,) = models
        call.run.tags.set(result, Tag([Column(model)], model=model, settings=()))
        return
    nodes = [*call.given]
    for arg in call.operands:
        nodes += arg.extras
        for part in arg.parts():
            assert part.tag
            nodes += part.tag.nodes if part.tag.settings is None else part.tag.settings
    node = call.node(nodes, union(arg.origin() for arg in call.operands))
    call.run.tags.set(result, Tag([Column(node)], settings=(node,)))
