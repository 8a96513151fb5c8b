"""One printed number or statement, and the two verdicts on it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from foldproof.claims.printed import Printed
from foldproof.record.steps import Location

# From the least to the most telling.
Consistency = Literal["not checked", "consistent", "unverified", "in a conflict", "contradicted"]
Reproduction = Literal["reproduced", "not reproduced", "inconclusive", "not comparable", "not run"]


@dataclass(frozen=True)
class Quantity:
    """Claims of one quantity must agree."""

    metric: str
    model: str = ""
    sample: str = ""
    predictor_set: str = ""
    of_class: str = ""
    pooled: bool = True
    # A cell's predicted class, a curve's setting, a test's reference model or a column's level.
    detail: str = ""
    column: str = ""


@dataclass(eq=False)
class Claim:
    label: str
    where: str
    location: Location
    quantity: Quantity
    printed: Printed
    consistency: Consistency = "not checked"
    reproduction: Reproduction = "not run"
    observed: float = math.nan
    low: float = math.nan
    high: float = math.nan
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.label} = {self.printed.text} ({self.where})"


@dataclass(frozen=True)
class Check:
    """Some claims were tested together. A conflict needs them all; the first is its subject."""

    rule: str
    claims: tuple[Claim, ...]
    conflict: str = ""
    undecided: str = ""


def check(rule: str, claims: Iterable[Claim], holds: bool, conflict: str) -> Check:
    return Check(rule, tuple(claims), "" if holds else conflict)


def statement(text: str) -> Printed:
    """What a claim that is no number prints."""
    return Printed(text, math.nan, math.nan, math.nan)
