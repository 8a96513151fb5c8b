"""What every model may count on in the table that it is handed."""

import numpy as np
import pandas as pd

from foldproof.probes.contracts.internal import BrokenContract, enforce

SUBJECT = "a model's input breaks its contract"


def validate_model_input(X: pd.DataFrame, allow_missing: bool) -> None:
    """Rows and uniquely named columns of finite floats. Raises BrokenContract."""
    if X.empty:
        raise BrokenContract(f"{SUBJECT}: it has {len(X)} rows and {X.shape[1]} columns")
    if X.columns.has_duplicates:
        raise BrokenContract(f"{SUBJECT}: {X.columns[X.columns.duplicated()][0]} is there twice")
    # pandera takes a millisecond a column and this runs before every fit, so it is handed only
    # the columns that one pass over the array cannot clear.
    doubtful = (X.dtypes != np.float64).to_numpy()
    if not doubtful.any():
        values = X.to_numpy()
        doubtful = (np.isinf(values) if allow_missing else ~np.isfinite(values)).any(axis=0)
    if doubtful.any():
        import pandera.pandas as pa

        finite = pa.Check(np.isfinite, error="finite")
        column = pa.Column("float64", finite, nullable=allow_missing)
        enforce(pa.DataFrameSchema(dict.fromkeys(X.columns[doubtful], column)), X, SUBJECT)
