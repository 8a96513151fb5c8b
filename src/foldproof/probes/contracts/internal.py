"""Contracts on foldproof's own tables. A breach here is a fault in a step, not in the data."""

from typing import TYPE_CHECKING

import pandas as pd

# pandera is slow to import, and `check` loads these modules without always needing it.
if TYPE_CHECKING:
    from pandera.pandas import DataFrameSchema


class BrokenContract(ValueError):
    """Names columns and checks, never a value."""


def enforce(schema: "DataFrameSchema", table: pd.DataFrame, subject: str) -> None:
    from pandera.errors import SchemaErrors

    try:
        schema.validate(table.reset_index(drop=True), lazy=True, inplace=True)
    except SchemaErrors as failure:
        faults = []
        for fault in failure.schema_errors:
            check = getattr(fault.check, "error", None) or fault.check
            if fault.reason_code.name == "COLUMN_NOT_IN_DATAFRAME":
                faults.append(f"{fault.failure_cases} is absent")
            else:
                faults.append(f"{fault.schema.name or 'the table'} fails {check}")
        raise BrokenContract(f"{subject}: {'; '.join(faults[:8])}") from None
