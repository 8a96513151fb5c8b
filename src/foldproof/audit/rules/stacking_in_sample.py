"""A meta-learner trains on in-sample predictions.

Base models look far better on their own training rows than on new ones, so the meta-learner comes
to trust whichever overfits most. Each of its training rows must be predicted by base fits that did
not see that row.

Bad:

```python
forest.fit(X_train, y_train)
meta.fit(forest.predict_proba(X_train), y_train)
```

Good:

```python
meta.fit(cross_val_predict(forest, X_train, y_train, method="predict_proba"), y_train)
forest.fit(X_train, y_train)
```
"""

from foldproof.audit.flow import MODELS, SCREENS, Flow
from foldproof.audit.rowsets import Rows
from foldproof.audit.verdict import About, Hit, Verdict
from foldproof.record.record import Record
from foldproof.text import counted

ABOUT = About(on_flow=True)


def check(record: Record, flow: Flow) -> Verdict:
    graph = flow.graph
    hits, stacks, undecided = [], 0, ""
    for meta in {graph.identity(step): step for step in graph.steps if step.kind == "fit"}.values():
        predictions = graph.behind(meta, ("predict",), (*SCREENS, *MODELS, "predict"))
        if not predictions or not (scores := flow.served_by(meta)):
            continue
        stacks += 1
        in_sample = []
        for prediction in predictions:
            bases = graph.behind(prediction, MODELS, SCREENS)
            if not bases or any(step.rows is None for step in (meta, prediction, *bases)):
                undecided = f"the predictions handed to {flow.describe(meta)} could not be traced"
            predicted, trained = graph.rows(prediction), Rows.union(map(graph.rows, bases))
            # A sampler's copies put some rows on both sides; in-sample predictions put them all.
            if not (flow.resampled_first(prediction) and predicted - trained):
                in_sample.append(predicted & trained)
        if rows := Rows.union(in_sample) & graph.rows(meta):
            message = f"{meta.name} was trained on predictions for its base models' training rows"
            fix = "train it on out-of-fold predictions"
            hits.append(Hit(message, fix, meta.place, rows=rows, scores=scores, outcomes=True))
    reason = f"checked {counted(stacks, 'meta-learner fit')}: every input was predicted out of fold"
    if not stacks:
        reason = "no scored model was trained on another model's predictions"
    return Verdict(reason, hits, undecided=undecided)
