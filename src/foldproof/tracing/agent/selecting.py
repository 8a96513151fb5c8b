"""Subscripts, row selections and merges. A replay takes the same rows as the first run did."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any

from . import deriving, rows
from .calls import MOST_TAPED, Call, Handler
from .flows import UNKNOWN, Arg, Column, Cut, Node, Tag, union
from .values import checksum, is_a, is_pandas, kind, labels, length, np, pd, shape, take

# Methods whose result is some of the object's own rows.
SELECTORS = {
    *("sample", "dropna", "drop_duplicates", "query", "sort_values", "sort_index", "head"),
    *("tail", "nlargest", "nsmallest", "drop", "take", "nth", "filter", "truncate"),
}
SPLITTERS = {"train_test_split", "shuffle", "resample"}
ALL = slice(None)


def is_all(key: Any) -> bool:
    return key is Ellipsis or key is None or isinstance(key, slice) and key == ALL


def is_mask(key: Any) -> bool:
    if kind(key) == "list":
        return len(key) > 0 and (isinstance(key[0], bool) or is_a(key[0], "bool", "bool_"))
    return len(shape(key)) == 1 and getattr(key.dtype, "kind", "") == "b"


def split_key(call: Call, holder: Arg, key: Any) -> tuple[Any, Any]:
    """The part of a key that picks rows, and the part that picks columns."""
    value = holder.value
    if holder.tag and holder.tag.lazy:
        return ALL, key
    if kind(value) == "frame" and not call.site.via:
        return (key, ALL) if isinstance(key, slice) or is_mask(key) else (ALL, key)
    if isinstance(key, tuple):
        return (*key, ALL, ALL)[0], (*key, ALL, ALL)[1] if len(key) < 3 else ALL
    return key, ALL


def row_positions(call: Call, holder: Arg, key: Any) -> Any:
    """Apply the key to the positions themselves. A single position comes back as a scalar."""
    value = holder.value
    key = key(value) if callable(key) else key
    positions = np.arange(length(value))
    if not is_pandas(value):
        return positions[key.to_numpy() if is_pandas(key) else key]
    if call.site.via in ("iloc", "iat"):
        return positions[key.to_numpy() if is_pandas(key) else key]
    if is_mask(key) and (not is_pandas(key) or key.index.equals(value.index)):
        return np.flatnonzero(key.fillna(False) if is_pandas(key) else key)
    ruler = pd.Series(positions, index=value.index)
    return np.asarray(ruler.loc[key] if call.site.via else ruler[key])


def column_positions(call: Call, holder: Arg, key: Any) -> Any:
    assert holder.tag and holder.tag.labels is not None
    names = holder.tag.labels
    if isinstance(key, str) and names.count(key) == 1:
        return [names.index(key)]
    positions = np.arange(len(names))
    if is_all(key):
        return positions
    if holder.tag.index is None or call.site.via in ("iloc", "iat"):
        return np.ravel(positions[key.to_numpy() if is_pandas(key) else key])
    return np.ravel(pd.Series(positions, index=names).loc[key])


def pin(call: Call, cut: Cut, positions: Any, mask: bool) -> None:
    """Tape a selection. A mask is held still only if its rows go on to a model."""
    if call.run.replay:
        return
    digest = cut.facts["digest"] = checksum(cut.rows) if mask else None
    tape = partial(call.run.tape.put, call.key, (positions, digest))
    if call.occurrence <= MOST_TAPED:
        tape()
    else:
        cut.on_write = tape


def pinned(call: Call, size: int | None) -> Any:
    if (taped := call.taped()) is None:
        return None
    positions, digest = taped
    if digest is not None and digest not in call.run.held_still:
        return None
    return positions if not len(positions) or positions.max() < (size or 0) else None


def _with_rows(call: Call, value: Any, positions: Any, columns: Any) -> Any:
    taken = take(value, positions)
    if is_all(columns) and columns is not None:
        return taken
    return getattr(taken, call.site.via)[:, columns] if call.site.via else taken[:, columns]


def subscript(call: Call) -> Handler:
    holder, key = call.receiver, call.args[0]
    assert holder and holder.tag and holder.tag.cut
    tag, cut = holder.tag, holder.tag.cut
    row_key, column_key = (
        (ALL, key.value) if call.name == "getattr" else split_key(call, holder, key.value)
    )
    single = (
        kind(row_key) in ("plain", "number")
        and not isinstance(row_key, slice)
        and not callable(row_key)
    )
    if (
        tag.across
        or len(shape(row_key)) > 1
        or (single and not is_all(row_key))
        or len(shape(column_key)) > 1
    ):
        return (yield from anything(call))
    held = None if is_all(row_key) else pinned(call, length(holder.value))
    result = yield (
        call.plain if held is None else partial(_with_rows, call, holder.value, held, column_key)
    )
    deciders = [n for n in key.nodes() if not any(n in p.nodes() for p in key.parts() if p.cut)]
    gates: list[Node] = []
    if not is_all(row_key):
        positions = row_positions(call, holder, row_key) if held is None else held
        if np.ndim(positions) != 1 or len(positions) != length(result):
            deriving.derive(call, result)
            return result
        chooser, mask = call.wrap(row_key), is_mask(row_key) or callable(row_key)
        nodes = [*chooser.nodes(), *call.given]
        random = next(
            (n.facts["random"] for n in (*nodes, *key.extras) if "random" in n.facts), None
        )
        sieve = union([chooser.origin(), *(node.seen for node in nodes if not node.predictions)])
        cut = call.cut(cut.rows[positions], cut, mask=mask, sieve=sieve, random=random)
        pin(call, cut, positions, mask)
        deciders = call.wrap(column_key).nodes() + ([] if is_all(column_key) else [*key.extras])
        if mask and nodes and held is None:
            gates = [call.node(nodes, chooser.origin(), gate=checksum(cut.rows))]
    columns = tag.columns
    if tag.labels is not None:
        columns = [columns[j] for j in column_positions(call, holder, column_key)] or columns
    others = [*deciders, *gates, *holder.extras]
    if others:
        pick = bool(deciders) and not is_all(column_key)
        columns = influenced(call, columns, others, result, cut, pick=pick)
    if tag.lazy and kind(result) == "object":
        names = list(column_key) if kind(column_key) == "list" else None
        made = Tag(columns, cut, names, tag.index, lazy=True, local=tag.local)
    else:
        names = labels(result) if len(labels(result) or ()) == len(columns) else None
        made = Tag(columns, cut, names, result.index if is_pandas(result) else None)
        made.picked = tag.picked if is_all(column_key) else call.site
    call.run.tags.set(result, made)
    return result


def influenced(
    call: Call, columns: list[Column], others: list[Node], result: Any, cut: Cut, **facts: Any
) -> list[Column]:
    nodes = {}
    for old in dict.fromkeys(column.node for column in columns):
        nodes[old] = call.node([old, *others], **facts)
        nodes[old].predictions = old.predictions
    return [Column(nodes[column.node], column.origin) for column in columns]


def anything(call: Call) -> Handler:
    result = yield call.plain
    deriving.derive(call, result)
    return result


def select(call: Call) -> Handler:
    """`dropna`, `sample`, `sort_values` and the like, on a table or its groups."""
    holder = call.receiver
    assert holder and holder.tag and holder.tag.cut
    tag, cut = holder.tag, holder.tag.cut
    table = holder.value._selected_obj if tag.lazy else holder.value
    inplace, renumber = (bool(call.value(None, name)) for name in ("inplace", "ignore_index"))
    before = table.copy(deep=False) if inplace else table
    if (held := pinned(call, len(table))) is not None:
        taken = table.take(held).reset_index(drop=True) if renumber else table.take(held)
        result = yield partial(table._update_inplace, taken) if inplace else lambda: taken
    else:
        result = yield call.plain
    after = table if inplace else result
    holder.value = before if inplace else holder.value
    known = rows.identify(call, after, [holder]) if held is None and is_pandas(after) else None
    if held is None and (not known or labels(after) != labels(before)):
        if inplace:
            call.run.tags.set(table, Tag(tag.columns))
            call.name = f"i{call.name}" if not known else call.name
        if known:
            deriving.tag_rows(call, after, known[0], [holder])
        elif not inplace:
            deriving.derive(call, after)
        return result
    if held is None:
        assert known
        held = rows.deal(known[0].rows, cut.rows) if known[0] is not cut else np.arange(len(before))
    sieve = tag.nodes[0].parents[-1].seen if tag.lazy else frozenset()
    sieve = union([sieve, *(arg.origin() for arg in call.kwargs.values())])
    random = call.site if call.name == "sample" else None
    made = call.cut(cut.rows[held], cut, mask=call.name == "query", sieve=sieve, random=random)
    if (held >= 0).all():
        pin(call, made, held, call.name == "query")
    columns = (
        [Column(c.node.parents[0], c.origin) for c in tag.columns] if tag.lazy else tag.columns
    )
    names = labels(after) if len(labels(after) or ()) == len(columns) else None
    call.run.tags.set(after, Tag(list(columns), made, names, after.index, picked=tag.picked))
    call.extras = holder.extras
    return result


def split(call: Call) -> Handler:
    """scikit-learn's functions that take rows from several arrays alike."""
    call.vital = True
    arrays = [arg.value for arg in call.args]
    size = arrays[0].shape[0] if hasattr(arrays[0], "shape") else len(arrays[0])
    sides = 2 if call.name == "train_test_split" else 1
    taped = call.taped()
    positions: list[Any] = taped if taped and max(map(np.max, taped)) < size else []

    def run() -> Any:
        if positions:
            parts = [take(array, side) for array in arrays for side in positions]
        else:
            # The positions go through the same draw as the data.
            parts = list(call.again(*arrays, np.arange(size))())
            positions.extend(parts[-sides:])
            del parts[-sides:]
        return parts[0] if len(parts) == 1 else parts

    result = yield run
    call.record(positions)
    parts = [result] if len(arrays) * sides == 1 else result
    known = next((arg.cut for arg in call.args if arg.cut), None)
    known = known or (rows.recovered(call, arrays[0]) if call.args[0].nodes() else None)
    random = call.site if call.name == "resample" else None
    cuts: dict[Any, list[Cut]] = {}
    for number, arg in enumerate(call.args):
        if not (cut := arg.cut or known) or not arg.nodes():
            continue
        if known and cut is not known and number:
            known = rows.tied(call, known, cut)
        if cut not in cuts:
            cuts[cut] = [call.cut(cut.rows[side], cut, random=random) for side in positions]
        for side, made in enumerate(cuts[cut]):
            part = parts[number * sides + side]
            tag = arg.tag if arg.tag and arg.cut else Tag([Column(call.join([arg]), arg.origin())])
            columns = (
                influenced(call, tag.columns, [*arg.extras], part, made)
                if arg.extras
                else tag.columns
            )
            call.run.tags.set(part, Tag(list(columns), made, tag.labels, picked=tag.picked))
    return result


