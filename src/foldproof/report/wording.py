"""Numbers and lists as a paper prints them."""

import json
import re
from math import isnan
from typing import Any

from foldproof.report.document import Cell

WITHHELD = "*"
ABSENT = "–"

# XML cannot hold these, and the last few reorder the text around them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]"
)


def printable(text: object) -> str:
    return _UNPRINTABLE.sub("\ufffd", str(text).replace("\r\n", "\n"))


def absent(value: Any) -> bool:
    return value is None or isnan(value)


def number(value: float | None, decimals: int = 3) -> str:
    """`decimals` places for a number below ten, and one fewer for each further digit."""
    if value is None or isnan(value):
        return ABSENT
    if abs(value) >= 1e9:
        return f"{value:.3g}"
    if decimals >= 3 and 1e-9 < abs(value) < 0.001:
        return f"{value:.1g}"  # An error in very small units must not read as none.
    places = max(0, decimals + 1 - len(str(int(abs(value)))))
    return f"{value:z,.{places}f}"


def measure(value: float, digits: int = 3) -> str:
    """A value in the data's own units, which may be tiny."""
    return f"{value:#.{digits}g}" if 0 < abs(value) < 1 else number(value, digits - 1)


def count(value: float) -> str:
    return WITHHELD if absent(value) else f"{round(value):,}"


def percent(share: float) -> str:
    return ABSENT if absent(share) else f"{100 * share:.1f}%"


def p_value(p: float) -> str:
    return "<0.001" if not absent(p) and p < 0.001 else number(p)


def span(low: float, high: float, decimals: int = 3) -> str:
    if absent(low) or absent(high):
        return ""
    return f"{number(low, decimals)} to {number(high, decimals)}"


def interval(estimate: float, low: float, high: float, decimals: int = 3) -> Cell:
    shown = number(estimate, decimals)
    return Cell(shown, span(low, high, decimals), interval=(estimate, low, high))


def spread(mean: float, sd: float) -> str:
    return number(mean) if absent(sd) else f"{number(mean)} ± {number(sd)}"


def counted(amount: float, noun: str, plural: str = "") -> str:
    return f"{count(amount)} {noun if amount == 1 else plural or noun + 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def lower(label: str) -> str:
    """A label as it reads inside a sentence; acronyms and eponyms keep their capitals."""
    plain = label[1:2].islower() and not label.startswith(("Brier", "Cohen"))
    return label[:1].lower() + label[1:] if plain else label


def sentence(text: str) -> str:
    text = text.strip()
    return text if not text or text[-1] in ".!?" else text + "."


def joined(*sentences: str | None) -> str:
    return " ".join(sentence(text) for text in sentences if text)


def settings_text(settings: str | dict[str, Any]) -> str:
    values = json.loads(settings) if isinstance(settings, str) else settings
    return ", ".join(f"{name} = {value}" for name, value in values.items())
