"""Hand-built records of 100 rows: 80 to train on and 20 held out, unless a test says otherwise."""

import numpy as np
import pytest

from foldproof.audit.judge import judge
from foldproof.record.observations import Duplicates, Generated, Replay, RowFacts
from foldproof.record.record import Record, Target
from foldproof.record.steps import Location, Step
from foldproof.spec.study import Protocol, Spec

SPEC = {
    "title": "A study",
    "data": {"file": "cohort.csv", "time": "year"},
    "outcome": {"column": "event", "kind": "binary", "classes": ["no", "yes"]},
    "predictors": {"primary": {"columns": ["age", "sbp"]}},
    "splits": {"test": {"kind": "holdout"}},
    "models": {"a": {"kind": "regression"}, "b": {"kind": "regression"}},
}
PROPERTIES = ("held-out-predictors", "held-out-outcomes", "any-outcomes", "other-rows")


class Built:
    def __init__(self, spec=None, count=100):
        self.every = np.arange(count)
        self.train, self.test = self.every[: count * 4 // 5], self.every[count * 4 // 5 :]
        self.record = Record(
            "trace" if spec is None else "run",
            "analysis.py",
            None if spec is None else Protocol(Spec.model_validate(SPEC | spec), "spec.yaml"),
            target=Target("event", "binary", ("no", "yes")),
            rows=RowFacts(count),
            replays=[Replay(name, "held", examples=10, rows=count) for name in PROPERTIES],
            duplicates=Duplicates(np.full(count, -1)),
            generated=Generated(np.empty(0, dtype=int)),
        )

    def step(self, kind, rows, *inputs, line=None, **fields):
        name = str(len(self.record.steps) + 1)
        defaults = {"columns": ("age", "sbp"), "outcomes": kind in ("fit", "select", "calibrate")}
        place = Location("analysis.py", line or int(name))
        self.record.steps[name] = Step(
            name, kind, kind, rows, inputs=inputs, place=place, **defaults | fields
        )
        return name

    def score(self, rows, *inputs, role="evaluation", **fields):
        labels = {"predictor_set": "primary", "model": "a", "sample": "test"}
        labels = labels if self.record.protocol else {}
        return self.step("score", rows, *inputs, role=role, **labels | fields)

    def model(self, *inputs, **labels):
        """An honest fit and its score, after these steps."""
        columns = labels.pop("columns", ("age", "sbp"))
        fit = self.step("fit", self.train, *inputs, columns=columns)
        return self.score(self.test, fit, **labels)

    def audit(self, **options):
        return judge(self.record, **options)

    def errors(self):
        """The rules that raise errors, in a record where nothing is left undecided."""
        audit = self.audit()
        assert [rule for rule in audit.rules if rule.status == "unverified"] == []
        return sorted({f.rule for f in audit.findings if f.severity == "error" and not f.waived})

    def findings(self, rule):
        return [finding for finding in self.audit().findings if finding.rule == rule]

    def result(self, rule):
        return next(result for result in self.audit().rules if result.rule == rule)

    def status(self, rule):
        return self.result(rule).status


@pytest.fixture
def script():
    return Built()


@pytest.fixture
def study():
    """Builds a run's record; keywords replace sections of its spec."""
    return lambda count=100, **sections: Built(sections, count)
