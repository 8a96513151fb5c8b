"""An estimator fitted before the audit shows its rows when a fresh fit on them gives its output."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from foldproof.probes.properties.constants import numbers_in
from foldproof.probes.properties.scene import repeatable
from foldproof.probes.properties.values import as_numbers, differ
from foldproof.runner.pipelines.inputs import Data
from foldproof.runner.pipelines.watching import Call


def fitted_rows(call: Call, columns: list[Any], data: Data, *choices: np.ndarray) -> Any:
    """Of these row sets, the one on which the call's estimator was fitted, or None."""
    if None in columns:
        return None
    for rows in choices:
        X = data.table.iloc[rows][columns]
        try:
            with repeatable(0):
                again = clone(call.owner).fit(
                    X if isinstance(call.X, pd.DataFrame) else X.to_numpy(), data.outcome.iloc[rows]
                )
                fresh, old = (getattr(e, call.method)(call.X) for e in (again, call.owner))
        except Exception:  # Then it was not fitted on these.
            continue
        states = [_state(again), _state(call.owner)]
        pairs = [(as_numbers(old), as_numbers(fresh)), (states[0], states[1])]
        if all(a.shape == b.shape and not differ(a, b).any() for a, b in pairs):
            return rows
    return None


def _state(estimator: Any) -> np.ndarray:
    """A selector gives the same columns from many row sets, but not the same scores."""
    learned = sorted((n, v) for n, v in vars(estimator).items() if n.endswith("_"))
    return np.concatenate([[0.0], *(numbers_in(value) for _, value in learned)])[None, :]
