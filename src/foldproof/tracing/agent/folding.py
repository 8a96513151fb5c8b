"""Helpers that cross-validate by themselves. Their folds are seen, and each fit is implied."""

from __future__ import annotations

import sys
from typing import Any

from . import estimators, handing, learning, predicting, reducing, rows, scoring
from .calls import Call, Handler
from .flows import Column, Node, Tag
from .handing import Handed
from .reusing import reusing
from .values import is_a, summary, take

HELPERS = (
    *("cross_val_score", "cross_validate", "cross_val_predict", "validation_curve"),
    "permutation_test_score",
)


class Recorder:
    """Stands in for a splitter. It draws when the splitter would have, or repeats the tape."""

    def __init__(self, splitter: Any, taped: Any) -> None:
        self.splitter, self.taped = splitter, taped
        self.folds: list[Any] = taped or []

    def get_n_splits(self, *args: Any, **kwargs: Any) -> int:
        return len(self.taped) if self.taped else self.splitter.get_n_splits(*args, **kwargs)

    def split(self, *args: Any, **kwargs: Any) -> Any:
        if self.taped:
            yield from self.taped
            return
        first = not self.folds
        for fold in self.splitter.split(*args, **kwargs):
            if first:
                self.folds.append(fold)
            yield fold

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__dict__.get("splitter"), name)


def cross_validate(call: Call) -> Handler:
    call.vital = True
    holder, inputs, outcomes = call.arg(0, "estimator"), call.arg(1, "X"), call.arg(2, "y")
    if not (holder and inputs and outcomes) or not estimators.is_model(holder.value):
        return (yield call.quietly())
    estimator, base = holder.value, sys.modules["sklearn.base"]
    check_cv = sys.modules["sklearn.model_selection"].check_cv
    splitter = check_cv(
        call.value(None, "cv"), outcomes.value, classifier=base.is_classifier(estimator)
    )
    # `check_cv` has used up a generator of folds.
    call.plain = call.again(cv=splitter)
    recorder = Recorder(splitter, call.taped(":folds"))
    data, target = Handed(call, inputs, estimator), Handed(call, outcomes)
    text = estimators.described(estimator)
    content = (data.content, target.content, text)
    result = yield reusing(call, estimator, data.layout, content, call.again(cv=recorder))
    call.record(recorder.folds, ":folds")
    if data.cut and outcomes.cut:
        data.cut = rows.tied(call, data.cut, outcomes.cut)
    settings, facts, wanted = learning.settings_of(call, holder), data.facts(), target.facts()
    tags = map(call.run.tags.get, estimators.prefitted(estimator))
    frozen = [tag.model for tag in tags if tag and tag.model]
    predictions = []
    for fold in recorder.folds:
        training, held_out = (
            {**facts, "cut": data.cut and call.cut(data.cut.rows[side], data.cut)} for side in fold
        )
        inner = _inner(call, estimator, inputs.value, outcomes.value, fold, training, held_out)
        bases = [scoring.prediction(call, model, training) for model in frozen]
        fit = learning.model_node(
            call, estimator, training, wanted, [settings, *bases], options=text, inner=inner[0]
        )
        predicting.monitored(call, fit, estimator)
        predictions.append(
            scoring.prediction(call, fit, held_out, context=call.context, inner=inner[1])
        )
    _tag_result(call, result, predictions, data, target.node)
    call.run.reached(call.key)
    return result


def _inner(call: Call, pipeline: Any, table: Any, outcomes: Any, fold: Any, *sides: Any) -> Any:
    """In a replay, run the watched fold through the user's own steps in a pipeline."""
    replay, cut = call.run.replay, sides[1]["cut"]
    if not replay or not cut or not is_a(pipeline, "Pipeline") or call.key not in replay["awaited"]:
        return None, None
    watched = set(call.run.side("held").tolist())
    if not handing.is_custom(call, pipeline) or not watched <= set(cut.rows.tolist()):
        return None, None
    try:
        fitted = sys.modules["sklearn.base"].clone(pipeline)
        fitted.steps[-1] = (fitted.steps[-1][0], "passthrough")
        fitted.fit(take(table, fold[0]), take(outcomes, fold[0]))
    except Exception:
        return handing.UNSEEN, handing.UNSEEN
    return [
        handing.inner(call, fitted, take(table, at), side["cut"]) for at, side in zip(fold, sides)
    ]


def _tag_result(
    call: Call, result: Any, predictions: list[Node], data: Handed, target: Node
) -> None:
    if call.name == "cross_val_predict":
        node = call.node(predictions)
        node.predictions = frozenset(predictions)
        call.run.tags.set(result, Tag([Column(node)], data.cut))
        call.run.journal.keep(node)
        return
    shown = [v for k, v in result.items() if "test" in k] if isinstance(result, dict) else result
    scores = [
        scoring.score(call, [one], one.facts["data"]["cut"], [one, target], summary(shown))
        for one in predictions
    ]
    node = call.node(scores)
    node.scored = True
    reducing.keep(call, result, node)
    if isinstance(result, dict):
        for model, one in zip(result.get("estimator", ()), predictions):
            fit = one.facts["model"]
            call.run.tags.set(model, Tag([Column(fit)], model=fit, settings=fit.parents[1:2]))


def boosted(call: Call) -> Handler:
    """`xgb.cv` and `lgb.cv` keep their folds to themselves. What they give is a tuning curve."""
    call.vital = True
    container = call.arg(1, "dtrain", "train_set")
    if not (container and container.tag and container.tag.held):
        return (yield call.plain)
    data, target = (Handed(call, arg) if arg else None for arg in container.tag.held)
    assert data
    content = (
        data.content,
        target and target.content,
        handing.options(call, call.value(0, "params")),
    )
    result = yield reusing(call, None, data.layout, content, call.plain)
    name = f"{call.home.partition('.')[0]}.cv"
    node = call.node([data.node], step="choose", rows=data.cut, name=name)
    call.run.journal.keep(node)
    reducing.keep(call, result, node)
    return result
