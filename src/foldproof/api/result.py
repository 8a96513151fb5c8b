"""What an audit gives back."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from foldproof.record.findings import Audit, Finding, RuleResult
from foldproof.record.record import Record
from foldproof.report.formats import render
from foldproof.report.view import View


@dataclass(repr=False)
class Result:
    audit: Audit
    record: Record
    folder: Path | None = None

    def __post_init__(self) -> None:
        # A terminal's log or a notebook is shared as readily as the report.
        self.audit = View(self.record).mask.audit(self.audit)

    @property
    def exit_code(self) -> int:
        return self.audit.exit_code

    @property
    def passed(self) -> bool:
        return self.audit.passed

    @property
    def findings(self) -> list[Finding]:
        return self.audit.findings

    @property
    def rules(self) -> list[RuleResult]:
        return self.audit.rules

    @property
    def metrics(self) -> pd.DataFrame | None:
        exact, view = self.record.tables.get("metrics"), View(self.record)
        return view.table("metrics") if exact is not None and view.minimum > 1 else exact

    def assert_passed(self) -> None:
        """Fail a test, showing the findings, unless the gate passed."""
        __tracebackhide__ = True
        if not self.passed:
            raise AssertionError(f"\n{self}")

    def __repr__(self) -> str:
        return render(self.audit, "text")

    def _repr_html_(self) -> str:
        from foldproof.report.notebook import audit_html

        return audit_html(self.audit)
