"""A hash of a table's values. Specs and locks store it, so what is hashed must never change."""

import hashlib

import numpy as np
import pandas as pd

from foldproof.data.labels import factorize, label_key, name_key, spread

# About nine digits: more than any measurement has, and fewer than any format keeps.
KEPT_BITS = 32


def fingerprint(frame: pd.DataFrame) -> str:
    """Covers names, values and the order of rows; not the order of columns, nor any spelling."""
    columns = sorted(
        hashlib.sha256(name_key(name).encode()).digest() + _digest(values)
        for name, values in frame.items()
    )
    return "sha256:" + hashlib.sha256(b"".join(columns)).hexdigest()


def _digest(values: pd.Series) -> bytes:
    missing = values.isna().to_numpy()
    digest = hashlib.sha256(missing.tobytes())
    present = values[~missing] if missing.any() else values
    if present.empty:
        pass
    elif values.dtype.kind == "f":
        digest.update(b"numbers" + _rounded(present.to_numpy()).astype("<f8").tobytes())
    elif values.dtype.kind == "M":
        seconds = present.dt.round("s").to_numpy().astype("datetime64[s]")
        digest.update(b"dates" + seconds.astype("<i8").tobytes())
    else:
        codes, labels = factorize(present)
        order: dict[str, int] = {}
        merged = [order.setdefault(label_key(label), len(order)) for label in labels]
        digest.update(b"labels" + spread(codes, merged, -1).astype("<i8").tobytes())
        digest.update("\n".join(order).encode())
    return digest.digest()


def _rounded(values: np.ndarray) -> np.ndarray:
    fraction, exponent = np.frexp(values)
    rounded = np.ldexp(np.rint(fraction * 2.0**KEPT_BITS), exponent - KEPT_BITS)
    # Adding zero turns -0.0 into 0.0.
    return np.where(exponent > KEPT_BITS, np.rint(values), rounded) + 0.0
