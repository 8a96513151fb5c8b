"""Tags the result of any library call or operator, knowing nothing of what it does."""

from __future__ import annotations

import sys
from typing import Any

from . import measuring, rows, scoring, sources
from .calls import Call
from .columns import ingredients
from .estimators import is_estimator
from .flows import EMPTY, Arg, Column, Cut, Node, Tag, union
from .values import FEWEST_ROWS, is_a, is_from, is_pandas, kind, labels, length, shape

# These turn numbers into a choice.
DECISIONS = {
    *("max", "min", "amax", "amin", "nanmax", "nanmin", "argmax", "argmin", "nanargmax"),
    *("nanargmin", "idxmax", "idxmin", "sorted", "sort", "sort_values", "argsort", "nlargest"),
    *("nsmallest", "argpartition", "rank", "lt", "le", "gt", "ge", "query", "most_common"),
}
OPTIMISERS = ("scipy.optimize", "hyperopt", "skopt")
LOOKUPS = {*DECISIONS, "getitem", "getattr", "get", "pop", "next", "float"}
# These describe a table and say nothing of its cells.
LAYOUT = {"len", "shape", "size", "ndim", "dtype", "dtypes", "isinstance", "type", "name"}
NAMES = {"columns", "keys"}
# These leave every cell as it was.
CARRIERS = {
    *("copy", "deepcopy", "drop", "reset_index", "set_index", "values", "to_numpy", "asarray"),
    *("array", "select_dtypes", "filter", "rename", "dropna", "DataFrame", "concat", "merge"),
    *("join", "reindex", "to_frame", "assign"),
}
PICKERS = {"drop", "filter", "reindex", "delete", "take", "compress"}
# These work on neighbouring rows.
WINDOWS = {
    *("shift", "diff", "rolling", "expanding", "ewm", "pct_change", "cumsum", "cummax", "cummin"),
    *("cumcount", "cumprod", "ffill", "pad", "merge_asof"),
}
ITERATORS = {"zip", "enumerate", "iterrows", "itertuples", "map", "iter", "tqdm"}
LISTINGS = {*ITERATORS, "items", "values", "list", "tuple", "dict", "product", "reversed"}


def label(call: Call) -> str:
    """A call's name, or the attribute that it reads."""
    return call.args[0].value if call.name == "getattr" and call.args else call.name


def derive(call: Call, result: Any) -> None:
    name, operands = label(call), call.operands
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
    table, name = call.receiver or call.arg(0), label(call)
    if table and name == "index":
        if length(result) is not None:
            call.run.tags.set(result, Tag([Column(call.node(()))], table.cut))
    elif table and table.tag and (name in NAMES or not table.cut):
        # Not on the result itself, which tables may share.
        call.extras = (call.node([*table.tag.nodes, *table.extras], layout=True),)


def _at_hand(call: Call, result: Any) -> None:
    """Something that has its tag already, such as an item of a list, and why it was this one."""
    holder = call.receiver
    if label(call) in DECISIONS:
        call.extras = (statistic(call, result),)
        return
    if holder is None:
        call.extras = tuple(node for arg in call.operands for node in arg.extras)
        return
    order = [n for n in holder.tag.nodes if n.facts.get("decision")] if holder.tag else []
    if order and is_end(call.value(0)):
        order = [inherit(call.node(order, end=True))]
    keys = [node for arg in call.args if not arg.cut for node in arg.nodes()]
    call.extras = (*keys, *order, *holder.extras)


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


def is_end(key: Any) -> bool:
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
    name, found = label(call), rows.tables(call)
    # Whether something is above zero is a check, not a choice.
    zero = (
        name in ("gt", "le") and kind(call.value(0)) in ("plain", "number") and call.value(0) == 0
    )
    decides = (name in DECISIONS and not zero) or call.home.startswith(OPTIMISERS)
    if call.name == "getitem" and call.receiver:
        call.receiver.narrow(call.args[0].value)
    node = call.join([*call.operands, *call.yielded], *call.given, decision=decides and not found)
    parents = node.parents
    node.models = union(parent.models for parent in parents)
    node.scored = any(parent.scored for parent in parents)
    for fact in ("random", "splitter"):
        if site := first_fact(parents, fact):
            node.facts[fact] = site
    if name == "getitem" and is_end(call.value(0)):
        node.facts["end"] = True
    if name in ("lt", "le", "gt", "ge"):
        node.facts["contest"] = all(any(n.scored for n in arg.nodes()) for arg in call.operands)
    cell = bool(found) and call.name == "getitem" and length(result) != len(found[0].cut.rows)  # type: ignore[union-attr]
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
    measuring.whole(call, node, result, found)
    if node.scored and (node.facts.get("decision") or node.facts.get("combines")):
        call.run.journal.keep(node)
    return node


