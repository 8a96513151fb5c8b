"""Works out which rows a result holds."""

from __future__ import annotations

from typing import Any

from .calls import Call
from .flows import UNKNOWN, Arg, Cut, Tag
from .values import FEWEST_ROWS, is_a, is_pandas, kind, length, matrix, np, shape

# These keep the rows in place, whatever they do to the index.
POSITIONAL = {"reset_index", "set_index", "set_axis", "rename", "to_period", "droplevel"}
# These move rows about without a trace in any index.
REORDERING = {"permutation", "shuffle", "flip", "flipud", "roll", "take", "delete", "compress"}
STACKING = {"concat", "concatenate", "vstack", "hstack", "append", "_append", "row_stack", "r_"}
# These give a value for each distinct value or column, even if that is one for each row.
SUMMARIES = {
    *("unique", "value_counts", "sort", "sorted", "argsort", "corr", "cov", "describe", "mode"),
    "crosstab",
}
PIVOTS = {"pivot", "pivot_table", "unstack"}
SAMPLED = 5
# A column with no more values than this could be any of a source's.
FEWEST_LEVELS = 5
# Groups as small as this are people or households, not sites or classes.
LARGEST_LOCAL_GROUP = 20


def tables(call: Call) -> list[Arg]:
    """The operands that hold rows: those from files first, as drawn noise may not align."""
    found = [part for arg in call.operands for part in arg.parts() if part.cut]
    found += call.yielded
    return sorted(found, key=lambda part: bool(part.cut and part.cut.facts.get("drawn")))


def identify(call: Call, result: Any, found: list[Arg]) -> tuple[Cut, Arg] | None:
    """The result's rows, and the operand that they were taken from."""
    size = length(result)
    if size is None or call.name in SUMMARIES:
        return None
    for arg in found:
        assert arg.tag and arg.cut
        if (cut := _from(call, result, size, arg, arg.tag, arg.cut)) is not None:
            return _with_others(call, result, cut, [one for one in found if one is not arg]), arg
    return _stacked(call, result, size, found)


def _from(call: Call, result: Any, size: int, arg: Arg, tag: Tag, cut: Cut) -> Cut | None:
    same = size == len(cut.rows)
    if call.name in STACKING and not same:
        return None
    if call.name in REORDERING and not tag.lazy and not is_pandas(result):
        return _reordered(call, result, arg, cut)
    if not is_pandas(result) or tag.index is None or call.name in POSITIONAL:
        return cut if same and not _reduces_columns(call, result, arg) else None
    if result.index is tag.index or result.index.equals(tag.index):
        return cut
    if tag.lazy:
        return _from_groups(call, result, arg, tag, cut)
    if call.name in PIVOTS:
        return _pivoted(call, result, arg.value, cut)
    if call.name in ("DataFrame", "Series") and same:
        return cut
    positions = by_label(result.index, tag.index)
    if positions is not None and same and (positions < 0).any() and call.name in STACKING:
        return None
    if positions is not None and (positions >= 0).any() and _agrees(result, arg.value, positions):
        return picked(call, cut, positions)
    unlabelled = positions is None or call.name == "pipe"
    if unlabelled and kind(result) == kind(arg.value) and call.name not in ("quantile", "agg"):
        return picked(call, cut, matched(call, result, arg.value))
    return None


def _reordered(call: Call, result: Any, arg: Arg, cut: Cut) -> Cut | None:
    if call.name in ("permutation", "shuffle"):
        return picked(call, cut, matched(call, result, arg.value))
    if shape(result)[1:] != shape(arg.value)[1:]:
        return cut if length(result) == len(cut.rows) else None
    # The positions go through the same call.
    positions = np.arange(len(cut.rows)).reshape(-1, *[1] * (len(shape(result)) - 1))
    given = [positions if one is arg else one.value for one in call.args]
    function = getattr(positions, call.name) if arg is call.receiver else call.function
    try:
        moved = function(*given, **{name: one.value for name, one in call.kwargs.items()})
    except (IndexError, ValueError):
        return cut if length(result) == len(cut.rows) else None
    return picked(call, cut, np.ravel(moved)) if np.size(moved) == length(result) else cut


def lie_across(width: int, found: list[Arg]) -> bool:
    """Whether a result has a column for each row. Windows that are stacked each have their own."""
    first, *others = (arg.cut.rows for arg in found if arg.cut)
    alike = (np.array_equal(first, other) for other in others if len(other) == width)
    return len(first) == width and all(alike)


