"""Evaluation rows were also fitted on, by a model or a calibrator.

The rule compares the rows behind each final score with those handed to every fit that it depends
on, a stack's base models included. A final refit on all rows is no fault if it is not the model
that is scored. With a spec, each inner fold is checked too.

Bad:

```python
model.fit(X, y)
model.score(X_test, y_test)
```

Good:

```python
model.fit(X_train, y_train)
model.score(X_test, y_test)
```
"""

from foldproof.audit.flow import MODELS, SCREENS, Flow, Trail
from foldproof.audit.nesting import without_held_out_rows
from foldproof.audit.sides import only_training_scores
from foldproof.audit.verdict import About, Hit, Verdict
from foldproof.record.record import Record
from foldproof.text import counted

ABOUT = About("L1.1", on_flow=True)


def check(record: Record, flow: Flow) -> Verdict:
    if not flow.estimates or only_training_scores(flow):
        return without_held_out_rows([], flow.lost())
    # Folds that tune on the evaluation rows are `tuning-on-evaluation`'s to report.
    choices = {exposure.step for trail in flow.estimates for exposure in flow.choices(trail)}
    spent = {score for choice in choices for score in flow.graph.behind(choice, ("score",))}
    folds = [
        t for t in flow.inner if t.role == "validation" and flow.graph.twin(t.step) not in spent
    ]
    judged = [trail for trail in flow.estimates + folds if not flow.resampled_first(trail.step)]
    hits = [hit for trail in judged for hit in _overlaps(flow, trail)]
    if not judged:
        reason = "rows were resampled before the split; mend `resampling-not-nested` first"
        return Verdict(reason, applies=False, undecided=flow.lost())
    reason = f"no fit behind {counted(len(judged), 'score')} was handed a held-out row"
    return Verdict(reason, hits, undecided=flow.lost())


def _overlaps(flow: Flow, trail: Trail) -> list[Hit]:
    hits = []
    for step in flow.graph.behind(trail.step, MODELS, SCREENS):
        rows = flow.graph.rows(step)
        if trail.role == "optimism":
            rows, fault = rows - trail.trained, "rows outside the bootstrap resample"
        else:
            rows, fault = rows & trail.rows, f"its own {trail.role} rows"
        if rows:
            who = "a calibrator" if step.kind == "calibrate" else "a model"
            hits.append(
                Hit(
                    f"{who} was fitted on {fault}",
                    "fit on the training rows alone, and refit on all rows only after scoring",
                    flow.split_place(trail) if flow.from_spec else step.place,
                    rows=rows,
                    scores=[trail.step],
                    outcomes=True,
                )
            )
    return hits
