"""Class weights or resampling are used with no recalibration.

Both shift predicted risks towards the rare class, so the risks are too high even where the ranking
is sound. A calibrator or an unweighted meta-learner after them repairs that. It is a warning.

Bad:

```yaml
models:
  forest: {kind: random_forest, class_weight: balanced}
```

Good:

```yaml
models:
  forest: {kind: random_forest, class_weight: balanced, calibrate: {method: sigmoid}}
```
"""

from foldproof.audit.flow import CHOICES, MODELS, SCREENS, Flow
from foldproof.audit.verdict import About, Hit, Verdict, not_applicable
from foldproof.record.record import Record
from foldproof.record.steps import Step
from foldproof.text import counted

ABOUT = About(on_flow=True)


def check(record: Record, flow: Flow) -> Verdict:
    if record.target and record.target.kind == "continuous":
        return not_applicable("the outcome is a number; the rule needs classes")
    trails = flow.reported or flow.scores
    hits = []
    for trail in trails:
        repaired = {
            (step.name, step.place)
            for later in flow.graph.behind(trail.step, MODELS, SCREENS)
            if _recalibrates(flow, later)
            for step in _shifting(flow, later)
        }
        hits += [
            Hit(
                f"{step.name} {'has class weights' if step.weighted else 'shifts the class shares'}"
                ", and the risks are not recalibrated",
                "recalibrate on rows with the real class shares, or move the threshold instead",
                step.place,
                "warning",
                scores=[trail.step],
            )
            for step in _shifting(flow, trail.step)
            if (step.name, step.place) not in repaired
        ]
    scores = counted(len(trails), "score")
    return Verdict(f"behind {scores}, no class weights or resampling went uncalibrated", hits)


def _shifting(flow: Flow, step: Step) -> list[Step]:
    samplers = flow.graph.behind(step, ("resample",), CHOICES)
    return samplers + [fit for fit in flow.graph.behind(step, MODELS, SCREENS) if fit.weighted]


def _recalibrates(flow: Flow, step: Step) -> bool:
    on_predictions = step.kind == "calibrate" or flow.graph.behind(step, ("predict",), SCREENS)
    return bool(on_predictions) and not step.weighted and not step.generated
