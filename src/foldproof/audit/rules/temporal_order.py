"""Training rows come after the rows that they are meant to predict.

A model in use knows only the past. With a spec the rule checks each sample of `kind: later`; for a
script, `--time` makes it check every final score. Equal times are allowed, and rows with no time
are left out.

Bad:

```python
train, test = train_test_split(admissions)
```

Good:

```python
early = admissions.admitted < "2022-01-01"
train, test = admissions[early], admissions[~early]
```
"""

from foldproof.audit.flow import Flow
from foldproof.audit.nesting import without_held_out_rows
from foldproof.audit.sides import sides, trained_later
from foldproof.audit.verdict import About, Hit, Verdict, not_applicable
from foldproof.record.record import Record
from foldproof.text import counted

ABOUT = About("L3.1", on_flow=True, on_real_data=True)


def check(record: Record, flow: Flow) -> Verdict:
    splits = record.protocol.spec.splits if record.protocol else {}
    later = {name for name, split in splits.items() if split.kind == "later"}
    if flow.from_spec and not later:
        return not_applicable("no sample is declared later; add a split of `kind: later`")
    if record.rows.times is None:
        return not_applicable("no time column is named; give `data.time`, --time or times=")
    hits, checked, undecided = [], 0, flow.lost()
    for (held_out, trained), trails in sides(flow).items():
        trails = [t for t in trails if t.step.sample in later or not flow.from_spec]
        if not (trails := [trail for trail in trails if trail.role == "evaluation"]):
            continue
        checked += 1
        rows = trained_later(record.rows.times, held_out, trained)
        if rows is None:
            undecided = undecided or "the time is missing in every row on one side of a split"
        hits += [
            Hit(
                "training rows come after rows that the model is scored on",
                "train on the rows before a date, and score those from that date on",
                flow.split_place(trail),
                rows=rows,
                scores=[trail.step],
                outcomes=True,
            )
            for trail in trails
            if rows
        ]
    if not checked:
        return without_held_out_rows([], undecided)
    reason = f"in {counted(checked, 'split')}, no training row is after the first held-out row"
    return Verdict(reason, hits, undecided=undecided)
