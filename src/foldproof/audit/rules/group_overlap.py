"""One patient or household sits on both sides of a split.

A model can recognise a patient from their other rows, which it cannot do for a new one. The rule
needs a group column: `data.group` in a spec, `--group` for a script. It is a note when a later
sample declares `same_patients: true` and no training row comes after it.

Bad:

```python
cross_val_score(model, X, y, cv=KFold(5, shuffle=True))
```

Good:

```python
cross_val_score(model, X, y, cv=GroupKFold(5), groups=visits.patient_id)
```
"""

from dataclasses import replace

from foldproof.audit.flow import Flow, Trail
from foldproof.audit.nesting import without_held_out_rows
from foldproof.audit.sides import sharing_a_code, sides, trained_later
from foldproof.audit.verdict import About, Hit, Verdict, not_applicable
from foldproof.record.record import Record
from foldproof.text import counted

ABOUT = About("L3.2", on_flow=True, on_real_data=True)


def check(record: Record, flow: Flow) -> Verdict:
    groups = record.rows.groups
    if groups is None:
        return not_applicable("no group column is named; give `data.group`, --group or groups=")
    if not (pairs := sides(flow)):
        return without_held_out_rows([], flow.lost())
    hits, undecided = [], flow.lost()
    for (held_out, trained), trails in pairs.items():
        if rows := sharing_a_code(groups, held_out, trained):
            hits += [replace(_hit(record, flow, trail), rows=rows) for trail in trails]
        elif (groups[held_out.positions] < 0).all():
            undecided = undecided or "the group is missing in every held-out row of a split"
    reason = f"in {counted(len(pairs), 'split')}, no group has rows on both sides"
    if hits:
        reason = "groups are on both sides only where the declared use is their later visits"
    return Verdict(reason, hits, undecided=undecided)


def _hit(record: Record, flow: Flow, trail: Trail) -> Hit:
    place, scores = flow.split_place(trail), [trail.step]
    if _for_later_visits(record, flow, trail):
        message = "held-out rows are later visits of patients in the training rows, as declared"
        return Hit(
            message, "say that the figures apply to known patients", place, "note", None, scores
        )
    return Hit(
        "held-out rows share a patient or group with training rows",
        "split by group, so that all the rows of one fall on one side",
        place,
        scores=scores,
        outcomes=True,
    )


def _for_later_visits(record: Record, flow: Flow, trail: Trail) -> bool:
    if record.protocol is None or record.rows.times is None:
        return False
    declared = any(
        split.kind == "later" and split.same_patients
        for name, split in record.protocol.spec.splits.items()
        if name == trail.step.sample or not flow.from_spec
    )
    late = trained_later(record.rows.times, trail.held_out, trail.trained) if declared else None
    return late is not None and not late
