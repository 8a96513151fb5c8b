"""The values that a spec allows each column to take."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import ndtr

from foldproof.data.labels import match
from foldproof.data.simulation.draws import classes_by_rank
from foldproof.spec.data import Column, ColumnType, Criterion
from foldproof.spec.splits import Later
from foldproof.spec.study import Spec

USUAL_WIDTH = 100
CENTRES = 6
SOME_DAY = pd.Timestamp("2020-01-01")
DAYS = 1200
# The share of rows that come before a later sample.
EARLIER = 0.75


@dataclass
class Domain:
    type: ColumnType = "number"
    levels: list[str] = field(default_factory=list)
    # What the contract and the eligibility criteria allow.
    limits: tuple[float, float] = (-np.inf, np.inf)
    # Where values lie if the limits leave that open.
    usual: tuple[float, float] | None = None
    # For a date, the first day of the later sample.
    turn: pd.Timestamp = SOME_DAY

    @property
    def bounded(self) -> bool:
        return bool(np.isfinite(self.limits).any())

    def narrow(self, low: float | None, high: float | None) -> None:
        self.limits = (
            self.limits[0] if low is None else max(low, self.limits[0]),
            self.limits[1] if high is None else min(high, self.limits[1]),
        )

    def values(self, score: np.ndarray) -> np.ndarray:
        """Values that rise with a standard normal score."""
        if self.levels:
            return np.array(self.levels)[classes_by_rank(score, np.ones(len(self.levels)))]
        if self.type == "text":
            return self.names(score.argsort())
        if self.type == "date":
            days = np.floor((ndtr(score / 2) - EARLIER) * DAYS)
            return (self.turn + pd.to_timedelta(days, unit="D")).to_numpy()
        low, high = self.limits
        if self.usual:
            low, high = np.clip(self.usual, low, high)
        if not np.isfinite(low):
            low = 1 if high > 1 else high - USUAL_WIDTH
        if not np.isfinite(high):
            high = low + USUAL_WIDTH
        # A bell that just fills the range.
        return self.fitted(low + (high - low) * ndtr(score / 2))

    def fitted(self, values: np.ndarray) -> np.ndarray:
        """Numbers within the limits, with as many digits as a measurement has."""
        low, high = self.limits
        values = np.where(np.isfinite(values), values, np.nan)
        if self.type == "integer":
            return np.clip(values.round(), np.ceil(low), np.floor(high))
        spread = np.nanstd(values) if np.isfinite(values).any() else 0
        decimals = max(0, 2 - int(np.floor(np.log10(spread)))) if spread else 6
        return np.clip(values.round(decimals), low, high)

    def names(self, numbers: np.ndarray) -> np.ndarray:
        """A different id for each different whole number."""
        if self.type not in ("number", "integer"):
            return np.char.add("S", numbers.astype(str))
        low, high = self.limits
        ids = numbers + (np.ceil(low) - 1 if np.isfinite(low) else 0)
        return ids - max(ids.max() - np.floor(high), 0)


def domains(spec: Spec, names: Iterable[str]) -> dict[str, Domain]:
    """From each column's contract or, where it has none, from how the spec uses it."""
    found = {name: _declared(spec.data.columns.get(name)) for name in names}

    def offer(name: str | None, levels: list[str]) -> None:
        column = spec.data.columns.get(name or "")
        if name and not (column and (column.levels or column.type in ("number", "integer"))):
            found[name].levels = levels

    for name in spec.metrics.subgroups:
        offer(name, found[name].levels or ["0", "1"])
    for name, recipe in spec.data.derived.items():
        if recipe.kind == "extract":
            found[recipe.of].type = (
                "text" if recipe.of not in spec.data.columns else found[recipe.of].type
            )
            if name not in (spec.data.id, spec.data.group, spec.data.time):
                offer(name, found[name].levels or ["a", "b", "c"])
        elif recipe.kind == "who_weight_for_height":
            found[name].usual = (-4, 4)
            found[recipe.age_months].usual = (0, 71 if recipe.from_60_months == "extend" else 59)
            for column, level in ((recipe.sex, recipe.male), (recipe.position, recipe.lying)):
                if column and level:
                    offer(column, [level, "other"])
                    found[column].levels = found[column].levels or [level, "0"]
    for criterion in spec.eligibility:
        if criterion.column:
            if criterion.one_of or criterion.none_of:
                offer(criterion.column, criterion.one_of or ["0", *(criterion.none_of or ())])
            _restrict(found[criterion.column], criterion)
    for split in spec.splits.values():
        if split.kind == "centres":
            offer(split.column, [str(i + 1) for i in range(CENTRES)])
            found[split.column].type = "integer"
            found[split.column].usual = (1, CENTRES)
        elif split.kind == "later" and spec.data.time:
            _reach(found[spec.data.time], split, declared=spec.data.time in spec.data.columns)
    return found


def _declared(column: Column | None) -> Domain:
    if column is None:
        return Domain()
    usual_levels = {"binary": ["0", "1"], "nominal": ["a", "b", "c"]}.get(column.type, [])
    domain = Domain(column.type, column.levels or usual_levels)
    domain.narrow(column.min, column.max)
    return domain


def _restrict(domain: Domain, criterion: Criterion) -> None:
    domain.narrow(criterion.at_least, criterion.at_most)
    domain.narrow(criterion.above, criterion.below)
    if criterion.one_of and not domain.levels:
        domain.levels = criterion.one_of
    elif domain.levels and (listed := criterion.one_of or criterion.none_of):
        # Most rows are eligible; a few of the other levels give the flow something to count.
        hits = np.array(match(domain.levels, listed)) >= 0
        eligible = np.array(domain.levels)[hits == bool(criterion.one_of)].tolist()
        domain.levels = [*eligible * (10 * len(domain.levels)), *domain.levels]


def _reach(domain: Domain, split: Later, declared: bool) -> None:
    """Makes a time column run from before a later sample into it."""
    later = split.values or [split.start or ""]
    if domain.type in ("binary", "ordinal", "nominal") and max(match(later, domain.levels)) >= 0:
        return
    numbers = pd.to_numeric(pd.Series(later), errors="coerce")
    days = pd.to_datetime(later, format="ISO8601", errors="coerce")
    if numbers.notna().all() and domain.type != "date":
        domain.type = "integer" if (numbers % 1 == 0).all() else "number"
        low = domain.limits[0] if np.isfinite(domain.limits[0]) else numbers.min() - 6
        domain.usual, domain.levels = (
            (low, max(numbers.max() + 1, 1.3 * numbers.min() - 0.3 * low)),
            [],
        )
    elif domain.type == "date" or (not declared and days.notna().all()):
        domain.type, domain.turn = "date", days.min() if days.notna().all() else SOME_DAY
    else:
        # The same wording round smaller numbers, such as "wave 0" before "wave 3".
        earlier = pd.Series(later[0]).str.replace(
            r"\d+", lambda n: str(max(int(n[0]) - 2, 0)), regex=True
        )
        domain.levels = [*earlier.tolist() * (3 * len(later)), *later]
