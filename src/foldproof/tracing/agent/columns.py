"""Works out which operands' columns each column of a result is made of."""

from __future__ import annotations

from typing import Any

from .calls import Call
from .flows import Arg, Column, Tag
from .values import kind, labels, shape

JOINING = {"concat", "merge", "merge_asof", "join", "append", "_append", "combine_first"}
SIDE_BY_SIDE = {"concat", "hstack", "column_stack", "concatenate", "append", "c_", "stack"}


def ingredients(call: Call, result: Any, found: list[Arg]) -> list[list[Column]]:
    """For each column of the result, or once for a result without columns."""
    tags = [arg.tag for arg in found if arg.tag]
    wanted = labels(result)
    if wanted is None:
        return [[column for tag in tags for column in _mentioned(call, tag)]]
    if call.name in ("pivot", "pivot_table"):
        return [_mentioned(call, tags[0])] * len(wanted)
    if call.name in ("agg", "aggregate") and (named := _aggregated(call, wanted, tags[0])):
        return named
    if (stated := _stated(call, result, found)) is not None:
        return stated
    if kind(result) == "frame" and any(_is_frame(arg) for arg in found):
        return _by_name(call, wanted, found)
    widths = [_width(arg) for arg in found]
    if call.name in SIDE_BY_SIDE and sum(widths) == len(wanted) and len(found) > 1:
        return [[c] for tag, n in zip(tags, widths) for c in _spread(tag, n)]
    if widths[0] == len(wanted) and call.name not in ("dot", "matmul"):
        spread = [_spread(t, n) if n == len(wanted) else None for t, n in zip(tags, widths)]
        rest = [c for tag, n in zip(tags, widths) if n != len(wanted) for c in tag.columns]
        return [[*(one[j] for one in spread if one), *rest] for j in range(len(wanted))]
    return [[column for tag in tags for column in tag.columns]] * len(wanted)


def _is_frame(arg: Arg) -> bool:
    return bool(arg.tag and arg.tag.labels is not None and arg.tag.index is not None)


def _width(arg: Arg) -> int:
    if arg.tag and arg.tag.labels is not None:
        return len(arg.tag.labels)
    return (shape(arg.value) + (1, 1))[1] if kind(arg.value) != "object" else 1


def _spread(tag: Tag, width: int) -> list[Column]:
    if len(tag.columns) == width:
        return tag.columns
    return [Column(tag.columns[0].node, tag.origin)] * width


def _mentioned(call: Call, tag: Tag) -> list[Column]:
    """`df.apply(lambda row: row.a / row.b, axis=1)` uses the columns that it names."""
    if tag.labels is None or call.name not in ("apply", "eval", "agg", "pivot", "pivot_table"):
        return tag.columns
    words = set(call.site.words)
    for arg in call.args:
        if code := getattr(arg.value, "__code__", None):
            words.update(code.co_names, (c for c in code.co_consts if isinstance(c, str)))
        elif isinstance(arg.value, str):
            words.update(name for name in map(str, tag.labels) if name in arg.value)
    return [column for label, column in tag.by_label().items() if label in words] or tag.columns


def _aggregated(call: Call, wanted: list[Any], tag: Tag) -> list[list[Column]] | None:
    """`agg(top=("sbp", "max"))` and `agg({"sbp": ["min", "max"]})` say what each column is of."""
    known, sources = tag.by_label(), []
    for label in wanted:
        recipe = call.value(None, label) if isinstance(label, str) else label
        sources.append(recipe[0] if isinstance(recipe, tuple) else label)
    return [[known[name]] for name in sources] if all(name in known for name in sources) else None


def _stated(call: Call, result: Any, found: list[Arg]) -> list[list[Column]] | None:
    """Columns given one by one, to `assign` or in a dict."""
    given: dict[Any, Arg] = {}
    if call.name == "assign":
        given = call.kwargs
    elif call.name in ("DataFrame", "from_dict") and kind(data := call.value(0, "data")) == "dict":
        given = {label: call.wrap(value) for label, value in data.items()}
    if not given or not found[0].tag:
        return None
    first = found[0].tag
    kept = first.by_label() if call.name == "assign" else {}
    columns = []
    for label in result.columns:
        if (arg := given.get(label)) is None:
            columns.append([kept[label]] if label in kept else [])
        elif callable(arg.value):
            origin = frozenset().union(*(node.seen for node in call.given))
            named = [column for column in first.columns if column.origin & origin]
            columns.append([*named, *(Column(node) for node in call.given)])
        else:
            own = arg.tag.columns if arg.tag else []
            columns.append([*own, *(Column(node) for node in arg.extras)])
    return columns


def _by_name(call: Call, wanted: list[Any], found: list[Arg]) -> list[list[Column]]:
    known: dict[Any, list[Column]] = {}
    everywhere: list[Column] = []
    for arg in found:
        assert arg.tag
        if _is_frame(arg):
            for label, column in arg.tag.by_label().items():
                known.setdefault(label, []).append(column)
        elif call.name in JOINING and kind(arg.value) == "series":
            name = arg.value.name
            known.setdefault(0 if name is None else name, []).extend(arg.tag.columns)
        else:
            everywhere += arg.tag.columns
    for arg in call.args if call.name in JOINING else ():
        # Statistics that are looked up are made of no row's own cells.
        for label in labels(arg.value) or () if not arg.cut else ():
            known.setdefault(label, [])
    present = set(wanted)
    gone = [label for label in known if label not in present]
    fresh = [label for label in wanted if label not in known]
    if len(gone) == len(fresh) and len(found) == 1 and call.name != "get_dummies":
        known.update(zip(fresh, [known[label] for label in gone]))
    rest = [column for label in gone for column in known[label]]
    if call.name != "reset_index":
        rest = rest or [column for columns in known.values() for column in columns]
    columns = []
    for label in wanted:
        if label not in known:
            # Such as "site_B" from "site", or "age_x" from "age".
            stems = [old for old in gone if str(label).startswith(str(old))]
            columns.append(known[max(stems, key=lambda old: len(str(old)))] if stems else rest)
        else:
            columns.append(known[label])
    return [[*column, *everywhere] for column in columns] if everywhere else columns
