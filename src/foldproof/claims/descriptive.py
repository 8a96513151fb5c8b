"""Sets descriptive claims beside the data, or beside a run's descriptive table."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from foldproof.claims.claim import Check, Claim, Claims, Quantity
from foldproof.data.columns import read_column
from foldproof.data.labels import factorize, loose_key, name_key
from foldproof.data.table import Table
from foldproof.spec.data import Column

RULE = "data"
SECTIONS = ("counts", "summaries")
MOST_TOLD = 5

# By column, group and level, each as `_key` gives it: what a descriptive table's row holds.
Facts = dict[tuple[str, str, str], dict[str, Any]]


def _key(column: str, group: str = "", level: str = "") -> tuple[str, str, str]:
    return name_key(column), name_key(loose_key(group)), name_key(loose_key(level))


def facts_of_run(tables: dict[str, pd.DataFrame], outcome: str) -> Facts:
    if "descriptive" not in tables:
        return {}
    table = tables["descriptive"].query("by == 'outcome'")
    facts: Facts = {}
    for row in table.to_dict("records"):
        group = "" if row["group"] == "all" else row["group"]
        facts[_key(row["column"], group, row["level"])] = row
        facts.setdefault(_key(row["column"], group), {"n": row["n"], "missing": row["missing"]})
    # The outcome's own counts are the sizes of the groups.
    sizes = (table["n"] + table["missing"]).groupby(table["group"]).first()
    for group, size in sizes.items():
        level = "" if group == "all" else str(group)
        facts.setdefault(_key(outcome, "", level), {"n": sizes["all"], "count": size})
    return facts


def facts_of_table(table: Table, claims: Claims) -> Facts:
    columns = {name_key(name): name for name in table.frame.columns}
    groups = {"": np.ones(len(table.frame), dtype=bool)}
    if outcome := claims.paper.data.outcome and columns.get(name_key(claims.paper.data.outcome)):
        codes, labels = factorize(table.frame[outcome])
        groups |= {label: codes == code for code, label in enumerate(labels[:100])}
    facts: Facts = {}
    for section in SECTIONS:
        for column in {group.block.column for group in claims.sections[section]}:
            if name := columns.get(name_key(column)):
                kind = Column(type="number" if section == "summaries" else "nominal")
                values = read_column(table, name, kind)[0]
                for group, rows in groups.items():
                    for level, row in _described(values[rows]):
                        facts.setdefault(_key(name, group, level), {}).update(row)
    return facts


def _described(values: pd.Series) -> Iterator[tuple[str, dict[str, Any]]]:
    sizes = {"n": values.count(), "missing": values.isna().sum()}
    yield "", sizes
    if isinstance(values.dtype, pd.CategoricalDtype):
        for level, count in values.value_counts().items():
            yield str(level), sizes | {"count": count}
    else:
        summaries = values.dropna().agg(["mean", "std", "median", "min", "max"])
        yield "", summaries.rename({"std": "sd"}).to_dict()


def _values(quantity: Quantity, facts: Facts) -> list[float]:
    """What the data gives, in the usual way and then in the others that papers use."""
    row = facts.get(_key(quantity.column, quantity.of_class, quantity.detail))
    if row is None:
        return []
    sizes = [row["n"], row["n"] + row.get("missing", 0)]
    values = [row.get(quantity.metric, math.nan)]
    if quantity.metric == "total":
        values = sizes
    elif quantity.metric == "share":
        if quantity.of_class:
            sizes.append(facts.get(_key(quantity.column, "", quantity.detail), {}).get("count"))
        values = [row.get("count", math.nan) / size for size in sizes if size]
    elif quantity.metric == "sd" and row["n"]:
        values.append(values[0] * math.sqrt(1 - 1 / row["n"]))
    return [float(value) for value in values if not math.isnan(value)]


def against_data(claims: Claims, facts: Facts, comparable: bool) -> Iterator[Check]:
    by_column: dict[tuple[str, str], list[Claim]] = defaultdict(list)
    for claim in claims.of(*SECTIONS):
        values = _values(claim.quantity, facts)
        matching = [value for value in values if claim.printed.meets(value, value)]
        claim.observed = next(iter(matching + values), math.nan)
        if not comparable:
            claim.reproduction = "not comparable"
        elif values:
            claim.reproduction = "reproduced" if matching else "not reproduced"
            by_column[claim.where, claim.quantity.column].append(claim)
        elif claim.quantity.metric not in ("p", "classes listed"):
            claim.notes.append("the data has no such column, group or level")
    for (where, column), own in by_column.items():
        yield Check(RULE, tuple(own))
        if wrong := [claim for claim in own if claim.reproduction == "not reproduced"]:
            told = "; ".join(_told(claim) for claim in wrong[:MOST_TOLD])
            more = f"; and {len(wrong) - MOST_TOLD} more" * (len(wrong) > MOST_TOLD)
            yield Check(
                RULE, tuple(wrong), f"{where} disagrees with the data on {column}: {told}{more}"
            )


def _told(claim: Claim) -> str:
    quantity, printed = claim.quantity, claim.printed
    metric = "" if quantity.metric == "share" else quantity.metric
    what = " ".join(filter(None, (quantity.of_class, quantity.detail, metric)))
    return f"{what} {printed.text} against {printed.shown(claim.observed)}"
