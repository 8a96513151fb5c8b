"""Settings, a stopping round, an imputer or a threshold were picked on evaluation rows.

The best of several scores is optimistic, so the rows that pick a winner cannot also measure it. The
rule also fails when a winning tuning score is the only estimate, and when any choice at all touches
a spec's later or external sample. Tuning by cross-validation and then scoring untouched rows is no
fault, nor is reporting all of several prespecified models.

Bad:

```python
model.fit(X_train, y_train, eval_set=[(X_test, y_test)])  # early stopping
model.score(X_test, y_test)
```

Good:

```python
model.fit(X_train, y_train, eval_set=[(X_valid, y_valid)])
model.score(X_test, y_test)
```
"""

from collections.abc import Iterator

from foldproof.audit.flow import CHOICES, MODELS, Exposure, Flow, Trail
from foldproof.audit.nesting import exposure_hits, nesting_verdict
from foldproof.audit.replays import replay_hits
from foldproof.audit.rowsets import Rows
from foldproof.audit.verdict import About, Hit, Verdict
from foldproof.record.record import Record

ABOUT = About(on_flow=True, replays=("held-out-outcomes",))
FIX = "make the choice on inner folds of the training rows, then score untouched rows once"


def check(record: Record, flow: Flow) -> Verdict:
    exposures = [exposure for trail in flow.estimates for exposure in _exposures(flow, trail)]
    hits = exposure_hits(flow, exposures, "a choice ({}) was made on {}", FIX)
    hits += _reserved_samples(record, flow, {exposure.trail.step.sample for exposure in exposures})
    hits += _winning_scores(flow)
    message = "the chosen settings or the predictions depend on held-out rows"
    hits += replay_hits(record, "tuning-on-evaluation", message, FIX)
    claim = "none saw the rows of a final score"
    if reserved := _reserved(record, flow):
        claim += f", and no choice or tuning score touched {' or '.join(reserved)}"
    return nesting_verdict(flow, hits, ("choose",), "choice", claim)


def _exposures(flow: Flow, trail: Trail) -> list[Exposure]:
    if nearest := flow.choices(trail):
        return nearest
    graph = flow.graph
    if earlier := list(flow.seen(trail, graph.behind(trail.step, CHOICES))):
        return earlier
    # The candidates may have been trained on the rows, though they were compared on others.
    return [
        Exposure(trail, choice, exposure.rows)
        for choice in graph.behind(trail.step, CHOICES, CHOICES)
        for exposure in flow.seen(trail, graph.behind(choice, MODELS))
    ]


def _reserved(record: Record, flow: Flow) -> list[str]:
    splits = record.protocol.spec.splits if record.protocol and flow.from_spec else {}
    return [name for name, split in splits.items() if split.kind in ("later", "external")]


def _reserved_samples(record: Record, flow: Flow, known: set[str]) -> Iterator[Hit]:
    """A choice need not feed the model to spend a reserved sample: its authors saw the result."""
    for sample in _reserved(record, flow):
        if sample in known:
            continue
        trails = [trail for trail in flow.trails("evaluation") if trail.step.sample == sample]
        reserved = Rows.union(trail.rows for trail in trails)
        scores = [trail.step for trail in trails]
        for step in flow.graph.steps:
            steers = step.kind == "choose" or step.role == "validation"
            if steers and (rows := flow.graph.rows(step) & reserved):
                yield Hit(
                    f"rows of the reserved sample {sample} were used to compare candidates",
                    FIX,
                    f"splits.{sample}",
                    rows=rows,
                    scores=scores,
                    outcomes=True,
                )


def _winning_scores(flow: Flow) -> list[Hit]:
    tuning = [trail.step for trail in flow.trails("validation")]
    if flow.estimates or flow.from_spec or not tuning:
        return []
    choices = [step for step in flow.graph.steps if step.kind == "choose"]
    return [
        Hit(
            "a winning tuning score is the only estimate of performance",
            "score the winner on untouched rows, or nest the search in outer folds",
            step.place,
            rows=flow.graph.rows(step),
            outcomes=True,
        )
        for step in choices or tuning
    ]
