"""The predictors that reached a model differ from the declared number or required names.

Predictors are counted as source columns, before encoding and before any selection step. A vote or
a stack is judged by each of its base models. The rule needs `count` or `require` in a predictor
set.

Bad:

```yaml
predictors:
  primary: {columns: [age, sbp], count: 3, require: [glucose]}
```

Good:

```yaml
predictors:
  primary: {columns: [age, sbp, glucose], count: 3, require: [glucose]}
```
"""

from collections.abc import Iterator

from foldproof.audit.columns import predictors, set_name
from foldproof.audit.flow import Flow
from foldproof.audit.verdict import About, Hit, Verdict, not_applicable
from foldproof.record.record import Record
from foldproof.record.steps import Step
from foldproof.spec.data import PredictorSet
from foldproof.text import counted, listed

ABOUT = About(on_flow=True)


def check(record: Record, flow: Flow) -> Verdict:
    sets = record.protocol.spec.predictors if record.protocol else {}
    declared = {name: chosen for name, chosen in sets.items() if chosen.count or chosen.require}
    if record.protocol is None or not declared:
        return not_applicable("no spec gives a predictor set a `count` or `require`")
    hits: list[Hit] = []
    seen: dict[str, int] = {}
    undecided = ""
    for trail in flow.reported or flow.scores:
        if (name := set_name(flow, record.protocol.spec, trail)) not in declared:
            continue
        for columns in predictors(flow, trail) or [()]:
            if columns:
                seen[name] = len(columns)
                hits += _differences(name, declared[name], columns, trail.step)
            else:
                undecided = f"the columns behind {flow.describe(trail.step)} were not observed"
    if missing := [name for name in declared if name not in seen and (flow.from_spec or not seen)]:
        undecided = undecided or f"no model was observed for {listed(missing)}"
    reason = "; ".join(
        f"every model of {name} got {counted(count, 'predictor')}"
        + (f", including {listed(declared[name].require)}" if declared[name].require else "")
        for name, count in seen.items()
    )
    return Verdict(reason, hits, undecided=undecided)


def _differences(
    name: str, chosen: PredictorSet, columns: tuple[str, ...], score: Step
) -> Iterator[Hit]:
    if chosen.count and len(columns) != chosen.count:
        yield Hit(
            f"{name} declares {counted(chosen.count, 'predictor')}, but a model got {len(columns)}",
            "correct the set's columns, or its `count`",
            f"predictors.{name}.count",
            scores=[score],
            evidence={"declared": chosen.count, "observed": len(columns)},
        )
    if absent := [column for column in chosen.require if column not in columns]:
        yield Hit(
            f"{name} requires {listed(absent)}, which a model did not get",
            "correct the set's columns, or its `require`",
            f"predictors.{name}.require",
            scores=[score],
            columns=absent,
        )
