"""Numbers written as text, with a decimal point or a decimal comma."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MARKS = {".": "point", ",": "comma"}
# A column that is not numbers nearly always shows it at once, and a failed cast is slow.
GLANCE = 200


def _pattern(decimal: str) -> str:
    thousands = "," if decimal == "." else "."
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands} '’]\d{{3}})+)"
    return rf"(?i)^[-+−]?(({whole}([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d+)?|inf(inity)?)$"


def fits(texts: pa.Array, decimal: str) -> np.ndarray:
    """Which texts are numbers under this decimal mark."""
    found = pc.match_substring_regex(texts, _pattern(decimal))
    return found.fill_null(True).to_numpy(zero_copy_only=False)


def parse(texts: pa.Array, decimal: str) -> np.ndarray | None:
    """The numbers under this decimal mark, or None if any text is not one."""
    if not fits(texts[:GLANCE], decimal).all():
        return None
    thousands = "," if decimal == "." else "."
    if decimal == "." or not pc.any(pc.match_substring(texts, thousands)).as_py():
        plain = _cast(texts if decimal == "." else pc.replace_substring(texts, ",", "."))
        if plain is not None:
            return plain
    if not fits(texts, decimal).all():
        return None
    texts = pc.replace_substring_regex(texts, f"[{thousands} '’]", "")
    return _cast(pc.replace_substring(pc.replace_substring(texts, "−", "-"), ",", "."))


def _cast(texts: pa.Array) -> np.ndarray | None:
    try:
        return texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def readings(texts: pa.Array) -> dict[str, np.ndarray]:
    """The column under each decimal mark that can read it; under "" if it has no marks."""
    point = parse(texts, ".")
    if point is not None and not (np.floor(point) < point).any():
        distinct = pc.unique(texts)
        if pc.any(pc.match_substring_regex(distinct, r"^(0\d+|\d{16,})$")).as_py():
            return {}  # An id: as a number it would lose its leading zeros or its last digits.
        if not pc.any(pc.match_substring_regex(distinct, "[.,]")).as_py():
            return {"": point}
    both = {".": point, ",": parse(texts, ",")}
    return {mark: values for mark, values in both.items() if values is not None}


def widened(values: pa.Array) -> np.ndarray:
    """Single-precision numbers as they were typed: 8.3, not 8.30000019."""
    return values.cast(pa.string()).cast(pa.float64()).to_numpy(zero_copy_only=False)
