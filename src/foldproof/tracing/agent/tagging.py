"""Tags a result whose rows are known: what each of its columns is made of."""

from __future__ import annotations

from typing import Any

from . import measuring, rows, scoring
from .calls import Call
from .columns import ingredients
from .flows import EMPTY, Arg, Column, Cut, Node, Tag, union
from .values import is_a, is_pandas, labels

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


def tag_rows(
    call: Call, result: Any, cut: Cut, found: list[Arg], *more: Node, **options: Any
) -> Tag:
    """Tag a result whose rows are known, column by column."""
    name, across = call.label, options.pop("across", False)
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
    if predictions := scoring.by_formula(call, found[0], others):
        made, others = [[Column(node) for node in predictions]] * len(made), []
    first = found[0].tag
    assert first
    # Where the rows lie across, the first axis holds the columns.
    picks = name in PICKERS and labels(result) is not None or across and name == "getitem"
    options.setdefault("pick", bool(others) and picks)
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
            scoring.note_beside(node, made[positions[0]])
            scoring.note_steering(call, node, union(origins), others)
            measuring.by_rows(call, node, None if across else result, cut, positions, found[0])
        for position, origin in zip(positions, origins):
            columns[position] = Column(node, origin)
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
