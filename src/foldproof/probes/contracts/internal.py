"""Contracts on foldproof's own tables. A breach here is a fault in a step, not in the data."""

import pandas as pd
import pandera.pandas as pa
from pandera.errors import SchemaErrors


class BrokenContract(ValueError):
    """Names columns and checks, never a value."""


def enforce(schema: pa.DataFrameSchema, table: pd.DataFrame, subject: str) -> None:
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
