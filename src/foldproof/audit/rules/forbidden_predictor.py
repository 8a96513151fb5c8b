"""A forbidden, dropped or measured-too-late column reached a preprocessing step or a model.

A spec bans a column with `leakage.forbidden`, with `measured: after_prediction`, or for one
predictor set with `drop`. Columns derived from it are banned with it. Dropping a column after
imputation is too late, because its values are already in the others.

Bad:

```yaml
data:
  columns:
    follow_up_days: {type: integer, measured: after_prediction}
predictors:
  primary: {columns: [age, creatinine, follow_up_days]}
```

Good:

```yaml
predictors:
  primary: {columns: [age, creatinine]}
```
"""

from dataclasses import replace
from functools import cache

from foldproof.audit.columns import origins, set_name
from foldproof.audit.flow import CHOICES, MODELS, PREPARERS, Flow
from foldproof.audit.replays import counterexamples, witnessed
from foldproof.audit.verdict import About, Hit, Verdict, not_applicable
from foldproof.record.observations import Counterexample
from foldproof.record.record import Record
from foldproof.record.steps import Step
from foldproof.spec.study import Spec
from foldproof.text import counted, listed

ABOUT = About("L2", on_flow=True, replays=("dropped-columns",))
KINDS = (*PREPARERS, "transform", *MODELS)
FIX = "remove it, and any column derived from it, before the first preprocessing step"


def check(record: Record, flow: Flow) -> Verdict:
    spec = record.protocol.spec if record.protocol else None
    bans = {"": dict.fromkeys(record.forbidden, "forbidden")}
    if spec:
        bans = {name: _bans(spec, name) for name in spec.predictors}
    if not any(bans.values()):
        return not_applicable(
            "no column is banned; name some with forbidden="
            if record.producer == "pipeline"
            else "no spec bans a column, by `leakage.forbidden`, `drop` or `measured`"
        )

    @cache
    def banned(name: str, columns: tuple[str, ...]) -> list[tuple[str, str]]:
        return [(c, ban) for c in columns for ban in sorted(origins(record, c) & set(bans[name]))]

    hits, undecided = [], ""
    steps: set[Step] = set()
    for trail in flow.reported or flow.scores:
        name = set_name(flow, spec, trail) if spec else ""
        # Settings may be carried over from a set that has the column, so stop at choices.
        behind = flow.graph.behind(trail.step, KINDS, CHOICES)
        steps.update(behind)
        if not any(step.columns for step in behind):
            undecided = f"the columns behind {flow.describe(trail.step)} were not observed"
        first: dict[tuple[str, str], Step] = {}
        for step in behind:
            for found in banned(name, step.columns):
                first.setdefault(found, step)
        for (column, ban), step in first.items():
            what = column if column == ban else f"{column} is derived from {ban}, which"
            hits.append(
                Hit(
                    f"{what} is {bans[name][ban]} but reached a model or its preprocessing",
                    FIX,
                    f"predictors.{name}" if flow.from_spec else step.place,
                    scores=[trail.step],
                    columns=[column],
                    evidence={"step": step.name},
                )
            )
    hits += [_replayed(flow, example) for example in counterexamples(record, "forbidden-predictor")]
    kept_out = (
        f"{listed(columns)} never reached {name or 'the model'}"
        for name, columns in bans.items()
        if columns
    )
    reason = f"checked {counted(len(steps), 'step')}: {'; '.join(kept_out)}"
    return Verdict(reason, hits, undecided=undecided)


def _replayed(flow: Flow, example: Counterexample) -> Hit:
    hit = witnessed(example, "a banned column moves the results", FIX)
    hit = replace(hit, columns=[example.column] if example.column else [])
    if not (flow.from_spec and (name := example.predictor_set)):
        return hit
    evidence = hit.evidence | {"predictor_sets": [name]}
    evidence.pop("row_count", None)
    return replace(hit, place=f"predictors.{name}", evidence=evidence)


def _bans(spec: Spec, predictor_set: str) -> dict[str, str]:
    late = (n for n, column in spec.data.columns.items() if column.measured == "after_prediction")
    return (
        dict.fromkeys(spec.dropped(predictor_set), f"dropped from {predictor_set}")
        | dict.fromkeys(late, "measured after the moment of prediction")
        | dict.fromkeys(spec.leakage.forbidden, "forbidden")
    )
