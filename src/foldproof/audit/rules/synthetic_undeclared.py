"""The data holds generated rows that the spec does not declare.

The scan works from values alone, in any row order. It looks for rows interpolated between others
(SMOTE and its kin), values off a variable's grid, and oversampled copies. Rounding erases
part of the evidence, so in a table of whole numbers the count is a lower bound, and with a few
coarse columns there may be no finding.

Bad:

```yaml
data:
  file: balanced.csv
```

Good:

```yaml
data:
  file: balanced.csv
  synthetic: {rows: [499, 2111], method: SMOTE, exclude: true}
```
"""

from foldproof.audit.flow import Flow
from foldproof.audit.sides import declared_synthetic, undeclared_synthetic
from foldproof.audit.verdict import About, Hit, Verdict, not_applicable
from foldproof.record.record import Record
from foldproof.text import counted

ABOUT = About("L3.3", on_real_data=True)


def check(record: Record, flow: Flow) -> Verdict:
    found = record.generated
    if found is None or record.provenance.simulated:
        return not_applicable("no predictors were scanned; use `run`, `check` or `trace`")
    declared = declared_synthetic(record)
    reason = "a scan for interpolated rows, values off their grid and oversampled copies found none"
    if declared:
        reason += f" to add to the {declared.count:,} declared"
    if not (rows := undeclared_synthetic(record)):
        return Verdict(f"{reason}; rows rounded back to a few coarse columns can escape it")
    fix = "use the file as it was before oversampling, or declare the rows in `data.synthetic`"
    count = counted(rows.count, "generated row")
    if found.further:
        count = f"at least {count}, and probably about {rows.count + found.further:,},"
    hit = Hit(
        f"the data holds {count} that no spec declares",
        fix,
        ("data.synthetic" if declared else "data.file") if flow.from_spec else None,
        rows=rows,
        outcomes=True,
        evidence={"methods": dict(found.methods), "classes": dict(found.classes)},
    )
    return Verdict(reason, [hit])
