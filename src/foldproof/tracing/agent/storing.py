"""Changes made in place: stores into tables, lists and objects, and methods that mutate."""

from __future__ import annotations

from typing import Any

from . import deriving, measuring, reducing, rows, scoring, tagging
from .calls import Call, Handler
from .flows import MOST_ITEMS, UNKNOWN, Arg, Column, Node, Tag, item_key, union
from .selecting import column_positions, is_all, is_mask, is_single, row_positions, split_key
from .values import is_a, is_pandas, kind, labels, length, matrix, np, shape

MUTATORS = {
    *("append", "extend", "insert", "add", "update", "remove", "discard", "setdefault", "sort"),
    *("optimize", "pop", "set_params", "set_param", "compile", "set_weights", "reverse", "clear"),
}


def store(call: Call) -> Handler:
    holder, (key, value) = call.receiver, call.args[-2:]
    assert holder
    table = holder.value
    if call.name == "setattr" and not (kind(table) == "frame" and key.value in table.columns):
        result = yield call.plain
        if not is_pandas(table):
            absorb(call, holder, [value], (key.value,))
        return result
    tabular = kind(table) in ("frame", "series", "array") and shape(table)
    if not tabular or not (holder.cut or value.cut):
        result = yield call.plain
        absorb(call, holder, [key, value], item_key(key.value))
        return result
    if _is_for_a_layer(holder, key.value, value):
        layer, *rest = key.value if isinstance(key.value, tuple) else [key.value]
        call.receiver, key.value = call.wrap(table[layer]), tuple(rest)
        return (yield from store(call))
    row_key, column_key = split_key(call, holder, key.value)
    cellwise = len(shape(row_key)) > 1 or len(shape(column_key)) > 1 or kind(column_key) == "frame"
    old = _before(call, holder, None if cellwise else column_key)
    result = yield call.plain
    if not holder.cut:
        holder.tag = _first_rows(call, holder, value, row_key)
        if not holder.tag:
            absorb(call, call.wrap(table), [key, value])
            return result
    tag = holder.tag
    assert tag and tag.cut
    if length(table) != len(tag.cut.rows):
        tag.cut = None
        return result
    whole = is_all(row_key) and not cellwise
    if value.cut and (tag.cut.rows == UNKNOWN).any() and not cellwise:
        at = row_positions(call, holder, row_key)
        if np.shape(at) == value.cut.rows.shape:
            ids = tag.cut.rows.copy()
            ids[at] = value.cut.rows
            tag.cut = call.cut(ids, tag.cut, value.cut)
    elif whole:
        tag.cut = rows.tied(call, tag.cut, rows.aligned(call, value, table, len(tag.cut.rows)))
    _write(call, holder, value, None if cellwise else column_key, whole, old)
    if is_a(table, "ndarray") and is_a(table.base, "ndarray") and table.base.ndim > table.ndim:
        if not (array := call.wrap(table.base)).cut:
            call.run.tags.set_layer(table, tag)
            absorb(call, array, [key, value])
    return result


def _is_for_a_layer(holder: Arg, key: Any, value: Arg) -> bool:
    """`risks[model, rows] = ...`: the array holds one table for each of its first indices."""
    first, *rest = key if isinstance(key, tuple) and key else [key]
    layered = is_a(holder.value, "ndarray") and holder.value.ndim > 1 and not holder.cut
    return layered and is_single(first) and not (rest and is_single(rest[0]) and len(rest) == 1)


def _before(call: Call, holder: Arg, column_key: Any) -> Any:
    """In a replay, the cells about to be overwritten, to tell whether gaps are being filled."""
    if not call.run.replay or not holder.tag or call.occurrence > 200:
        return None
    try:
        return _target(call, holder, column_key).copy()
    except (KeyError, IndexError, TypeError, ValueError):
        return None


def _target(call: Call, holder: Arg, column_key: Any) -> Any:
    if column_key is None or not holder.tag or holder.tag.labels is None:
        return matrix(holder.value)
    at = column_positions(call, holder, column_key)
    return matrix(holder.value.iloc[:, at] if is_pandas(holder.value) else holder.value[:, at])


def _first_rows(call: Call, holder: Arg, value: Arg, row_key: Any) -> Tag | None:
    """A blank array or frame takes on the rows that are put into it."""
    table = holder.value
    assert value.cut
    size = length(table)
    if (is_all(row_key) and size != len(value.cut.rows)) or is_single(row_key):
        return None
    cut = value.cut if is_all(row_key) else call.cut(np.full(size, UNKNOWN))
    names = labels(table)
    blank = Column(call.node(holder.nodes()))
    tag = Tag([blank] * len(names or "1"), cut, names, table.index if is_pandas(table) else None)
    call.run.tags.set(table, tag)
    return tag


