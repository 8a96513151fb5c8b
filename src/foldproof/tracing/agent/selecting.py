"""Subscripts, row selections and merges. A replay takes the same rows as the first run did."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import Any

from . import deriving, reducing, rows, tagging
from .calls import MOST_TAPED, Call, Handler
from .flows import Arg, Column, Cut, Node, Tag, union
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


def is_single(key: Any) -> bool:
    scalar = kind(key) in ("plain", "number") and not callable(key)
    return scalar and not isinstance(key, slice) and not is_all(key)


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
        rows_key, column_key, *_ = *key, ALL, ALL
        return rows_key, column_key if len(key) < 3 else ALL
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
    tape = partial(call.run.tape.put, call.key, (positions, cut.rows, digest))
    if call.occurrence <= MOST_TAPED:
        tape()
    else:
        cut.on_write = tape


def pinned(call: Call, cut: Cut) -> Any:
    if (taped := call.taped()) is None:
        return None
    positions, ids, digest = taped
    held = digest is None or digest in call.run.held_still
    return rows.found_again(cut, positions, ids) if held else None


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
    single = is_single(row_key)
    if single and kind(holder.value) == "array" and not tag.across:
        call.row = call.cut(cut.rows[[row_key]], cut)
    if single or tag.across or len(shape(row_key)) > 1 or len(shape(column_key)) > 1:
        return (yield from anything(call))
    held = None if is_all(row_key) else pinned(call, cut)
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
        drawn = {f: reducing.first_fact([*nodes, *key.extras], f) for f in ("random", "splitter")}
        if chooser.cut and chooser.cut.site.name == "train_test_split":
            drawn["splitter"] = chooser.cut.site
        sieve = union([chooser.origin(), *(node.seen for node in nodes if not node.predictions)])
        by_errors = any(node.predictions for node in nodes) and bool(
            mask and chooser.origin() & call.run.outcomes
        )
        facts = {"mask": mask, "sieve": sieve, "by_errors": by_errors, **drawn}
        cut = call.cut(cut.rows[positions], cut, **facts)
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
        columns = call.through(columns, others, pick=pick)
    if tag.lazy and kind(result) == "object":
        names = list(column_key) if kind(column_key) == "list" else None
        made = Tag(columns, cut, names, tag.index, lazy=True, local=tag.local, sieve=tag.sieve)
    else:
        names = labels(result) if len(labels(result) or ()) == len(columns) else None
        made = Tag(columns, cut, names, result.index if is_pandas(result) else None)
        made.local = tag.local
        made.picked = tag.picked if is_all(column_key) else call.site
    call.run.tags.set(result, made)
    return result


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
    if (positions := pinned(call, cut)) is not None:
        _draw_anyway(call)
        taken = table.take(positions)
        result = yield partial(table._update_inplace, taken) if inplace else lambda: taken
    else:
        # The labels tell which rows are taken, so they are dropped only afterwards.
        result = yield call.again(ignore_index=False) if renumber else call.plain
    after = table if inplace else result
    if inplace:
        holder.value = before
    try:
        known = rows.identify(call, after, [holder]) if positions is None else None
    finally:
        if renumber:
            after.index = pd.RangeIndex(len(after))
    if known and (_is_across(call, tag) or labels(after) != labels(before)):
        tagging.tag_rows(call, after, known[0], [holder])
        return result
    if known:
        positions = (
            np.arange(len(before)) if known[0] is cut else rows.deal(known[0].rows, cut.rows)
        )
    if positions is None:
        reducing.keep(call, after, reducing.statistic(call, after))
        return result
    sieve = union([tag.sieve, *(arg.origin() for arg in call.kwargs.values())])
    random, mask = call.site if call.name == "sample" else None, call.name == "query"
    made = call.cut(cut.rows[positions], cut, mask=mask, sieve=sieve, random=random)
    pin(call, made, positions, mask)
    # The keys of a groupby have no part in the cells that it passes on.
    columns = [Column(c.node.parents[0], c.origin) if tag.lazy else c for c in tag.columns]
    names = labels(after) if len(labels(after) or ()) == len(columns) else None
    call.run.tags.set(after, Tag(columns, made, names, after.index, picked=tag.picked))
    call.extras = holder.extras
    return result


def _draw_anyway(call: Call) -> None:
    """Use up the random numbers that the first run did, so that later draws are the same."""
    if call.name == "sample" or call.name in SPLITTERS:
        with suppress(ValueError):
            call.plain()


def _is_across(call: Call, tag: Tag) -> bool:
    """Whether it picks columns, though it may happen to keep them all."""
    if (call.name == "filter" and not tag.lazy) or (
        call.name == "drop" and "columns" in call.kwargs
    ):
        return True
    return call.value(1 if call.name == "drop" else None, "axis") in (1, "columns")


def split(call: Call) -> Handler:
    """scikit-learn's functions that take rows from several arrays alike."""
    call.vital = True
    arrays = [arg.value for arg in call.args]
    size = arrays[0].shape[0] if hasattr(arrays[0], "shape") else len(arrays[0])
    sides = 2 if call.name == "train_test_split" else 1
    first, taped = call.args[0].cut, call.taped() or []
    positions = [rows.found_again(first, *side) if first else side[0] for side in taped]
    if any(side is None or side.max(initial=0) >= size for side in positions):
        positions = []

    def run() -> Any:
        if positions:
            _draw_anyway(call)
            parts = [take(array, side) for array in arrays for side in positions]
        else:
            # The positions go through the same draw as the data.
            parts = list(call.again(*arrays, np.arange(size))())
            positions.extend(parts[-sides:])
            del parts[-sides:]
        return parts[0] if len(parts) == 1 else parts

    result = yield run
    call.record([(side, first and first.rows[side]) for side in positions])
    parts = [result] if len(arrays) * sides == 1 else result
    known = next((arg.cut for arg in call.args if arg.cut), None)
    if known is None and len(shape(arrays[0])) + (kind(arrays[0]) == "list") > 1:
        known = rows.recovered(call, arrays[0])
    random = call.site if call.name == "resample" else None
    cuts: dict[Any, list[Cut]] = {}
    for number, arg in enumerate(call.args):
        if not (cut := arg.cut or known) or not arg.nodes():
            fact = {"random" if random else "splitter": call.site}
            for part in parts[number * sides : (number + 1) * sides]:
                call.run.tags.set(part, Tag([Column(call.join([arg], **fact))]))
            continue
        if known and cut is not known and number:
            known = rows.tied(call, known, cut)
        if cut not in cuts:
            cuts[cut] = [call.cut(cut.rows[side], cut, random=random) for side in positions]
        for side, made in enumerate(cuts[cut]):
            part = parts[number * sides + side]
            tag = arg.tag if arg.tag and arg.cut else Tag([Column(call.join([arg]), arg.origin())])
            columns = call.through(tag.columns, [*arg.extras]) if arg.extras else tag.columns
            call.run.tags.set(part, Tag(list(columns), made, tag.labels, picked=tag.picked))
    return result
