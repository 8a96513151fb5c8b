"""Follows rows through a merge, by sending each side's positions along in a column."""

from __future__ import annotations

import sys
from typing import Any

from . import tagging
from .calls import Call, Handler
from .flows import UNKNOWN, Arg, Column, Cut, Tag, union
from .selecting import anything
from .values import is_pandas, kind, labels, np

MARKS = ("__foldproof_left__", "__foldproof_right__")


def merge(call: Call) -> Handler:
    function = getattr(sys.modules["pandas"], call.name)
    given = [call.receiver, *call.args] if call.receiver else list(call.args)
    keywords = dict(call.kwargs)
    given += [keywords.pop(name) for name in ("left", "right") if name in keywords]
    sides, options = given[:2], {name: arg.value for name, arg in keywords.items()}
    flat = all(
        is_pandas(a.value) and getattr(a.value, "columns", a.value.index).nlevels == 1
        for a in sides
    )
    if not flat or not any(arg.cut and len(arg.cut.rows) for arg in sides):
        return (yield from anything(call))
    positions: list[Any] = []

    def run() -> Any:
        frames = (
            arg.value.to_frame() if kind(arg.value) == "series" else arg.value for arg in sides
        )
        # A copy is in few blocks, so pandas does not warn the script of fragments.
        marked = [t.copy().assign(**{mark: np.arange(len(t))}) for t, mark in zip(frames, MARKS)]
        result = function(*marked, *(arg.value for arg in given[2:]), **options)
        positions.extend(result.pop(mark).fillna(-1).to_numpy(dtype=int) for mark in MARKS)
        return result

    result = yield run
    cut, found = _rows(call, sides, positions)
    assert found[0].tag
    own = found[0].tag.by_label()
    keys = [name for name in _keys(sides, options) if name in own]
    origin = union(own[name].origin for name in keys)
    call.keys = origin
    # A table of statistics reaches only the columns that it brings.
    lookups = [arg for arg in sides if arg not in found and arg.tag]
    for arg in lookups:
        names = labels(arg.value) or [arg.value.name]
        arg.tag = Tag([Column(call.join([arg]), origin)] * len(names), None, names, arg.value.index)
    tag = tagging.tag_rows(call, result, cut, found + lookups, call.node(()))
    for position, name in enumerate(tag.labels or ()):
        if name in keys:
            tag.columns[position] = own[name]
    return result


def _rows(call: Call, sides: list[Arg], positions: list[Any]) -> tuple[Cut, list[Arg]]:
    """The result has the rows of a side that it does not repeat. The other's are tied to them."""
    ranked: list[Any] = []
    for arg, at in zip(sides, positions):
        if arg.cut and len(arg.cut.rows):
            repeated = np.bincount(at[at >= 0]).max(initial=0) > 1
            ids = np.where(at >= 0, arg.cut.rows[at], UNKNOWN)
            ranked.append(((repeated, bool(arg.cut.facts.get("summary"))), ids, arg))
    ranked.sort(key=lambda side: side[0])
    found, ids = [arg for _, _, arg in ranked], ranked[0][1]
    if len(ranked) == 1 or ranked[1][0][0]:
        return call.cut(ids, found[0].cut), found
    others = ranked[1][1]
    ties, cuts = np.column_stack([others, ids]), [arg.cut for arg in found]
    return call.cut(np.where(ids == UNKNOWN, others, ids), *cuts, ties=ties), found


def _keys(sides: list[Arg], options: dict[str, Any]) -> set[Any]:
    stated = [value for name, value in options.items() if name.endswith(("on", "by"))]
    names = [name for one in stated for name in (one if kind(one) == "list" else [one])]
    left, right = (set(labels(arg.value) or ()) for arg in sides)
    return {name for name in names if kind(name) == "plain"} or left & right
