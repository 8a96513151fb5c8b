"""Tells rows by their values, where no index is at hand."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from foldproof.probes.properties.values import as_numbers


def row_hashes(data: Any) -> np.ndarray:
    if sparse.issparse(data):
        data = data @ np.random.default_rng(0).standard_normal((data.shape[1], 2))
    numbers = pd.DataFrame(as_numbers(data).astype(float, copy=False))
    return pd.util.hash_pandas_object(numbers, index=False).to_numpy()


def matched(wanted: np.ndarray, known: np.ndarray) -> np.ndarray:
    """For each wanted hash a position among the known, or -1. Equal rows are dealt out in turn."""
    order = np.argsort(known, kind="stable")
    start, end = (np.searchsorted(known[order], wanted, side) for side in ("left", "right"))
    turn = pd.Series(wanted).groupby(wanted).cumcount().to_numpy()
    chosen = np.minimum(start + turn % np.maximum(end - start, 1), len(known) - 1)
    return np.where(end > start, order[chosen], -1)
