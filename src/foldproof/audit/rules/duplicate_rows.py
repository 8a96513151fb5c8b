"""Copies of a record sit on both sides of a split.

A model that has seen a record's copy is not being tested on it. Rows that match by coincidence, as
they do with a few coarse predictors, are not counted, and generated rows are left to the
`synthetic-*` rules. It is an error from three held-out rows and 0.5% of a sample, and a warning
below that, where it can hardly move a figure.

Bad:

```yaml
splits:
  cv: {kind: folds, duplicates_together: false}
```

Good:

```yaml
splits:
  cv: {kind: folds}
```
"""

from collections import defaultdict

import numpy as np

from foldproof.audit.flow import Flow
from foldproof.audit.nesting import without_held_out_rows
from foldproof.audit.rowsets import Rows
from foldproof.audit.sides import sharing_a_code, sides, synthetic
from foldproof.audit.verdict import About, Hit, Verdict, not_applicable
from foldproof.record.record import Record
from foldproof.record.steps import Place, Step
from foldproof.text import counted

ABOUT = About("L1.4", on_flow=True, on_real_data=True)
FEWEST_ROWS = 3
SMALLEST_SHARE = 0.005


def check(record: Record, flow: Flow) -> Verdict:
    if record.provenance.simulated:
        return not_applicable("")
    if not (pairs := sides(flow)):
        return without_held_out_rows([], flow.lost())
    if record.duplicates is None:
        return Verdict("", undecided="the data was not searched for copies")
    generated = synthetic(record)
    copies = np.array(record.duplicates.copies)
    copies[generated.positions] = -1
    any_copies = bool((copies >= 0).any())
    scored: dict[Place | None, int] = defaultdict(int)
    copied: dict[Place | None, int] = defaultdict(int)
    scores: dict[Place | None, list[Step]] = defaultdict(list)
    for (held_out, trained), trails in pairs.items():
        rows = sharing_a_code(copies, held_out, trained) if any_copies else Rows()
        for trail in trails:
            place = flow.split_place(trail)
            scored[place] |= (held_out - generated).bits
            copied[place] |= rows.bits
            scores[place] += [trail.step] if rows else []
    hits = [
        _hit(place, Rows(bits), Rows(scored[place]), scores[place])
        for place, bits in copied.items()
        if bits
    ]
    reason = f"in {counted(len(pairs), 'split')}, no held-out row has a copy among training rows"
    return Verdict(reason, hits, undecided=flow.lost())


def _hit(place: Place | None, copied: Rows, scored: Rows, scores: list[Step]) -> Hit:
    matters = copied.count >= max(FEWEST_ROWS, SMALLEST_SHARE * scored.count)
    return Hit(
        f"the training rows hold a copy of {copied.count:,} of the {scored.count:,} real"
        " held-out rows" + ("" if matters else ", too few to move a figure"),
        "remove the copies, or keep those of one record on one side of the split",
        place,
        "error" if matters else "warning",
        rows=copied,
        scores=scores,
        outcomes=True,
    )
