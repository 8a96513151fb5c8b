"""A printed number stands for every value that would be printed so."""

import math
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

Rounding = Literal["nearest", "down", "any"]

# Ties round either way, and floats are inexact.
SLACK = 1e-9

_WHOLE = r"[1-9]\d{0,2}(?:,\d{3}){1,4}(?!\d)|\d{1,15}"
_NUMBER = rf"[-+]?(?:(?:{_WHOLE})(?:\.\d{{1,12}})?|\.\d{{1,12}})(?:e[-+]?\d{{1,2}})?"
_FIGURE = re.compile(
    rf"(?P<relation>[<>]=?)? *(?P<value>{_NUMBER})"
    rf"(?: *± *(?P<sd>{_NUMBER}))?"
    rf"(?: *[(\[] *(?P<low>{_NUMBER}) *(?:to|-|;|, ) *(?P<high>{_NUMBER}) *[)\]])?"
)
_COUNT = re.compile(rf"(?P<count>[\d,]+)(?: *\( *(?P<share><?{_NUMBER}|-) *%? *\))?")
_SIGNS = str.maketrans({"−": "-", "–": "-", "≤": "<=", "≥": ">=", "·": ".", "\u00a0": " "})


@dataclass(frozen=True)
class Printed:
    text: str
    # These three are proportions where the text is a percentage.
    value: float
    low: float
    high: float
    decimals: int = 0
    percent: bool = False
    sd: "Printed | None" = None
    interval: "tuple[Printed, Printed] | None" = None

    @property
    def step(self) -> float:
        return 10.0 ** -(self.decimals + 2 * self.percent)

    @property
    def is_number(self) -> bool:
        return not math.isnan(self.value)

    def meets(self, low: float, high: float) -> bool:
        return self.low <= high and low <= self.high

    def shown(self, value: float, extra: int = 0) -> str:
        """Another value, written as this one is."""
        digits = max(self.decimals, 0) + extra
        return f"{value * 100:.{digits}f}%" if self.percent else f"{value:,.{digits}f}"


def read_figure(text: str, rounding: Rounding = "nearest", *, percent: bool = False) -> Printed:
    """Such as 0.90, 94.6%, <0.001, 94.6 ± 0.7% or 0.90 (0.88 to 0.91)."""
    plain = text.translate(_SIGNS).replace("+/-", "±").replace("+-", "±").lower()
    if not (match := _FIGURE.fullmatch(plain.replace("%", "").strip())):
        raise ValueError(
            f"{text!r} is not a number | write it as 0.90, 94.6%, <0.001, 94.6 ± 0.7%"
            " or 0.90 (0.88 to 0.91), with a decimal point"
        )
    text = text + "%" * (percent and "%" not in text)
    value, sd, low, high = (
        _number(match[part], rounding, "%" in text) if match[part] else None
        for part in ("value", "sd", "low", "high")
    )
    assert value is not None
    if relation := match["relation"]:
        below = relation.startswith("<")
        if "=" not in relation:  # "<0.05" is said of no value that only rounds to 0.05.
            edge = value.step * SLACK
            value = replace(value, low=value.value - edge, high=value.value + edge)
        value = replace(value, low=-math.inf) if below else replace(value, high=math.inf)
    return replace(value, text=text, sd=sd, interval=(low, high) if low and high else None)


def read_count(text: str) -> Printed:
    if not re.fullmatch(r"\d{1,9}|\d{1,3}(,\d{3}){1,2}", text):
        raise ValueError(f"{text!r} is not a count | write a whole number under a billion")
    value = int(text.replace(",", ""))
    return Printed(text, value, value, value)


def read_cell(text: str, rounding: Rounding) -> tuple[Printed | None, Printed | None]:
    """A count, a percentage, or both: 3850, 50.71% or 3850 (50.71)."""
    if match := _COUNT.fullmatch(text.translate(_SIGNS)):
        share = match["share"] if match["share"] != "-" else None
        percentage = read_figure(share, rounding, percent=True) if share else None
        return read_count(match["count"]), percentage
    if "%" not in text:
        raise ValueError(f"{text!r} is no count or percentage | write 3850, 50.7% or 3850 (50.7%)")
    return None, read_figure(text, rounding)


def _number(text: str, rounding: Rounding, percent: bool) -> Printed:
    exact = Decimal(text.replace(",", ""))
    decimals = -int(exact.as_tuple().exponent)
    scale = 0.01 if percent else 1.0
    size, step = abs(float(exact)) * scale, 10.0**-decimals * scale
    under = 0 if rounding == "down" and size else step / 2 if size else step
    over = step / 2 if rounding == "nearest" else step
    low, high = size - min(under, over) - step * SLACK, size + over + step * SLACK
    if text.startswith("-"):
        size, low, high = -size, -high, -low
    return Printed(text + "%" * percent, size, low, high, decimals, percent)
