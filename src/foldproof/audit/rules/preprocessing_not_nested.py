"""Imputation, scaling or the like learned from evaluation rows.

Whatever a step learns, be it a mean, a quantile or a neighbour, must come from training rows. The
record shows library steps; a replay that changes held-out predictors shows hand-written ones. With
a spec, inner and out-of-fold partitions are held to the same standard. Row-wise transforms, a
vocabulary of categories and statistics that reach no model are no fault.

Bad:

```python
X = StandardScaler().fit_transform(X)
cross_val_score(LogisticRegression(), X, y)
```

Good:

```python
cross_val_score(make_pipeline(StandardScaler(), LogisticRegression()), X, y)
```
"""

from foldproof.audit.flow import Flow
from foldproof.audit.nesting import exposure_hits, nesting_verdict
from foldproof.audit.replays import replay_hits
from foldproof.audit.verdict import About, Verdict
from foldproof.record.record import Record

ABOUT = About("L1.2", on_flow=True, replays=("held-out-predictors",))
KINDS = ("impute", "preprocess")
FIX = "learn it after the split, from the training rows of each fold alone"


def check(record: Record, flow: Flow) -> Verdict:
    exposures = [exposure for exposure in flow.exposures(KINDS) if not flow.refitted(exposure)]
    message = "what the model is trained on depends on held-out rows"
    hits = exposure_hits(flow, exposures, "{} learned from {}", FIX)
    hits += replay_hits(record, "preprocessing-not-nested", message, FIX)
    claim = "none learned from training and held-out rows together"
    return nesting_verdict(flow, hits, KINDS, "preprocessing fit", claim)
