"""What a rule declares about itself, and what it hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from foldproof.audit.rowsets import Rows
from foldproof.record.findings import Severity
from foldproof.record.observations import Property
from foldproof.record.steps import Place, Step


@dataclass(frozen=True)
class About:
    # Kapoor and Narayanan's leakage type, where one fits.
    leakage_type: str = ""
    # It reads the steps, so it needs a run that fitted and scored a model.
    on_flow: bool = False
    # Simulated rows cannot make it pass.
    on_real_data: bool = False
    # The replays that can show what the steps do not.
    replays: tuple[Property, ...] = ()
    waivable: bool = True


@dataclass(frozen=True)
class Hit:
    """One sighting of a fault. Those at one place become one finding."""

    message: str
    fix: str
    place: Place | None
    severity: Severity = "error"
    rows: Rows | None = None
    # The scores that it bears on, which name its models, samples and predictor sets.
    scores: Sequence[Step] = ()
    columns: Sequence[str] = ()
    outcomes: bool = False
    evidence: dict[str, Any] = field(default_factory=dict)
    # A fault of its own, even where another shares its place.
    separate: bool = False


@dataclass(frozen=True)
class Verdict:
    # What was checked or, where the rule does not apply, what would switch it on.
    reason: str
    hits: Sequence[Hit] = ()
    applies: bool = True
    # Why some of the checking could not be done.
    undecided: str = ""
    # It does not apply for want of held-out rows, which an incomplete record may have missed.
    needs_held_out_rows: bool = False


def not_applicable(reason: str) -> Verdict:
    return Verdict(reason, applies=False)
