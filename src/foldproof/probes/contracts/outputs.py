"""The contracts of the tables that a run writes."""

import re
from collections.abc import Mapping

import pandas as pd

from foldproof.probes.contracts.internal import BrokenContract, enforce
from foldproof.record.tables import KEY, PRIVATE, SHARED

TABLES = SHARED | PRIVATE
COUNTS = ("n", "count", "excluded", "remaining", "missing", "cases", "patterns", "row")
SHARES = re.compile(r"p\d*|probability|jaccard|inclusion|sign_concordance")
# float32 models miss 0 and 1 by this much.
SLACK = 1e-6
UNIQUE = {"metrics": [*KEY, "subset", "class", "metric"]}


def validate_tables(tables: Mapping[str, pd.DataFrame]) -> None:
    """Raises BrokenContract at the first table that breaks its contract."""
    for name, table in tables.items():
        if name not in TABLES:
            raise BrokenContract(f"the record has no table called {name}")
        if name in SHARED and "row" in table:
            raise BrokenContract(f"the shared table {name} has a row for each participant")
        if len(table):
            _validate(name, table)


def _validate(name: str, table: pd.DataFrame) -> None:
    import pandera.pandas as pa

    columns = {column: pa.Column() for column in TABLES[name] if column not in table}
    for column in table:
        if column in COUNTS:
            columns[column] = pa.Column(checks=pa.Check.ge(0), nullable=column != "row")
        elif SHARES.fullmatch(column):
            columns[column] = pa.Column(checks=pa.Check.between(-SLACK, 1 + SLACK), nullable=True)
    checks = []
    if {"low", "high"} <= set(table):
        checks.append(pa.Check(_ordered, error="low <= high"))
    if name == "predictions":
        checks.append(pa.Check(_distributions, error="probabilities sum to 1"))
    schema = pa.DataFrameSchema(columns, checks, unique=UNIQUE.get(name))
    enforce(schema, table, f"the table {name} breaks its contract")


def _ordered(table: pd.DataFrame) -> bool:
    return not (table["low"].astype(float) > table["high"].astype(float) + SLACK).any()


def _distributions(table: pd.DataFrame) -> bool:
    classes = table.filter(regex=r"^p\d+$")
    totals = classes.sum(axis=1, skipna=False)
    return classes.shape[1] < 2 or not ((totals - 1).abs() > 1e-3).any()
