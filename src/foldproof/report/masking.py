"""Withholds small counts from sentences, and so from an audit in any format."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from foldproof.record.findings import Audit, Finding

_NUMBER = r"(?<![\w.,])(\d{1,3}(?:,\d{3})+|\d+)"
_NOUNS = "row|record|event|participant|patient|group|value"
_COUNT = re.compile(
    rf"{_NUMBER}(?=(?: of (?:the )?[\d,]+)?(?: [A-Za-z-]+){{0,2}}? "
    rf"(?:(?:{_NOUNS})s?|cop(?:y|ies)|rarest|declared)\b)"
)
# What would give a withheld count back: a singular, a list of its lines, its share or an estimate.
_HINTS = {
    rf"(\*(?: (?!of\b)[A-Za-z-]+){{0,2}}? (?:{_NOUNS}))\b": r"\1s",
    r"(\* rows) \(lines? (\d+)[\d,. ]*\)": r"\1 (first on line \2)",
    r"(?<=and is )[\d.]+%": "*",
    r"(?<=probably about )\d+(,\d{3})*": "*",
}


@dataclass(frozen=True)
class Mask:
    minimum: int
    # Large counts that the tables withhold, because they would give a small one away.
    withheld: Collection[int] = ()
    # The tables withhold the size of some class.
    a_class: bool = False

    def hides(self, count: int) -> bool:
        return 0 < count < self.minimum or count in self.withheld

    def text(self, text: str) -> str:
        """Such as "the class has 3 rows"."""
        masked = _COUNT.sub(lambda n: "*" if self.hides(int(n[1].replace(",", ""))) else n[0], text)
        if self.a_class:
            masked = re.sub(rf"{_NUMBER}(?= in the rarest class)", "*", masked)
        for hint, neutral in _HINTS.items() if masked != text else ():
            masked = re.sub(hint, neutral, masked)
        return masked

    def audit(self, audit: Audit) -> Audit:
        if self.minimum < 2:
            return audit
        return replace(
            audit,
            rules=[replace(rule, reason=self.text(rule.reason)) for rule in audit.rules],
            findings=list(map(self._finding, audit.findings)),
            notes=list(map(self.text, audit.notes)),
        )

    def _finding(self, finding: Finding) -> Finding:
        # The mappings hold counts by class or by method, which add up to the rows.
        evidence: dict[str, Any] = {
            key: self.text(value) if isinstance(value, str) else value
            for key, value in finding.evidence.items()
            if not isinstance(value, dict)
        }
        if self.hides(evidence.get("row_count") or 0):
            evidence["row_count"] = None
        return replace(finding, message=self.text(finding.message), evidence=evidence)
