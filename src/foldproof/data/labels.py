"""When two spellings are the same label, and which texts stand for no value."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

# Missing in any column, because nobody calls a category this.
MISSING_MARKS = ("", "?", ".")
# Missing among numbers and dates, or where the listed levels leave them out. Otherwise a level.
MISSING_WORDS = ("na", "n/a", "n.a.", "nan", "nat", "null", "<na>", "#n/a", "#null!")
# Missing among numbers and dates only.
NOT_NUMBERS = (*MISSING_MARKS, *MISSING_WORDS, "none", "-", "--", "\\n")

_PLAIN_NUMBER = re.compile(r"[-+]?(\d{1,15}|\d{0,15}\.\d+|\d{1,15}\.)(e[-+]?\d{1,2})?", re.ASCII)
_TRUTH = {"false": "0", "true": "1"}


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\ufeff", "").split())


def name_key(name: str) -> str:
    return re.sub(r"[\s_]+", "_", tidy(name).casefold())


def label_key(label: str) -> str:
    """Equal for labels that differ only in letter case or spaces."""
    label = tidy(label)
    # In a genotype (AA, Aa, aa) the case is the information.
    genotype = len(label) == 2 and label[0].lower() == label[1].lower()
    return label if genotype else label.casefold()


def loose_key(label: str) -> str:
    """Also equal for 1, 1.0, 01 and true: for matching a file's labels to those a spec lists."""
    key = tidy(label).casefold()
    return number_label(float(key)) if _PLAIN_NUMBER.fullmatch(key) else _TRUTH.get(key, key)


def number_label(value: float) -> str:
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else f"{value:.15g}"


def natural_order(labels: Iterable[str]) -> list[str]:
    """Numbers by value, then texts with the numbers inside them by value: 2, 10, w2, w10."""

    def key(label: str) -> tuple[float, list[str]]:
        if _PLAIN_NUMBER.fullmatch(label):
            return float(label), [label]
        parts = re.split(r"(\d+)", label.casefold())
        return np.inf, [*(p.zfill(30) if p.isdigit() else p for p in parts), label]

    return sorted(labels, key=key)


def factorize(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Any column as codes (-1 where missing) and the text of each distinct value."""
    codes, distinct = pd.factorize(values)
    if values.dtype.kind == "f":
        return codes, [number_label(value) for value in distinct.tolist()]
    return codes, distinct.astype(str).tolist()


def spread(codes: np.ndarray, per_label: Iterable[object], missing: object) -> np.ndarray:
    """One entry for each row, from one for each distinct value."""
    return np.array([*per_label, missing])[codes]


def match(labels: list[str], levels: list[str]) -> list[int]:
    """Each label's position among the levels, or -1. An exact spelling wins."""
    exact = {tidy(level): i for i, level in enumerate(levels)}
    loose = {loose_key(level): i for i, level in reversed(list(enumerate(levels)))}
    return [exact[x] if x in exact else loose.get(loose_key(x), -1) for x in labels]


def among(values: pd.Series, wanted: Iterable[str]) -> np.ndarray:
    """Which rows hold one of the wanted labels."""
    wanted = list(wanted)
    if values.dtype.kind == "f":
        keys = [loose_key(label) for label in wanted]
        keys = [key.replace(",", ".") for key in keys]
        codes = [key for key in keys if _PLAIN_NUMBER.fullmatch(key) or key in ("inf", "-inf")]
        return values.isin(list(map(float, codes))).to_numpy()
    if values.dtype.kind == "M":
        dates = pd.to_datetime(wanted, format="ISO8601", errors="coerce").dropna()
        return values.isin(dates).to_numpy()
    rows, labels = factorize(values)
    # A wanted label that the column spells exactly means that spelling alone.
    exact = set(labels).intersection(wanted)
    loose = {loose_key(label) for label in wanted if label not in exact}
    return spread(rows, (x in exact or loose_key(x) in loose for x in labels), False)
