"""The verdict on a record, or on a paper's claims."""

from dataclasses import dataclass, field
from typing import Any, Literal

from foldproof.errors import InputError, Problem
from foldproof.record.steps import Location

Severity = Literal["error", "warning", "note"]
Status = Literal["passed", "failed", "waived", "not-applicable", "unverified"]


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    message: str
    fix: str
    location: Location
    # Plain JSON values, never a cell's. Shared keys: row_count, witness, outcomes_involved, and
    # the lists that waivers match: models, samples, predictor_sets, columns.
    evidence: dict[str, Any] = field(default_factory=dict)
    waived: bool = False
    waiver_reason: str | None = None


@dataclass(frozen=True)
class RuleResult:
    rule: str
    status: Status
    reason: str


@dataclass
class Audit:
    subject: str
    rules: list[RuleResult]
    findings: list[Finding]
    quick: bool = False
    simulated: bool = False
    notes: list[str] = field(default_factory=list)
    fail_on: Literal["error", "warning"] = "error"

    def __post_init__(self) -> None:
        if self.fail_on not in ("error", "warning"):
            raise InputError(Problem(f"fail_on cannot be {self.fail_on!r}", "use error or warning"))

    @property
    def exit_code(self) -> int:
        failing = {"error", self.fail_on}
        if any(f.severity in failing and not f.waived for f in self.findings):
            return 1
        return 3 if any(rule.status == "unverified" for rule in self.rules) else 0

    @property
    def passed(self) -> bool:
        return self.exit_code == 0