def _reduces_columns(call: Call, result: Any, arg: Arg) -> bool:
    """A square table's column means have as many entries as it has rows."""
    square = len(set(shape(arg.value))) == 1 and len(shape(arg.value)) == 2
    return square and len(shape(result)) == 1 and call.value(None, "axis") == 0


def by_label(wanted: Any, index: Any) -> Any:
    if not index.is_unique:
        return None
    if wanted.nlevels > index.nlevels:
        wanted = wanted.get_level_values(-1)
    return index.get_indexer(wanted) if wanted.nlevels == index.nlevels else None


def _agrees(result: Any, table: Any, positions: Any) -> bool:
    """Whether labels mean rows here: means by age also have whole numbers for labels."""
    at = np.flatnonzero(positions >= 0)
    at = at[np.linspace(0, len(at) - 1, SAMPLED).astype(int)]
    new, old = result.iloc[at], table.iloc[positions[at]]
    if kind(new) == kind(old) == "frame":
        shared = [label for label in dict.fromkeys(new.columns) if label in old.columns][:8]
        new, old = new[shared], old[shared]
    elif kind(new) == "frame" and old.name in new.columns:
        new = new[old.name]
    elif kind(new) != kind(old):
        return False
    if shape(new) != shape(old) or not min(shape(new)):
        return False
    return bool(np.isclose(matrix(new), matrix(old), equal_nan=True).all())


def _from_groups(call: Call, result: Any, arg: Arg, tag: Tag, cut: Cut) -> Cut | None:
    grouped = arg.value
    summarised = is_a(grouped, "GroupBy") and len(result) == grouped.ngroups
    if summarised and call.name not in ("head", "tail", "sample", "nth", "filter"):
        numbers = np.nan_to_num(np.asarray(grouped.ngroup(), dtype=float), nan=-1).astype(int)
        return _summary(call, cut, numbers, len(result)) if tag.local else None
    positions = by_label(result.index, tag.index)
    whole = positions is not None and len(positions) == len(cut.rows)
    if whole and np.array_equal(np.sort(positions), np.arange(len(positions))):
        return picked(call, cut, positions)
    table = getattr(grouped, "obj", None)
    if not is_pandas(table):
        return None
    if positions is not None and (positions >= 0).all() and _agrees(result, table, positions):
        return picked(call, cut, positions, sieve=tag.sieve)
    return picked(call, cut, matched(call, result, table), sieve=tag.sieve)


def are_local(rows: int, groups: int) -> bool:
    return groups >= FEWEST_ROWS and rows <= LARGEST_LOCAL_GROUP * groups


def _pivoted(call: Call, result: Any, table: Any, cut: Cut) -> Cut | None:
    key = result.index.name
    if key is None or not is_pandas(table) or not are_local(len(table), len(result)):
        return None
    keys = table.index.get_level_values(key) if key in table.index.names else table[key]
    return _summary(call, cut, result.index.get_indexer(keys), len(result))


def _summary(call: Call, cut: Cut, numbers: Any, size: int) -> Cut | None:
    """A row for each group stands for the group's first row, and the others are tied to that."""
    inside = np.flatnonzero(numbers >= 0)
    firsts = cut.rows[inside[np.unique(numbers[inside], return_index=True)[1]]]
    if len(firsts) != size:
        return None
    ties = np.column_stack([cut.rows[inside], firsts[numbers[inside]]])
    return call.cut(firsts, cut, ties=ties, summary=True)


def picked(call: Call, cut: Cut, positions: Any, **facts: Any) -> Cut | None:
    if positions is None:
        return None
    rows = np.where(positions >= 0, cut.rows[positions], UNKNOWN)
    return call.cut(rows, cut, **facts)


def found_again(cut: Cut, positions: Any, ids: Any) -> Any:
    """Where the rows that the first run took are now, should an edit have moved them."""
    if positions.max(initial=-1) < len(cut.rows) and np.array_equal(cut.rows[positions], ids):
        return positions
    if ids is None or not len(cut.rows):
        return None
    now = deal(ids, cut.rows)
    return now[now >= 0]


def matched(call: Call, result: Any, table: Any, partly: bool = False) -> Any:
    """Each row's position in a table, by its values. Equal rows are dealt out in turn."""
    if (taped := call.taped(":matched")) is not None and len(taped) == length(result):
        return taped
    if kind(result) == kind(table) == "frame":
        shared = [label for label in dict.fromkeys(result.columns) if label in table.columns]
        result, table = result[shared], table[shared]
    if shape(result)[1:] != shape(table)[1:] or not min(shape(result) + shape(table)):
        return None
    positions = deal(_row_keys(result), _row_keys(table))
    if not partly and (positions < 0).any():
        return None
    call.record(positions, ":matched")
    return positions


