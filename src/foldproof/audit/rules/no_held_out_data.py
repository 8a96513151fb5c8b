"""Performance is measured only on training rows.

A model has partly memorised the rows it was fitted on, so its score on them says little about new
patients. A training score beside a held-out one is no fault, nor is one that a bootstrap corrects
for optimism.

Bad:

```yaml
splits:
  development: {kind: apparent}
```

Good:

```yaml
splits:
  development: {kind: bootstrap, resamples: 200}
```
"""

from foldproof.audit.flow import Flow
from foldproof.audit.sides import only_training_scores
from foldproof.audit.verdict import About, Hit, Verdict
from foldproof.record.record import Record
from foldproof.text import counted

ABOUT = About("L1.1", on_flow=True)


def check(record: Record, flow: Flow) -> Verdict:
    hits = [
        Hit(
            "performance is measured only on the rows that the model was fitted on",
            "score held-out rows, by cross-validation or a hold-out, or correct with a bootstrap",
            flow.split_place(trail) if flow.from_spec else trail.step.place,
            rows=trail.rows,
            scores=[trail.step],
            outcomes=True,
        )
        for trail in only_training_scores(flow)
    ]
    trails = flow.estimates or flow.trails("validation")
    if held_out := sum(bool(trail.held_out) for trail in trails):
        reason = f"{counted(held_out, 'score')} used rows that the model was not fitted on"
        return Verdict(reason, hits, undecided=flow.lost())
    reason = "rows were set aside but also fitted on, which `row-overlap` reports"
    return Verdict(reason, hits, applies=False, undecided=flow.lost(), needs_held_out_rows=True)