def _as_rows(call: Call, result: Any, found: list[Arg]) -> bool:
    size = shape(result)
    if known := rows.identify(call, result, found):
        tag_rows(call, result, known[0], [known[1], *(arg for arg in found if arg is not known[1])])
        return True
    if len(size) == 2 and kind(result) == "array" and found and found[0].cut:
        if size[1] == len(found[0].cut.rows) and call.name not in rows.SUMMARIES:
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


def tag_rows(
    call: Call, result: Any, cut: Cut, found: list[Arg], *more: Node, **options: Any
) -> Tag:
    """Tag a result whose rows are known, column by column."""
    name, across = label(call), options.pop("across", False)
    carried = options.pop("carried", name in CARRIERS)
    whole = found[0].tag and found[0].tag.across or across
    if call.name not in rows.STACKING and call.name not in ("merge", "merge_asof", "join"):
        # A table of other rows is looked up or learned from, and its columns are not carried.
        size = len(found[0].cut.rows) if found[0].cut else 0
        found = [arg for arg in found if arg.cut and len(arg.cut.rows) == size]
    used = {id(arg.value) for arg in found}
    others = [*more]
    for arg in call.operands if name != "assign" else call.operands[:1]:
        parts = [part for part in arg.parts() if id(part.value) not in used]
        others += [*(n for part in parts if part.tag for n in part.tag.nodes), *arg.extras]
        if seen := union(part.tag.origin for part in parts if part.tag):
            others.append(call.node((), seen))
    others += call.given if name != "assign" else []
    made = ingredients(call, None if whole else result, found)
    first = found[0].tag
    assert first
    options.setdefault("pick", bool(others) and name in PICKERS and labels(result) is not None)
    call.keys |= _vocabulary(name, result, first)
    local = name in WINDOWS or first.local
    groups: dict[Any, list[int]] = {}
    for position, column in enumerate(made):
        groups.setdefault(tuple(dict.fromkeys(c.node for c in column)), []).append(position)
    columns: list[Any] = [None] * len(made)
    for parents, positions in groups.items():
        origins = [union(column.origin for column in made[j]) for j in positions[:1]]
        origins += [
            origins[0] if made[j] is made[positions[0]] else union(c.origin for c in made[j])
            for j in positions[1:]
        ]
        if carried and not others and len(parents) == 1:
            node = parents[0]
        else:
            node = call.node([*parents, *others], union(origins), local=local, **options)
            node.predictions = union(parent.predictions for parent in parents)
            scoring.by_formula(call, node, found, others)
            scoring.note_steering(call, node, union(origins), others)
            measuring.by_rows(call, node, None if across else result, cut, positions, found[0])
        for position, origin in zip(positions, origins):
            columns[position] = Column(node, EMPTY if node.facts.get("step") else origin)
    names = None if whole else labels(result)
    tag = Tag(columns or first.columns, cut, names if columns else None, across=across)
    tag.index = result.index if is_pandas(result) else None
    narrowed = len(names or ()) != len(first.labels or ())
    tag.picked = call.site if narrowed and carried else first.picked
    call.run.tags.set(result, tag)
    return tag


def _vocabulary(name: str, result: Any, source: Tag) -> frozenset[str]:
    """The source columns whose levels decide the result's columns or codes."""
    if name == "get_dummies":
        kept = set(labels(result) or ())
        gone = [column for key, column in source.by_label().items() if key not in kept]
        return union(column.origin for column in gone or source.columns)
    coded = is_a(getattr(result, "dtype", result), "CategoricalDtype")
    return source.origin if coded and name in ("astype", "Categorical") else EMPTY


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
        if label(call) == "best_estimator_":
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
