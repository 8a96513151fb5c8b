"""What probes saw in the data and in replays. None of it holds a cell's value."""

from dataclasses import dataclass, field
from typing import Literal

from foldproof.record.arrays import Array
from foldproof.record.steps import Place

Property = Literal[
    "held-out-predictors", "held-out-outcomes", "any-outcomes", "other-rows", "dropped-columns"
]


@dataclass
class RowFacts:
    """One entry for each source row. None means that nobody named such a column."""

    count: int = 0
    # Group codes; -1 where the group is missing.
    groups: Array | None = None
    # Floats that order the rows in time; NaN where the time is missing.
    times: Array | None = None
    # True for the rows that the spec declares generated.
    synthetic: Array | None = None


@dataclass
class Duplicates:
    # For each source row, a code that its copies share; -1 where it has none beyond coincidence.
    copies: Array


@dataclass
class Generated:
    """Rows whose values show that they were generated."""

    rows: Array
    # Row counts by the way they were made, and by outcome class.
    methods: dict[str, int] = field(default_factory=dict)
    classes: dict[str, int] = field(default_factory=dict)
    # About how many more there are, where a class was too large to try every row.
    further: int = 0


@dataclass
class Determination:
    """A few predictors that all but define the outcome."""

    columns: tuple[str, ...]
    formula: str
    metric: str
    score: float
    # A near-exact formula, which strong honest predictors never give.
    exact: bool


@dataclass
class Missingness:
    """How well the pattern of missing values alone predicts the outcome."""

    metric: str
    score: float
    informative: bool
    columns: tuple[str, ...] = ()
    # Column to the `COLUMN=LEVEL` in which it is wholly missing, and nowhere else.
    by_design: dict[str, str] = field(default_factory=dict)


@dataclass
class Breach:
    message: str
    fix: str
    place: Place
    column: str | None = None
    row_count: int | None = None


@dataclass
class Contract:
    checks: int
    breaches: list[Breach] = field(default_factory=list)


@dataclass
class Size:
    """Rows at hand against the minimum, for one purpose."""

    purpose: Literal["development", "validation"]
    sample: str
    rows: int
    needed: int | None
    method: str
    # Rows in the rarest class.
    events: int | None = None
    parameters: int | None = None


@dataclass
class LockState:
    file: str
    # Dotted keys whose values differ from the lock; "data.fingerprint" when the data does, and
    # "first.models" or the like when another entry leads that section.
    changed: list[str] = field(default_factory=list)
    # The key and reason of each deviation that was already stated when the lock was made.
    earlier: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Counterexample:
    """A change that should have moved nothing, and did."""

    # The rule that it breaks, from what was changed and what moved.
    rule: str
    # Such as "changing glucose in held-out row 412 changed 143 training values".
    witness: str
    place: Place | None = None
    column: str | None = None
    # Counted from 1 below the header.
    row: int | None = None
    rows_changed: int = 0
    values_moved: int = 0
    outcomes: bool = False
    # Only training outcomes moved only training rows, which a spec may accept.
    training_only: bool = False
    predictor_set: str = ""
    model: str = ""


@dataclass
class Replay:
    property: Property
    status: Literal["held", "violated", "unverified", "not-applicable"]
    reason: str = ""
    examples: int = 0
    rows: int = 0
    counterexamples: list[Counterexample] = field(default_factory=list)
    # Why a part of a violated property was not decided. It counts once the violation is waived.
    doubt: str = ""
