"""Withholds small counts, and enough others that no total gives one back.

A withheld count becomes NaN. Small counts and their companions look the same, since "under 5"
beside a total can pin a value down. Zero is not small.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from foldproof.record.tables import INTERVAL, KEY

Tables = dict[str, pd.DataFrame]

SUMMARIES = ["mean", "sd", "median", "q1", "q3"]
# The quartiles of fewer values than this are the participants' own values.
FEWEST_SUMMARISED = 5
COUNT_METRICS = ("non_adjacent_errors",)
SUPPORT_KEY = ["sample", "subset", "class"]
WHOLE_SUBSETS = ("all", "real", "synthetic")


def is_small(counts: np.ndarray, minimum: int) -> np.ndarray:
    return (counts > 0) & (counts < minimum)


def protect_parts(counts: np.ndarray, minimum: int, given: np.ndarray | None = None) -> np.ndarray:
    """Which parts of a known total to withhold."""
    hidden = is_small(counts, minimum) | (False if given is None else given)
    if hidden.sum() == 1 and len(counts) > 1:
        # A zero is a poor companion: readers often know that it must be zero.
        cost = np.where(hidden, np.inf, np.where(counts > 0, counts, counts.sum() + 1))
        hidden[cost.argmin()] = True
    return hidden


def protect_cells(counts: np.ndarray, minimum: int, given: np.ndarray) -> np.ndarray:
    """Which cells of a two-way table to withhold, when its margins may be known.

    Each small cell becomes a corner of a withheld rectangle. One can be moved round such a
    rectangle with no margin changing, so the margins cannot tell the two tables apart.
    """
    small = is_small(counts, minimum)
    hidden = small | given
    filled = counts > 0
    for row, column in np.argwhere(small):
        cost = np.where(hidden, 0, counts + counts.sum()).astype(float)
        corners = cost + cost[[row]] + cost[:, [column]]
        corners[~(filled | (filled[[row]] & filled[:, [column]]))] = np.inf
        corners[row] = corners[:, column] = np.inf
        if np.isfinite(corners.min()):
            far_row, far_column = np.unravel_index(corners.argmin(), corners.shape)
            hidden[np.ix_([row, far_row], [column, far_column])] = True
    return hidden


def supports(confusion: pd.DataFrame) -> pd.DataFrame:
    """The rows of each class in each sample and subset."""
    sizes = confusion.groupby([*KEY, "subset", "observed"], sort=False)["count"].sum()
    table = sizes.reset_index().rename(columns={"observed": "class", "count": "n"})
    return table.drop_duplicates(SUPPORT_KEY)[[*SUPPORT_KEY, "n"]]


def suppress_tables(tables: Tables, minimum: int) -> Tables:
    """The record's shared tables, and their `supports`, as a report may show them."""
    shown = dict(tables)
    if "descriptive" in tables:
        table = tables["descriptive"].drop(columns=["min", "max"])
        table.loc[table["n"] < max(minimum, FEWEST_SUMMARISED), SUMMARIES] = np.nan
        shown["descriptive"] = table
    if minimum < 2:
        return shown
    classes = _hidden_classes(_class_counts(tables), minimum)
    sizes = tables.get("supports", pd.DataFrame(columns=[*SUPPORT_KEY, "n"]))
    rare = sizes[is_small(sizes["n"].to_numpy(), minimum)]
    shown["supports"] = _blank(sizes, sizes["class"].isin(classes), ["n"])
    if "flow" in tables:
        shown["flow"] = _flow(tables["flow"], minimum)
    if "splits" in tables:
        shown["splits"] = _splits(tables["splits"], minimum, classes)
    if "descriptive" in tables:
        shown["descriptive"] = _descriptive(shown["descriptive"], minimum, classes)
    if "missingness" in tables:
        shown["missingness"] = _missingness(shown, minimum)
    if "metrics" in tables:
        shown["metrics"] = _metrics(tables["metrics"], minimum, rare, classes)
    for name, key in (("confusion", "subset"), ("tuning_confusion", "settings")):
        if name in tables:
            shown[name] = _confusion(tables[name], [*KEY, key], minimum, classes)
    if "curves" in tables:
        shown["curves"] = _curves(tables["curves"], rare[rare["subset"] == "all"])
    if "centres" in tables:
        table = tables["centres"]
        small = is_small(table["n"].to_numpy(), minimum)
        shown["centres"] = _blank(_blank(table, small, INTERVAL), small.any(), ["n"])
    return shown


