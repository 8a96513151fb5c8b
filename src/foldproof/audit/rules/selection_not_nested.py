"""Predictors were chosen with evaluation rows.

Screening on all rows keeps the predictors that happen to fit the held-out outcomes; with many
candidates it finds a good model in pure noise. Under a bootstrap, every resample must repeat the
selection.

Bad:

```python
X = SelectKBest(k=5).fit_transform(X, y)
cross_val_score(LogisticRegression(), X, y)
```

Good:

```python
cross_val_score(make_pipeline(SelectKBest(k=5), LogisticRegression()), X, y)
```
"""

from foldproof.audit.flow import CHOICES, SCREENS, Exposure, Flow
from foldproof.audit.nesting import exposure_hits, nesting_verdict
from foldproof.audit.replays import replay_hits
from foldproof.audit.verdict import About, Verdict
from foldproof.record.record import Record

ABOUT = About("L1.3", on_flow=True, replays=("held-out-predictors", "held-out-outcomes"))
FIX = "choose the predictors inside each training fold or resample"


def check(record: Record, flow: Flow) -> Verdict:
    seen = flow.exposures(("select",))
    exposures = [exposure for exposure in seen if not flow.refitted(exposure)]
    exposures += _screening_models(flow, seen)
    message = "which predictors the model gets depends on held-out rows"
    hits = exposure_hits(flow, exposures, "{} chose predictors with {}", FIX)
    hits += replay_hits(record, "selection-not-nested", message, FIX)
    claim = "none saw training and held-out rows together"
    return nesting_verdict(flow, hits, ("select",), "selection", claim)


def _screening_models(flow: Flow, seen: list[Exposure]) -> list[Exposure]:
    """Fits on held-out rows whose only part is to rank the predictors."""
    graph, known = flow.graph, {exposure.trail for exposure in seen}
    found: list[Exposure] = []
    for trail in flow.estimates:
        if trail not in known:
            fits = graph.behind(trail.step, ("fit",), CHOICES)
            found += flow.seen(trail, [f for f in fits if not graph.feeds(f, trail.step, SCREENS)])
    return found
