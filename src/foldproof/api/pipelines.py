"""Audits a scikit-learn or imbalanced-learn estimator."""

import sys
from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, Literal

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.pipeline import Pipeline

from foldproof.api.result import Result
from foldproof.audit.catalogue import RULES
from foldproof.audit.judge import judge
from foldproof.errors import InputError, Problem, suggest
from foldproof.probes.properties.suite import EXAMPLES
from foldproof.probes.scans import scan
from foldproof.record.record import Record
from foldproof.runner.assessment import assess
from foldproof.runner.pipelines.inputs import Data, read_data, read_folds
from foldproof.runner.pipelines.kinds import is_model, located
from foldproof.runner.pipelines.producer import Producer
from foldproof.spec.reporting import Waiver

RESAMPLES = 200
GIVEN = "X is taken as given. `foldproof trace` also sees what a script did to it beforehand."


def audit_pipeline(
    estimator: Any,
    X: Any,
    y: Any,
    cv: Any = None,
    groups: Any = None,
    *,
    times: Any = None,
    forbidden: Iterable[str | int] | str = (),
    synthetic: Any = None,
    waivers: Mapping[str, str] | None = None,
    fail_on: Literal["error", "warning"] = "error",
    examples: int = EXAMPLES,
    seed: int = 0,
) -> Result:
    """Cross-validate an estimator under observation, and test it for leakage.

    `cv` is as in scikit-learn; left out, it is five folds that respect `times`, or else `groups`.
    `groups`, `times` and `synthetic` hold a value for each row, or name a column of X.
    `forbidden` names columns of X that may reach no step. `waivers` maps a rule to the reason
    for accepting its findings. Nothing passed in is changed, and nothing is written.
    """
    caller = sys._getframe(1)
    place = located(caller.f_code.co_filename, caller.f_lineno)
    if problems := list(_problems(estimator, waivers or {}, fail_on, examples, seed)):
        raise InputError(*problems)
    data = read_data(estimator, X, y, groups, times, synthetic, forbidden)
    folds = read_folds(data, cv)
    record = Record(
        "pipeline",
        place.file,
        target=data.target,
        rows=data.facts,
        notes=[GIVEN],
        fail_on=fail_on,
        forbidden=tuple(map(str, data.forbidden)),
        waivers=[Waiver(rule=r, scope="all", reason=why) for r, why in (waivers or {}).items()],
    )
    # A stack with the default meta-learner has no `predict` until it is fitted.
    predicts = hasattr(estimator, "predict") or is_model(estimator)
    producer = Producer(
        estimator if predicts else _completed(estimator, data), data, folds, place, seed
    )
    predictions = producer.fill(record, examples)
    _scan(record, data)
    if predicts:
        facts: dict[str, Any] = {"groups": data.facts.groups, "synthetic": data.facts.synthetic}
        record.tables = assess(predictions, data.target, resamples=RESAMPLES, seed=seed, **facts)
    return Result(judge(record, fail_on=fail_on), record)


def _problems(
    estimator: Any, waivers: Mapping[str, str], fail_on: str, examples: int, seed: int
) -> Iterable[Problem]:
    methods = ("predict", "transform", "fit_resample")
    if isinstance(estimator, type):
        yield Problem(f"{estimator.__name__} is a class", f"pass {estimator.__name__}()")
    elif not (hasattr(estimator, "fit") and any(hasattr(estimator, name) for name in methods)):
        remedy = "pass an estimator with `fit`, and `predict` or `transform`, then X and y"
        yield Problem(f"a {type(estimator).__name__} is not an estimator", remedy)
    if not isinstance(waivers, Mapping):
        yield Problem("waivers is not a dict", "write waivers={RULE: REASON}")
        return
    for rule, reason in waivers.items():
        if rule not in RULES:
            yield Problem(f"waivers: there is no rule called {rule!r}", suggest(str(rule), RULES))
        elif not (isinstance(reason, str) and reason.strip()):
            yield Problem(f"waivers: {rule} has no reason", "say why its findings are acceptable")
    if fail_on not in ("error", "warning"):
        yield Problem(f"fail_on cannot be {fail_on!r}", "use 'error' or 'warning'")
    for name, value, least in (("examples", examples, 1), ("seed", seed, 0)):
        if not (isinstance(value, int | np.integer) and least <= value < 2**32):
            yield Problem(f"{name} cannot be {value!r}", f"give a whole number from {least}")


def _scan(record: Record, data: Data) -> None:
    """Only columns that reach a model or a selector count: X may hold ids, or the outcome."""
    reached = {c for s in record.steps.values() if s.kind in ("fit", "select") for c in s.columns}
    table = data.table.rename(columns=str).reset_index(drop=True)
    predictors = table[[name for name in table if name in reached] or list(table)]
    scan(record, predictors, data.codes, np.arange(len(table)), table)


def _completed(steps: Any, data: Data) -> Any:
    """Preprocessing alone is audited with a model behind it that takes anything."""
    model = ("model_stand_in", DummyClassifier() if data.target.classes else DummyRegressor())
    if not isinstance(steps, Pipeline):
        from imblearn.pipeline import Pipeline as SamplingPipeline  # Slow to import.

        return SamplingPipeline([("step", steps), model])
    completed = copy(steps)
    completed.steps = [*steps.steps, model]
    return completed
