"""Generated rows are scored.

Generated rows are blends of real ones. They are easier to classify than patients, and their parents
are usually in the training rows. The rule counts rows that the spec declares and rows that the scan
found. Under `--simulate` it is a note.

Bad:

```yaml
data:
  synthetic: {rows: [499, 2111]}
```

Good:

```yaml
data:
  synthetic: {rows: [499, 2111], exclude: true}
```
"""

from foldproof.audit.flow import CHOICES, Flow
from foldproof.audit.sides import declared_synthetic, synthetic
from foldproof.audit.verdict import About, Hit, Verdict
from foldproof.record.record import Record
from foldproof.text import counted

ABOUT = About("L3.3", on_flow=True, on_real_data=True)
FIX = "score real rows only: exclude the generated ones, and oversample inside training folds"


def check(record: Record, flow: Flow) -> Verdict:
    trails = flow.estimates or flow.scores
    key = "data.synthetic" if declared_synthetic(record) else "data.file"
    place = key if flow.from_spec else None
    if record.provenance.simulated:
        message = "every scored row is simulated, so the figures describe no patient"
        fix = "run without --simulate for figures to report"
        return Verdict(message, [Hit(message, fix, place, "note", t.rows) for t in trails])
    generated = synthetic(record)
    hits = [
        Hit(
            "generated rows are scored as if they were patients",
            FIX,
            place or trail.step.place,
            rows=trail.rows & generated,
            scores=[trail.step],
            outcomes=True,
        )
        for trail in trails
        # Rows from a sampler that was observed are `resampling-not-nested`'s to report.
        if trail.rows & generated
        or (trail.step.generated and not flow.graph.behind(trail.step, ("resample",), CHOICES))
    ]
    undecided = flow.lost() if generated else ""
    if record.generated is None and not declared_synthetic(record):
        undecided = "the data was not scanned for generated rows"
    reason = f"checked {counted(len(trails), 'score')}: none has a generated row of the data file"
    return Verdict(reason, hits, undecided=undecided)