def _row_keys(table: Any) -> Any:
    cells = np.nan_to_num(matrix(table), nan=0.37) + 0.0
    keys = np.zeros(len(cells), dtype=np.uint64)
    for column in cells.T:
        bits = np.ascontiguousarray(column).view(np.uint64)
        keys = (keys ^ bits ^ (bits >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    return keys


def deal(wanted: Any, keys: Any) -> Any:
    order = np.argsort(keys, kind="stable")
    first, last = (np.searchsorted(keys[order], wanted, side) for side in ("left", "right"))
    queue = np.argsort(wanted, kind="stable")
    turn = np.empty(len(wanted), dtype=int)
    turn[queue] = np.arange(len(wanted)) - np.searchsorted(wanted[queue], wanted[queue])
    at = np.minimum(first + turn % np.maximum(last - first, 1), len(keys) - 1)
    return np.where(last > first, order[at], -1)


def _stacked(call: Call, result: Any, size: int, found: list[Arg]) -> tuple[Cut, Arg] | None:
    if call.name not in STACKING or not found:
        return None
    pieces = [arg.value for arg in call.operands if length(arg.value) is not None]
    if call.yielded:
        pieces = [arg.value for arg in call.yielded]
    elif len(pieces) == 1:
        pieces = list(pieces[0])
    elif call.args and kind(call.args[0].value) == "dict":
        pieces = list(call.args[0].value.values())
    cuts = [call.wrap(piece).cut for piece in pieces]
    sizes = [length(piece) or 0 for piece in pieces]
    if sum(sizes) == size:
        rows = [c.rows if c else np.full(n, UNKNOWN) for c, n in zip(cuts, sizes)]
        return call.cut(np.concatenate(rows), *filter(None, cuts)), found[0]
    # Side by side, on indexes that differ.
    if is_pandas(result) and found[0].tag and found[0].tag.index is not None and found[0].cut:
        cut = picked(call, found[0].cut, by_label(result.index, found[0].tag.index))
        return (cut, found[0]) if cut else None
    return None


def _with_others(call: Call, result: Any, cut: Cut, others: list[Arg]) -> Cut:
    """Columns set side by side from different files describe the same rows."""
    for other in others if call.name not in ("map", "isin", "replace") else ():
        cut = tied(call, cut, aligned(call, other, result, len(cut.rows)))
    return cut


def aligned(call: Call, arg: Arg, table: Any, size: int) -> Cut | None:
    """An operand's rows in a table's order: by label between pandas objects, else by position."""
    if arg.cut and is_pandas(table) and is_pandas(arg.value):
        if not table.index.equals(arg.value.index):
            return picked(call, arg.cut, by_label(table.index, arg.value.index))
    return arg.cut if arg.cut and len(arg.cut.rows) == size else None


def tied(call: Call, cut: Cut, other: Cut | None) -> Cut:
    if other is None or other is cut or not len(cut.rows) or other.facts.get("drawn"):
        return cut
    ends = [source.first for source in call.run.sources]
    ours, theirs = np.searchsorted(ends, [cut.rows.max(), other.rows.max()], "right")
    if ours == theirs or not ours or not theirs:
        return cut
    return call.cut(cut.rows, cut, other, ties=np.column_stack([other.rows, cut.rows]))


def recovered(call: Call, value: Any) -> Cut | None:
    """The rows of a table that was put together by hand, where its cells are a source's own."""
    if (rows := call.taped(":recovered")) is not None and len(rows) == length(value):
        return call.cut(rows, *(source.cut for source in call.run.sources[:1]))
    try:
        cells = matrix(value)[:, :30]
    except (TypeError, ValueError):
        return None
    samples = (np.unique(column[~np.isnan(column)][:50]) for column in cells.T)
    telling = [(j, sample) for j, sample in enumerate(samples) if len(sample) > FEWEST_LEVELS]
    for source in call.run.sources if telling else ():
        known = source.cells
        pairs = [(j, k) for j, sample in telling if (k := source.holding(sample)) is not None]
        if not pairs:
            continue
        ours, theirs = map(list, zip(*pairs))
        keys = _row_keys(known[:, theirs])
        positions = deal(_row_keys(cells[:, ours]), keys)
        if (positions >= 0).all() and len(np.unique(keys)) > 0.98 * len(keys):
            call.record(source.cut.rows[positions], ":recovered")
            return call.cut(source.cut.rows[positions], source.cut)
    return None
