"""Results that are not rows: statistics, single cells, and the choices made from them."""

from __future__ import annotations

from typing import Any

from . import measuring, rows
from .calls import Call
from .flows import Column, Node, Tag, union
from .values import LONGEST_SUMMARY, is_a, kind, length, matrix

# These turn numbers into a choice.
DECISIONS = {
    *("max", "min", "amax", "amin", "nanmax", "nanmin", "argmax", "argmin", "nanargmax"),
    *("nanargmin", "idxmax", "idxmin", "sorted", "sort", "sort_values", "argsort", "nlargest"),
    *("nsmallest", "argpartition", "rank", "lt", "le", "gt", "ge", "query", "most_common"),
}
# These keep each figure's label, or the rest of its row.
RANKINGS = ("sort_values", "nlargest", "nsmallest")
AVERAGES = {
    *("mean", "nanmean", "fmean", "average", "median", "nanmedian", "sum", "add", "iadd", "std"),
    *("agg", "aggregate", "describe", "pivot_table"),
}
OPTIMISERS = ("scipy.optimize", "hyperopt", "skopt")
LOOKUPS = {*DECISIONS, "getitem", "getattr", "get", "pop", "next", "float"}


def keep(call: Call, result: Any, node: Node | None) -> None:
    if node is None:
        return
    # A float that was only looked up may be a constant, shared with the rest of the script.
    if kind(result) == "plain" or (type(result) is float and call.name in LOOKUPS):
        call.extras = (node,)
    else:
        call.run.tags.set(result, Tag([Column(node)]))


def first_fact(nodes: Any, fact: str) -> Any:
    return next((node.facts[fact] for node in nodes if fact in node.facts), None)


def takes_an_end(call: Call, result: Any) -> bool:
    """The first or last item, or a few of them. Of a ranking, that keeps only the best."""
    if call.name == "pop" and not call.args:
        return True
    key = call.value(0) if call.name in ("getitem", "pop") else None
    key = key[0] if isinstance(key, tuple) and key else key
    if call.receiver and (isinstance(key, slice) or call.name in ("head", "tail")):
        return (length(result) or 0) < (length(call.receiver.value) or 0)
    return isinstance(key, int) and key in (0, -1)


def inherit(node: Node) -> Node:
    """Make a container's node stand for what is in it."""
    node.scored = any(parent.scored for parent in node.parents)
    node.models = union(parent.models for parent in node.parents)
    node.predictions = union(parent.predictions for parent in node.parents)
    node.span = next((parent.span for parent in node.parents if parent.span), None)
    node.facts["cells"] = any(parent.facts.get("cells") for parent in node.parents)
    return node


def statistic(call: Call, result: Any) -> Node:
    """A node for a result that is not rows."""
    name, found = call.label, rows.tables(call)
    # Whether something is above zero is a check, not a choice.
    zero = (
        name in ("gt", "le") and kind(call.value(0)) in ("plain", "number") and call.value(0) == 0
    )
    decides = (name in DECISIONS and not zero) or call.home.startswith(OPTIMISERS)
    end = takes_an_end(call, result)
    if call.name == "getitem" and call.receiver:
        call.receiver.narrow(call.args[0].value)
    node = call.join([*call.operands, *call.yielded], *call.given, decision=decides and not found)
    parents = node.parents
    node.models = union(parent.models for parent in parents)
    node.scored = any(parent.scored for parent in parents)
    for fact in ("random", "splitter"):
        if site := first_fact(parents, fact):
            node.facts[fact] = site
    if decides:
        first = result[0] if type(result) is list and result else result
        node.facts["labelled"] = name in RANKINGS or isinstance(first, tuple)
    if end:
        node.facts["end"] = True
    if name in ("lt", "le", "gt", "ge"):
        node.facts["contest"] = all(any(n.scored for n in arg.nodes()) for arg in call.operands)
    cell = bool(found) and call.name == "getitem" and length(result) != len(found[0].cut.rows)  # type: ignore[union-attr]
    if cell:
        node.facts["cells_of"] = found[0].origin()
    if cell or not found:
        node.span = call.row or next((parent.span for parent in parents if parent.span), None)
        node.predictions = union(parent.predictions for parent in parents)
    if cell or (not found and any(parent.facts.get("cells") for parent in parents)):
        # One row's cells at a time, unless they are being added up.
        node.facts["cells"] = call.name not in ("iadd", "sum", "mean", "max", "min")
    elif found:
        node.facts.update(over=found[0].cut, grouped=is_a(found[0].value, "GroupBy"))
        node.facts["local"] = any(arg.tag and arg.tag.local for arg in found)
    if node.scored and name in ("sub", "isub", "add", "iadd"):
        node.facts["combines"] = True
    if node.scored and name in AVERAGES:
        node.facts["averages"] = _figures(result)
    measuring.whole(call, node, result, found)
    if node.scored and (node.facts.get("decision") or node.facts.get("combines")):
        call.run.journal.keep(node)
    return node


def _figures(result: Any) -> list[float]:
    if kind(result) in ("frame", "series", "array") and length(result):
        return matrix(result).ravel()[:LONGEST_SUMMARY].tolist()
    return [float(result)] if kind(result) == "number" else []