def _blank(table: pd.DataFrame, rows: Any, columns: Iterable[str]) -> pd.DataFrame:
    return table.assign(**{c: np.where(rows, np.nan, table[c].astype(float)) for c in columns})


def _among(table: pd.DataFrame, others: pd.DataFrame, columns: list[str]) -> np.ndarray:
    keys = pd.MultiIndex.from_frame(table[columns])
    return keys.isin(list(others[columns].itertuples(index=False, name=None)))


def _class_counts(tables: Tables) -> list[pd.Series]:
    """Rows by class, in each set of rows for which some table gives them."""
    cuts = []
    if (table := tables.get("supports")) is not None:
        table = table[table["subset"].isin(WHOLE_SUBSETS)]
        cuts += [p.set_index("class")["n"] for _, p in table.groupby(["sample", "subset"])]
    if (table := tables.get("splits")) is not None:
        table = table[(table["class"] != "") & ~_in_folds(table)]
        cuts += [p.groupby("class")["n"].sum() for _, p in table.groupby(["sample", "part"])]
    if (table := tables.get("descriptive")) is not None:
        table = table[(table["by"] == "outcome") & (table["group"] != "all")]
        cuts.append((table["n"] + table["missing"]).groupby(table["group"]).max())
    return [cut for cut in cuts if len(cut)]


def _hidden_classes(cuts: list[pd.Series], minimum: int) -> set[str]:
    """One choice for every table: a size withheld from one must not be printed in another."""
    if not cuts:
        return set()
    counts = pd.concat(cuts, axis=1).sort_index().fillna(0)
    hidden = is_small(counts.to_numpy(), minimum).any(axis=1)
    for cut in counts.to_numpy().T:
        if is_small(cut, minimum).any():
            hidden |= protect_parts(cut, minimum, hidden & (cut > 0))
    return set(counts.index[hidden])


def _in_folds(splits: pd.DataFrame) -> pd.Series:
    return splits.groupby("sample")["fold"].transform("nunique") > 1


def _flow(flow: pd.DataFrame, minimum: int) -> pd.DataFrame:
    """Joins a small exclusion to its neighbour, since the rows remaining would give it away."""
    first, *steps = flow[["reason", "excluded", "remaining"]].to_numpy().tolist()
    merged: list[list] = []

    def join(step: list) -> None:
        reason, excluded, _ = merged.pop()
        merged.append([f"{reason}; {step[0]}", excluded + step[1], step[2]])

    for step in steps:
        if merged and 0 < merged[-1][1] < minimum:
            join(step)
        else:
            merged.append(step)
    while len(merged) > 1 and 0 < merged[-1][1] < minimum:
        join(merged.pop())
    if merged and 0 < merged[0][1] < minimum:
        first[2] = merged[0][1] = np.nan
    return pd.DataFrame([first, *merged], columns=["reason", "excluded", "remaining"])


def _splits(splits: pd.DataFrame, minimum: int, classes: set[str]) -> pd.DataFrame:
    total = splits["class"] == ""
    small = pd.Series(is_small(splits["n"].to_numpy(), minimum), splits.index)
    whole = (small & total).groupby(splits["sample"]).transform("any")
    by_class = (small & _in_folds(splits)).groupby(splits["sample"]).transform("any")
    return _blank(splits, whole | (by_class & ~total) | splits["class"].isin(classes), ["n"])


