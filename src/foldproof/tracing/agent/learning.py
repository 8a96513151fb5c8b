"""Fits: of models, transformers and samplers, from any library that has the usual methods."""

from __future__ import annotations

from typing import Any

from . import deriving, estimators, handing, measuring, predicting, rows, scoring
from .calls import Call, Handler
from .flows import GENERATED, Arg, Column, Node, Tag
from .handing import Handed
from .reusing import reusing
from .values import is_a, kind, length, np, shape

# Further training, which keeps what was learned before.
CONTINUING = ("partial_fit", "train_on_batch")


def fit(call: Call) -> Handler:
    call.vital = True
    holder = call.receiver
    assert holder
    estimator = holder.value
    given = call.arg(0, "X", "x", "raw_documents", "y"), call.arg(1, "y")
    inputs, outcomes = handing.unpack(call, *given)
    if inputs is None or not _is_understood(estimator, outcomes):
        result = yield call.plain
        tabular = any(len(shape(arg.value)) == 2 for arg in call.operands[1:])
        if tabular and any(name.startswith("predict") for name in dir(estimator)):
            unseen(call, estimator)
        return result
    model = estimators.is_model(estimator) and outcomes is not None
    data, target = Handed(call, inputs, estimator), Handed(call, outcomes) if outcomes else None
    text = handing.options(call, estimator)
    content = (data.content, target and target.content, text, other_tables(call, given))
    fitting = reusing(call, estimator, data.layout, content, call.plain, model)
    result = yield fitting if call.name not in CONTINUING else call.quietly()
    if model:
        node = fitted(call, holder, data, target, text)
        curves = predicting.monitored(call, node, estimator)
        if result is not estimator and curves:
            call.run.tags.set(result, Tag([Column(curve) for curve in curves]))
    else:
        node = _prepared(call, holder, data, target)
    if call.name.endswith("sample"):
        _resampled(call, node, estimator, data, target, result)
    elif call.name == "fit_transform" and is_a(estimator, "IsotonicRegression"):
        predicting.predicted(call, node, holder, data.whole, result)
    elif call.name in ("fit_transform", "fit_predict"):
        predicting.transformed(call, result, data.whole, estimator, [node])
    call.run.reached(call.key)
    return result


def _is_understood(estimator: Any, outcomes: Arg | None) -> bool:
    timed = getattr(getattr(outcomes.value, "dtype", None), "names", None) if outcomes else None
    usual = estimators.has(estimator, "get_params") or estimators.is_keras(estimator)
    return (usual or estimators.has(estimator, "transform")) and not timed


def unseen(call: Call, model: Any) -> None:
    what = f"of a kind not yet understood ({type(model).__name__})"
    call.run.journal.emit("unseen", place=call.site, what=what)


def other_tables(call: Call, given: Any) -> list[Any]:
    parts = (part for arg in call.operands[1:] if arg not in given for part in arg.parts())
    held = (part.tag.held or [part] for part in parts if part.tag and (part.cut or part.tag.held))
    return [Handed(call, arg).content for pair in held for arg in pair if arg]


def settings_of(call: Call, holder: Arg, *more: Arg) -> Node:
    """What an estimator's settings came from, leaving out any earlier fit of it."""
    nodes = [*holder.extras]
    for part in holder.parts():
        assert part.tag
        nodes += part.tag.nodes if part.tag.settings is None else part.tag.settings
    for arg in more:
        if not any(part.cut or (part.tag and part.tag.held) for part in arg.parts()):
            nodes += arg.nodes()
    return call.node(nodes, settings=True)


def model_node(
    call: Call, estimator: Any, data: dict[str, Any], target: Any, parents: list[Node], **facts: Any
) -> Node:
    leaves = estimators.steps(estimator)
    parts = [(estimators.role(leaf, False), type(leaf).__name__) for leaf in leaves[:-1]]
    name = type(leaves[-1] if leaves else estimator).__name__
    # Calibration undoes the class weights of the model inside it.
    weighted = name != "CalibratedClassifierCV" and estimators.is_weighted(estimator)
    facts = {"name": name, "weighted": weighted, **facts}
    node = call.node([data["node"], *parents], target and target["origin"] or frozenset(), **facts)
    search = any(estimators.is_search(member) for member in estimators.members(estimator))
    node.facts.update(step="fit", data=data, target=target, parts=parts, context=call.context)
    node.facts.update(search=search, seed=estimators.seeds(estimator))
    node.facts.update(custom=handing.is_custom(call, estimator))
    node.models = frozenset([node])
    call.run.fits += 1
    call.run.answers.append(node)
    if target:
        call.run.outcomes |= target["origin"]
    return node


