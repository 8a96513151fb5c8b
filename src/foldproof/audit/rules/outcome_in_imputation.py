"""The outcome moves an imputed value that reaches a model.

An evaluation row's outcome is always an error: the imputed values carry the answer, and a new
patient has no outcome to impute from. Training outcomes that move only training rows leave the
estimate honest, and are usual in multiple imputation. A spec forbids that too unless it sets
`leakage.outcome_in_imputation: training`; without a spec it is a warning. A replay that permutes
the outcomes finds them under any name or coding.

Bad:

```python
df["glucose"] = df.glucose.fillna(df.groupby("event").glucose.transform("median"))
```

Good:

```python
model = make_pipeline(SimpleImputer(strategy="median"), LogisticRegression())
```
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from foldproof.audit.columns import carrying, outcome_column
from foldproof.audit.flow import CHOICES, Flow
from foldproof.audit.replays import counterexamples, witnessed
from foldproof.audit.verdict import About, Hit, Verdict
from foldproof.record.record import Record
from foldproof.record.steps import Step
from foldproof.text import counted

ABOUT = About("L1.2", on_flow=True, replays=("any-outcomes",))
FIX = "impute from the predictors alone"


def check(record: Record, flow: Flow) -> Verdict:
    outcome = outcome_column(record)
    holds_outcome = cache(lambda columns: outcome and carrying(record, columns, {outcome}))
    handed = {
        step
        for step in flow.graph.steps
        if step.kind in ("impute", "transform") and (step.outcomes or holds_outcome(step.columns))
    }
    imputers = [step for step in flow.feeding if step.kind == "impute"]
    informed = [step for step in imputers if step in handed]
    hits = list(_held_out_outcomes(flow, handed)) if informed else []
    graver = {hit.place for hit in hits}
    in_training = [
        Hit(
            f"{step.name} was handed the outcomes of training rows",
            FIX,
            step.place,
            rows=flow.graph.rows(step),
            scores=flow.served_by(step),
            outcomes=True,
        )
        for step in informed
        if step.place not in graver
    ]
    for example in counterexamples(record, "outcome-in-imputation"):
        whose = "training" if example.training_only else "held-out"
        hit = witnessed(example, f"imputed values depend on {whose} outcomes", FIX)
        (in_training if example.training_only else hits).append(replace(hit, outcomes=True))
    reason = f"checked {counted(len(imputers), 'imputer fit')}: none was handed the outcome"
    if in_training:
        reason = "only training outcomes reached the imputer, which the spec accepts"
    elif not imputers:
        reason = "no imputer was observed on the way to a model"
    undecided = flow.lost(("impute", "transform")) if informed else ""
    if imputers and not outcome:
        undecided = "the outcome column is not known; name it with --outcome"
    return Verdict(reason, hits + _by_policy(record, in_training), undecided=undecided)


def _held_out_outcomes(flow: Flow, handed: set[Step]) -> Iterator[Hit]:
    graph = flow.graph
    for trail in flow.estimates:
        imputers = [s for s in graph.behind(trail.step, ("impute",), CHOICES) if s in handed]
        applied = [s for s in graph.behind(trail.step, ("transform",), CHOICES) if s in handed]
        for imputer in imputers:
            for step in (imputer, *(s for s in applied if graph.feeds(imputer, s))):
                if rows := graph.rows(step) & trail.held_out:
                    yield Hit(
                        f"{imputer.name} was handed the outcomes of held-out rows",
                        FIX,
                        imputer.place,
                        rows=rows,
                        scores=[trail.step],
                        outcomes=True,
                    )


def _by_policy(record: Record, hits: list[Hit]) -> list[Hit]:
    if record.protocol is None:
        return [replace(hit, severity="warning") for hit in hits]
    if record.protocol.spec.leakage.outcome_in_imputation == "training":
        return []
    fix = f"{FIX}, or accept this with `leakage.outcome_in_imputation: training`"
    return [replace(hit, fix=fix) for hit in hits]
