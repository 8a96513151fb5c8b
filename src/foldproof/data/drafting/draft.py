"""What `init` was told, and what it decided."""

from dataclasses import dataclass, field

import pandas as pd

from foldproof.spec.data import Column, Extract, Outcome, OutcomeKind


@dataclass(frozen=True)
class Stated:
    """What the user settled. Each replaces a guess."""

    outcome: str
    kind: OutcomeKind | None = None
    positive: str | None = None
    classes: tuple[str, ...] = ()
    id: str | None = None
    group: str | None = None
    time: str | None = None
    centre: str | None = None
    after: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    predictors: tuple[str, ...] = ()


@dataclass
class Draft:
    outcome: Outcome
    # The typed columns, and the contract of each.
    values: dict[str, pd.Series]
    columns: dict[str, Column]
    id: str | None = None
    group: str | None = None
    time: str | None = None
    centre: str | None = None
    derived: dict[str, Extract] = field(default_factory=dict)
    # The first time of a later sample.
    later: str | None = None
    # Columns that are not predictors, each with the reason.
    left_out: dict[str, str] = field(default_factory=dict)
    # Each guess, by the key of the spec that it fills.
    guesses: dict[str, str] = field(default_factory=dict)

    @property
    def predictors(self) -> list[str]:
        taken = {self.outcome.column, self.id, self.group, self.time, self.centre}
        return [name for name in self.columns if name not in taken and name not in self.left_out]
