"""Follows values through `for` loops, comprehensions and callbacks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from . import rows
from .calls import Call
from .flows import Arg, Column, Node, Tag, union
from .reducing import statistic
from .values import is_a, is_pandas, kind, labels, np


def started(call: Call, arg: Arg) -> tuple[tuple[Node, ...], Any]:
    """What the loop's variables come from, and a stand-in for the iterable if one is needed."""
    tag = arg.tag
    if tag and tag.cut and is_a(arg.value, "GroupBy"):
        return arg.extras, _groups(call, arg)
    if not tag or kind(arg.value) == "frame":
        return arg.extras, None
    if not tag.cut:
        return (*tag.nodes, *arg.extras), None
    node = call.join([arg], cells=True, cells_of=arg.origin())
    node.span, node.predictions = tag.cut, union(one.predictions for one in tag.nodes)
    return (node,), None


def _groups(call: Call, arg: Arg) -> Iterator[Any]:
    tag, grouped = arg.tag, arg.value
    assert tag and tag.cut
    numbers = np.asarray(grouped.ngroup())
    for number, (name, part) in enumerate(grouped):
        positions = np.flatnonzero(numbers == number)
        if is_pandas(part) and len(positions) == len(part):
            cut = call.cut(tag.cut.rows[positions], tag.cut, mask=True, sieve=tag.sieve)
            named = tag.labels if labels(part) == tag.labels else None
            call.run.tags.set(part, Tag(list(tag.columns), cut, named, local=tag.local))
        yield name, part


def handed_back(call: Call, part: Any) -> None:
    """pandas calls the user's function with a copy of a table, a column of it, or a group."""
    tag = call.receiver.tag if call.receiver else None
    if not tag or not tag.cut or tag.index is None:
        return
    cut: Any = tag.cut
    if not part.index.equals(tag.index):
        positions = rows.by_label(part.index, tag.index) if tag.lazy else None
        cut = rows.picked(call, cut, positions, mask=True, sieve=tag.sieve)
    known, names = tag.by_label(), labels(part)
    wanted = [part.name] if names is None else names
    told = all(kind(name) == "plain" and name in known for name in wanted)
    if cut:
        columns = [known[name] for name in wanted] if told else list(tag.columns)
        made = Tag(columns, cut, names if told else None, part.index, local=tag.local)
        call.run.tags.set(part, made)


def gathered(call: Call, arg: Arg) -> tuple[Node, ...]:
    """Tag a comprehension's result: rows if it has an item for each row of a table."""
    if not arg.extras or kind(arg.value) not in ("list", "dict"):
        return arg.extras
    call.given = list(arg.extras)
    node = statistic(call, arg.value)
    tag = Tag([Column(node)])
    if node.span and kind(arg.value) == "list" and len(arg.value) == len(node.span.rows):
        tag = Tag([Column(node, spanned_origin(node))], node.span)
    call.run.tags.set(arg.value, tag)
    return ()


def spanned_origin(node: Node) -> frozenset[str]:
    """Predictions have seen every column, and are made of none."""
    return frozenset() if node.predictions else node.seen