def merge(call: Call) -> Handler:
    """Each side's positions go through the merge in a column of their own."""
    function = getattr(sys.modules["pandas"], call.name)
    given = [call.receiver, *call.args] if call.receiver else list(call.args)
    keywords = dict(call.kwargs)
    given += [keywords.pop(name) for name in ("left", "right") if name in keywords]
    left, right, *rest = given
    if not (is_pandas(left.value) and is_pandas(right.value)):
        return (yield from anything(call))
    marks, positions = ("__foldproof_left__", "__foldproof_right__"), []

    def run() -> Any:
        frames = [
            arg.value.to_frame() if kind(arg.value) == "series" else arg.value
            for arg in (left, right)
        ]
        marked = [f.assign(**{mark: np.arange(len(f))}) for f, mark in zip(frames, marks)]  # noqa: B905
        result = function(
            *marked, *(a.value for a in rest), **{k: a.value for k, a in keywords.items()}
        )
        positions.extend(result.pop(mark).fillna(-1).to_numpy(dtype=int) for mark in marks)
        return result

    result = yield run
    sides = []
    for arg, at in zip((left, right), positions):  # noqa: B905
        if arg.cut and len(arg.cut.rows):
            once = len(np.unique(at[at >= 0])) == (at >= 0).sum()
            ids = np.where(at >= 0, arg.cut.rows[at], UNKNOWN)
            sides.append((not once, bool(arg.cut.facts.get("summary")), len(sides), ids, arg))
    if not sides:
        deriving.derive(call, result)
        return result
    sides.sort(key=lambda side: side[:3])
    ids, facts = sides[0][3], {}
    if len(sides) == 2 and not sides[1][0]:
        facts["ties"] = np.column_stack([sides[1][3], ids])
        ids = np.where(ids == UNKNOWN, sides[1][3], ids)
    parents = [side[4].cut for side in sides if side is sides[0] or not side[0]]
    names = [a.value for name, a in keywords.items() if name.endswith(("on", "by"))]
    names = [name for one in names for name in (one if kind(one) == "list" else [one])]
    shared = set(labels(left.value) or ()) & set(labels(right.value) or ())
    keys = {name for name in names if kind(name) == "plain"} or shared
    first = sides[0][4].tag
    call.run.note_keys(union(c.origin for name, c in first.by_label().items() if name in keys))
    found = [side[4] for side in sides]
    lookups = [arg for arg in (left, right) if arg not in found and arg.tag]
    # A table of statistics reaches only the columns that it brings.
    for arg in lookups:
        assert arg.tag
        names = labels(arg.value) or [arg.value.name]
        arg.tag = Tag([Column(call.join([arg]))] * len(names), None, names, arg.value.index)
    tag = deriving.tag_rows(call, result, call.cut(ids, *parents, **facts), found + lookups)
    own = first.by_label()
    for position, name in enumerate(tag.labels or ()):
        if name in keys and name in own:
            tag.columns[position] = own[name]
    return result