def fitted(
    call: Call, holder: Arg, data: Handed, target: Handed | None, text: str, product: Any = None
) -> Node:
    """Record a model's fit, and tag the estimator or what it produced."""
    estimator, tags = holder.value, call.run.tags
    if data.cut and target and target.arg.cut and len(data.cut.rows) == len(target.arg.cut.rows):
        data.cut = rows.tied(call, data.cut, target.arg.cut)
    settings = settings_of(call, holder, *call.operands[1:])
    earlier = holder.tag.model if holder.tag else None
    warm = call.name in CONTINUING or estimators.is_keras(estimator)
    warm = warm or estimators.settings(estimator).get("warm_start") is True
    if warm and earlier:
        # Whatever decides when the loop ends decides how far it is trained.
        settings = call.node([settings, *call.exits], settings=True)
    bases = [
        tag.model for tag in map(tags.get, estimators.prefitted(estimator)) if tag and tag.model
    ]
    facts = data.facts()
    parents = [
        settings,
        *(scoring.prediction(call, base, facts) for base in dict.fromkeys(bases)),
    ]
    node = model_node(
        call, estimator if product is None else product, facts, target and target.facts(), parents
    )
    node.facts.update(
        options=text, inner=handing.inner(call, estimator, data.whole.value, data.cut)
    )
    node.facts["weights"] = handing.row_weights(call)
    node.facts["calibrator"] = bool(bases) and not is_a(estimator, "_BaseStacking")
    node.facts["weighted"] = (
        node.facts.get("weighted") or call.arg(None, "class_weight") is not None
    )
    if warm and earlier:
        node.facts["continues"] = earlier
    _mark(call, estimator if product is None else product, node, _own_settings(holder))
    return node


def _own_settings(holder: Arg) -> tuple[Node, ...]:
    return holder.tag.settings or () if holder.tag else ()


def _mark(call: Call, estimator: Any, node: Node, settings: tuple[Node, ...]) -> None:
    tags = call.run.tags
    # A pipeline fits its own steps, not copies of them.
    for step in estimator.steps if is_a(estimator, "Pipeline") else ():
        if estimators.is_estimator(step[1]):
            old = tags.get(step[1])
            _mark(call, step[1], node, old.settings or () if old else ())
    old = tags.get(estimator)
    tags.set(
        estimator,
        Tag([Column(node)], model=node, settings=settings, items=old.items if old else None),
    )


def _prepared(call: Call, holder: Arg, data: Handed, target: Handed | None) -> Node:
    estimator, leaves = holder.value, estimators.steps(holder.value)
    parts = [(estimators.role(leaf, True), type(leaf).__name__) for leaf in leaves]
    if any(is_a(leaf, *estimators.VOCABULARIES) for leaf in leaves):
        call.keys = data.origin
    settings = settings_of(call, holder)
    parents = [data.node, settings, *([target.node] if target else [])]
    node = call.node(
        parents, step="prepare", data=data.outline(), parts=parts, supervised=bool(target)
    )
    node.models = frozenset([node])
    if call.run.replay:
        state = [
            value for leaf in leaves for name, value in vars(leaf).items() if name.endswith("_")
        ]
        measuring.whole(call, node, [v for v in state if kind(v) != "object"], [])
    _mark(call, estimator, node, _own_settings(holder))
    return node


def _resampled(
    call: Call, node: Node, sampler: Any, data: Handed, target: Handed | None, result: Any
) -> None:
    if not data.cut:
        return
    table, size = result[0], len(data.cut.rows)
    positions = getattr(sampler, "sample_indices_", None)
    if positions is None and is_a(sampler, "BaseOverSampler"):
        positions = np.r_[np.arange(size), np.full(table.shape[0] - size, -1)]
    elif positions is None:
        positions = rows.matched(call, table, data.whole.value, partly=True)
    if positions is None:
        return
    ids = np.where(positions >= 0, data.cut.rows[positions], GENERATED)
    cut = call.cut(ids, data.cut, sampler=True)
    for part, handed in zip(result, (data, target)):
        if handed and (tag := handed.whole.tag):
            columns = call.through(tag.columns, [node])
            call.run.tags.set(part, Tag(columns, cut, tag.labels, picked=tag.picked))


def adapt(call: Call) -> Handler:
    """A Keras layer that learns its scaling."""
    call.vital = True
    result = yield call.quietly()
    assert call.receiver
    data, layer = Handed(call, call.args[0]), call.receiver.value
    role = "preprocess" if is_a(layer, "Normalization", "Discretization") else "transform"
    node = call.node(
        [data.node], step="prepare", data=data.outline(), parts=[(role, type(layer).__name__)]
    )
    call.run.tags.set(layer, Tag([Column(node)]))
    return result


def by_user(call: Call) -> Handler:
    """The user's own function is followed from within, unless it is a model written by hand."""
    holder, fits = call.receiver, call.run.fits
    result = yield call.plain
    inputs, outcomes = call.arg(0, "X", "x"), call.arg(1, "y")
    if holder and inputs and inputs.cut and estimators.has(holder.value, "predict"):
        if call.name == "fit" and outcomes and call.run.fits == fits:
            call.vital = True
            holder.tag, holder.extras = None, ()
            fitted(call, holder, Handed(call, inputs), Handed(call, outcomes), "")
            call.run.reached(call.key)
            return result
        model = holder.tag.model if holder.tag else None
        if call.name in estimators.PREDICTS and model and length(result) == len(inputs.cut.rows):
            predicting.predicted(call, model, holder, inputs, result)
            return result
    call.extras = tuple(call.given)
    if not call.run.tags.get(result) and len(shape(result)) and kind(result) != "list":
        deriving.derive(call, result)
    return result