def _write(call: Call, holder: Arg, value: Arg, column_key: Any, whole: bool, old: Any) -> None:
    tag, key = holder.tag, call.args[-2]
    assert tag and tag.cut
    fresh: set[Any] = set()
    if tag.labels is not None and (names := labels(holder.value)) != tag.labels:
        assert names is not None
        known, blank = tag.by_label(), Column(call.node(()))
        fresh = set(names) - set(known)
        tag.columns, tag.labels = [known.get(name, blank) for name in names], names
    positions = range(len(tag.columns))
    if tag.labels is not None and column_key is not None:
        positions = column_positions(call, holder, column_key)
    given = value.tag.columns if value.tag else []
    masks = [part for part in key.parts() if part.cut and _is_mask_like(part.value)]
    # Which columns are written is no input to their values. Which rows are, is.
    others = [*value.extras, *(n for part in masks for n in part.nodes())]
    if not value.tag:
        others += value.nodes()
    sieve = union(part.origin() for part in masks)
    nodes: dict[Any, Node] = {}
    for number, position in enumerate(positions):
        parts = [given[number]] if len(given) == len(positions) else given
        previous = [] if whole else [tag.columns[position]]
        parents = tuple(dict.fromkeys(column.node for column in (*previous, *parts)))
        origin = union(c.origin for c in (*previous, *(parts if value.cut else ())))
        if parents not in nodes:
            named = tag.labels is not None and tag.labels[position] in fresh
            node = nodes[parents] = call.node([*parents, *others], sieve, fresh=named)
            node.predictions = union(parent.predictions for parent in parents)
            scoring.note_beside(node, parts)
            node.facts["partly"] = not whole
        if not origin and not nodes[parents].predictions:
            origin = sieve or (
                nodes[parents].seen if not value.cut and length(value.value) else origin
            )
        nodes[parents].seen |= origin
        nodes[parents].brings |= origin
        tag.columns[position] = Column(nodes[parents], origin)
    if call.run.replay and call.occurrence <= 200:
        cells = _target(call, holder, column_key)
        for node in nodes.values():
            measuring.by_rows(call, node, cells, tag.cut)
            if old is not None:
                measuring.note_fill(call, node, old, cells, tag.cut)


def _is_mask_like(key: Any) -> bool:
    return is_mask(key) or len(shape(key)) == 2


def absorb(call: Call, holder: Arg, args: list[Arg], key: Any = None) -> None:
    """A container or object now depends on what was put in it, and on the branch that did so."""
    nodes = [*call.control, *call.given]
    for arg in args:
        nodes += arg.nodes() if kind(holder.value) == "array" else arg.loose()
    old = call.run.tags.get(holder.value)
    if not nodes and not (old and (call.name == "sort" or key in (old.items or ()))):
        return
    configured = old is not None and old.settings is not None
    earlier = [*(old.settings or () if configured else old.nodes)] if old else []
    items = old.items if old else None
    if key is not None and len(items or ()) < MOST_ITEMS:
        items = items or ({None: reducing.inherit(call.node(earlier))} if earlier else {})
        items[key] = reducing.inherit(call.node(nodes))
        node = call.node(items.values())
    else:
        node, items = (
            call.node([*earlier, *nodes], decision=call.name in ("sort", "optimize")),
            None,
        )
    reducing.inherit(node)
    if old and configured:
        old.settings, old.items = (node,), items
    else:
        call.run.tags.set(holder.value, Tag([Column(node)], items=items))
    if node.scored and node.facts.get("decision"):
        call.run.journal.keep(node)


def mutate(call: Call) -> Handler:
    holder = call.receiver
    assert holder
    size = length(holder.value)
    result = yield call.plain
    if kind(holder.value) == "frame" and holder.tag and call.name in ("insert", "pop"):
        _move_column(call, holder, result)
    elif call.name == "extend" and call.args[0].cut and (holder.cut or not size):
        cuts = [arg.cut for arg in (holder, call.args[0]) if arg.cut]
        cut = call.cut(np.concatenate([one.rows for one in cuts]), *cuts)
        node = call.join([holder, call.args[0]])
        node.predictions = union(parent.predictions for parent in node.parents)
        origin = holder.origin() | call.args[0].origin()
        call.run.tags.set(holder.value, Tag([Column(node, origin)], cut))
    elif call.name == "set_params":
        for name, arg in call.kwargs.items():
            absorb(call, holder, [arg], (name,))
        call.extras = holder.extras
    elif call.name == "clear":
        call.run.tags.set(holder.value, Tag([Column(call.node(()))]))
    else:
        if result is not None and result is not holder.value:
            deriving.derive(call, result)
        absorb(call, holder, call.operands[1:])
        call.extras += holder.extras
    return result


def _move_column(call: Call, holder: Arg, result: Any) -> None:
    tag = holder.tag
    assert tag
    known, names = tag.by_label(), labels(holder.value) or []
    if call.name == "pop":
        call.run.tags.set(result, Tag([known[call.value(0, "item")]], tag.cut))
        tag.picked = call.site
    elif value := call.arg(2, "value"):
        node = call.join([value], fresh=True)
        node.predictions = union(parent.predictions for parent in node.parents)
        known[call.value(1, "column")] = Column(node, value.origin())
    tag.columns, tag.labels = [known[name] for name in names] or tag.columns, names


def in_place(call: Call) -> Handler:
    """`inplace=True`, or `update`: as if the object were the result."""
    holder = call.receiver
    assert holder and holder.tag
    table = holder.value
    before = table.copy(deep=bool(call.run.replay))
    result = yield call.plain
    holder.value = before
    found = rows.tables(call)
    if known := rows.identify(call, table, found):
        tag = tagging.tag_rows(call, table, known[0], found)
        # Before pandas 3, `df.age.fillna(0, inplace=True)` changes the frame as well.
        name, owner = getattr(table, "_cacher", None) or (None, lambda: None)
        if (frame := call.wrap(owner()).tag) and frame.labels and name in frame.labels:
            frame.columns[frame.labels.index(name)] = tag.columns[0]
    return result


def shuffle(call: Call) -> Handler:
    """`random.shuffle` and NumPy's, on rows."""
    arg = call.args[0]
    assert arg.tag and arg.tag.cut
    table, cut = arg.value, arg.tag.cut
    before = table.copy()
    result = yield call.plain
    if kind(table) == "list":
        positions = rows.deal(*(np.array([id(item) for item in one]) for one in (table, before)))
    else:
        positions = rows.matched(call, table, before)
    arg.tag.cut = rows.picked(call, cut, positions)
    return result
