"""A paper's printed numbers and statements, and the two verdicts on each."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from foldproof.claims.paper import Paper
from foldproof.claims.printed import Printed
from foldproof.record.steps import Location
from foldproof.stats.metrics import METRICS

COUNTS = {"n": "Rows scored", "support": "Support", "non_adjacent_errors": "Non-adjacent errors"}
PROPORTIONS = {name for name, metric in METRICS.items() if metric.scale == "logit"}
LABELS = {name: metric.label for name, metric in METRICS.items()} | COUNTS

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


@dataclass
class Group:
    """A block of the file, and the claims that it makes."""

    block: Any
    claims: list[Claim] = field(default_factory=list)

    def cells(self, metric: str, of_class: str = "") -> list[Claim]:
        wanted = (metric, of_class)
        return [c for c in self.claims if (c.quantity.metric, c.quantity.of_class) == wanted]


@dataclass
class Claims:
    file: str
    paper: Paper
    sections: dict[str, list[Group]]

    def of(self, *sections: str) -> list[Claim]:
        groups = (group for name in sections or self.sections for group in self.sections[name])
        return [claim for group in groups for claim in group.claims]

    def of_models(self, like: Quantity) -> list[Claim]:
        """Each model's printed value of a quantity."""
        return self._by_quantity.get(replace(like, model="", detail="", column=""), [])

    @cached_property
    def _by_quantity(self) -> dict[Quantity, list[Claim]]:
        found = defaultdict(list)
        for claim in self.of("performance"):
            if claim.quantity.model:
                found[replace(claim.quantity, model="")].append(claim)
        return found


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
