"""A held-out row's predictors hold its own outcome, or one not yet known.

The outcome may be among the predictors, or behind one: a derived column, or a group's event rate
computed on all rows. A replay changes the held-out outcomes and watches the held-out predictors. An
earlier measurement of the outcome, in a column of its own, is no fault.

Bad:

```python
df["district_rate"] = df.groupby("district").event.transform("mean")
```

Good:

```python
rates = train.groupby("district").event.mean()
test["district_rate"] = test.district.map(rates)
```
"""

from functools import cache

from foldproof.audit.columns import carrying, outcome_column, predictors
from foldproof.audit.flow import Flow
from foldproof.audit.replays import replay_hits
from foldproof.audit.verdict import About, Hit, Verdict
from foldproof.record.record import Record
from foldproof.text import counted, listed

ABOUT = About("L2", on_flow=True, replays=("held-out-outcomes",))
FIX = "build the predictors from what is known at the moment of prediction"


def check(record: Record, flow: Flow) -> Verdict:
    message = "held-out rows' predictors depend on held-out outcomes"
    hits = replay_hits(record, "outcome-in-predictors", message, FIX)
    if not (outcome := outcome_column(record)):
        return Verdict(
            "", hits, undecided="the outcome column is not known; name it with --outcome"
        )
    if record.producer == "trace":
        # A script may encode with training outcomes, which puts the outcome behind a predictor
        # and leaks nothing. Only the replay can tell the two apart.
        tested = any(
            replay.property == "held-out-outcomes" and replay.status != "not-applicable"
            for replay in record.replays
        )
        reason = "no held-out outcome was seen to move a held-out predictor"
        if tested:
            return Verdict(reason, hits, undecided=flow.lost())
    derived = cache(lambda columns: carrying(record, columns, {outcome}))
    seen: set[str] = set()
    for trail in flow.reported or flow.scores:
        for columns in predictors(flow, trail):
            seen.update(columns)
            if found := derived(columns):
                step = trail.step
                hits.append(
                    Hit(
                        f"the outcome reaches the model through {listed(found)}",
                        FIX,
                        f"predictors.{step.predictor_set}" if flow.from_spec else step.place,
                        scores=[step],
                        columns=found,
                        outcomes=True,
                    )
                )
    reason = f"checked {counted(len(seen), 'predictor')}: none is, or is derived from, {outcome}"
    return Verdict(reason, hits, undecided="" if seen else "no model's columns were observed")