def _descriptive(table: pd.DataFrame, minimum: int, classes: set[str]) -> pd.DataFrame:
    parts = []
    for (by, _), part in table.groupby(["by", "column"], sort=False):
        groups = part.drop_duplicates("group").set_index("group")
        levels = part[part["level"] != ""].pivot(index="level", columns="group", values="count")
        # Missing is one more level; a number has one other, "present".
        present = levels[groups.index].fillna(0) if len(levels) else groups[["n"]].T
        counts = np.vstack([present.to_numpy(float), groups["missing"].to_numpy(float)])
        inner = groups.index != "all"
        totals = counts[:, inner].sum(axis=1) if inner.all() else counts[:, ~inner][:, 0]
        # The case-mix table lists the outcome itself.
        rows = protect_parts(totals, minimum, np.append(present.index.isin(classes), False))
        named = groups.index[inner].isin(classes if by == "outcome" else ())
        columns = protect_parts(counts[:, inner].sum(axis=0), minimum, named)
        hidden = np.outer(rows, np.ones(len(groups), dtype=bool))
        hidden[:, inner] = protect_cells(counts[:, inner], minimum, rows[:, None] | columns)
        at = groups.index.get_indexer(part["group"])
        level = np.maximum(present.index.get_indexer(part["level"]), 0)
        part = _blank(part, hidden[level, at], ["count"])
        part = _blank(part, hidden[-1, at], ["missing"])
        # Without `n` there are no percentages, from which a withheld count could be worked out.
        size = counts.sum(axis=0)
        size[np.flatnonzero(inner)[columns]] = np.nan
        parts.append(_blank(part, hidden[:, at].any(axis=0), ["n"]).assign(size=size[at]))
    return pd.concat(parts)


def _missingness(tables: Tables, minimum: int) -> pd.DataFrame:
    table = tables["missingness"]
    missing, rows = table["missing"].to_numpy(), table["n"].to_numpy()
    hidden = is_small(missing, minimum) | is_small(rows - missing, minimum)
    if (described := tables.get("descriptive")) is not None:
        withheld = described[(described["group"] == "all") & described["missing"].isna()]
        hidden |= table["column"].isin(withheld["column"]).to_numpy()
    return _blank(table, hidden, ["missing"])


def _metrics(
    metrics: pd.DataFrame, minimum: int, rare: pd.DataFrame, classes: set[str]
) -> pd.DataFrame:
    small = pd.Series(is_small(metrics["n"].to_numpy(float), minimum), metrics.index)
    # Subsets that add up to a whole: the levels of one column, or real and synthetic rows.
    family = metrics["subset"].replace("synthetic", "real").str.partition("=")[0].rename("family")
    sizes = metrics.groupby(["sample", family, "subset"])["n"].max()
    sums = sizes.groupby(level=[0, 1]).sum()
    left_over = sums.groupby(level=0).transform("max") - sums
    gaps = sums.index[is_small(left_over.to_numpy(float), minimum)]
    no_size = small.groupby([metrics["sample"], family]).transform("any")
    no_size |= pd.MultiIndex.from_arrays([metrics["sample"], family]).isin(gaps)
    # Where one class is small its companion goes too, or a macro average would give it back.
    hidden = small | _among(metrics, rare, SUPPORT_KEY)
    hidden |= _among(metrics, rare, ["sample", "subset"]) & metrics["class"].isin(classes)
    # A count of errors is withheld for all subsets at once: the others would add up to it.
    errors = metrics["metric"].isin(COUNT_METRICS)
    few = errors & is_small(metrics["estimate"].to_numpy(float), minimum)
    hidden |= errors & few.groupby([metrics[key] for key in KEY]).transform("any")
    return _blank(metrics, hidden, INTERVAL).assign(n=metrics["n"].astype("Int64").mask(no_size))


def _confusion(
    table: pd.DataFrame, keys: list[str], minimum: int, classes: set[str]
) -> pd.DataFrame:
    """Only whole samples keep their matrix: a subset's would differ from it by small counts."""
    if "subset" in keys:
        table = table[table["subset"] == "all"]
    parts = [table[:0]]
    for _, part in table.groupby(keys, sort=False):
        names = pd.Index(sorted({*part["observed"], *part["predicted"]}))
        at = names.get_indexer(part["observed"]), names.get_indexer(part["predicted"])
        counts = np.zeros((len(names), len(names)))
        counts[at] = part["count"]
        columns = protect_parts(counts.sum(axis=0), minimum)
        hidden = protect_cells(counts, minimum, names.isin(classes)[:, None] | columns)
        parts.append(_blank(part, hidden[at], ["count"]))
    return pd.concat(parts)


def _curves(curves: pd.DataFrame, rare: pd.DataFrame) -> pd.DataFrame:
    """A small class's curve has a step for each member. A binary outcome's shows both classes."""
    binary = (curves["class"] == "") & curves["sample"].isin(rare["sample"])
    return curves[~(binary | _among(curves, rare, ["sample", "class"]))]
