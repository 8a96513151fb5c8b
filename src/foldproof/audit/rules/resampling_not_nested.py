"""Over- or undersampling came before the split.

Oversampling puts copies or blends of held-out rows into training. Either kind also changes the
class shares of the scored rows, so precision, accuracy and calibration describe no real
population. The copies that this puts on both sides are reported here alone.

Bad:

```python
X, y = SMOTE().fit_resample(X, y)
X_train, X_test, y_train, y_test = train_test_split(X, y)
```

Good:

```python
X_train, X_test, y_train, y_test = train_test_split(X, y)
X_train, y_train = SMOTE().fit_resample(X_train, y_train)
```
"""

from foldproof.audit.flow import Flow
from foldproof.audit.nesting import exposure_hits, nesting_verdict
from foldproof.audit.verdict import About, Verdict
from foldproof.record.record import Record

ABOUT = About("L1.2", on_flow=True)
KINDS = ("resample",)


def check(record: Record, flow: Flow) -> Verdict:
    fix = "split first, and resample the training rows alone"
    hits = exposure_hits(flow, flow.exposures(KINDS), "{} was handed {}", fix)
    return nesting_verdict(flow, hits, KINDS, "resampling step", "none saw a held-out row")
