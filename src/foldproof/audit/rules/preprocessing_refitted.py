"""A preprocessing step is fitted again on evaluation rows.

The model then meets inputs on another scale than it was trained on, and one patient's prediction
depends on who else is in the batch. The record shows a step that learned from scored rows alone; a
replay changes some held-out rows and watches the predictions for the others.

Bad:

```python
model.fit(scaler.fit_transform(X_train), y_train)
model.score(scaler.fit_transform(X_test), y_test)
```

Good:

```python
model.fit(scaler.fit_transform(X_train), y_train)
model.score(scaler.transform(X_test), y_test)
```
"""

from foldproof.audit.flow import Flow
from foldproof.audit.nesting import exposure_hits, nesting_verdict
from foldproof.audit.replays import replay_hits
from foldproof.audit.verdict import About, Verdict
from foldproof.record.record import Record

ABOUT = About("L1.2", on_flow=True, replays=("other-rows",))
KINDS = ("impute", "preprocess", "select")
FIX = "fit it once, on the training rows, and only apply it to held-out rows"


def check(record: Record, flow: Flow) -> Verdict:
    exposures = filter(flow.refitted, flow.exposures(KINDS))
    message = "a held-out row's prediction depends on other held-out rows"
    hits = exposure_hits(flow, exposures, "{} was fitted again on {}", FIX)
    hits += replay_hits(record, "preprocessing-refitted", message, FIX)
    claim = "none was fitted on the scored rows alone"
    return nesting_verdict(flow, hits, KINDS, "preprocessing fit", claim)
