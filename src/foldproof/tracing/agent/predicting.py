"""Uses of a fitted estimator: predictions, its own scores, and transforms."""

from __future__ import annotations

from typing import Any

from . import deriving, estimators, handing, measuring, reducing, scoring, tagging
from .calls import Call, Handler
from .flows import Arg, Column, Node, Tag
from .handing import Handed
from .values import is_a, is_from, is_pandas, kind, labels, length, np

# What a fitted estimator shows of its settings and its layout, as against what it learned.
LAYOUT = {"classes_", "feature_names_in_", "n_features_in_", "n_classes_", "feature_name_"}
# A model's own scores. statsmodels gives them for the training rows.
SCORES = {"score", "evaluate", "rsquared", "rsquared_adj", "prsquared", "pred_table"}


def model_of(call: Call, holder: Arg) -> tuple[Node | None, list[Node]]:
    """An estimator's fit, and those of its parts if it was put together from fitted ones."""
    if holder.tag and holder.tag.model:
        return holder.tag.model, []
    tags = map(call.run.tags.get, estimators.members(holder.value))
    fits = [tag.model for tag in tags if tag and tag.model]
    return (fits[-1], fits[:-1]) if fits else (None, [])


def predict(call: Call) -> Handler:
    call.vital = True
    holder = call.receiver
    assert holder
    result = yield call.plain if is_from(holder.value, "statsmodels") else call.quietly()
    model, parts = model_of(call, holder)
    given = (
        None if call.name in ("getattr", "pred_table") else call.arg(0, "X", "x", "data", "exog")
    )
    inputs, outcomes = handing.unpack(call, given, call.arg(1, "y"))
    if holder.tag and holder.tag.held:
        trained = holder.tag.held[0]
        inputs = trained if inputs is None else _same_columns(call, inputs, trained)
    if model is None or inputs is None:
        if inputs and inputs.cut and not is_from(holder.value, "scipy"):
            call.run.journal.emit("unfitted", place=call.site)
        deriving.derive(call, result)
    elif model.facts["step"] == "prepare":
        if call.name == "score":
            deriving.derive(call, result)
        else:
            transformed(call, result, inputs, holder.value, [model, *parts])
    elif call.name.startswith("staged_"):
        return _stages(call, predicted(call, model, holder, inputs, None), result)
    elif call.name in SCORES or call.name == "getattr" and call.label in SCORES:
        node = predicted(call, model, holder, inputs, None, *parts)
        parents = [node, *(outcomes.nodes() if outcomes else ())]
        score = scoring.score(call, [node], node.facts["data"]["cut"], parents, result, outcomes)
        reducing.keep(call, result, score)
    else:
        predicted(call, model, holder, inputs, result, *parts)
    call.run.reached(call.key)
    return result


def _stages(call: Call, node: Node, stages: Any) -> Any:
    call.run.reached(call.key)
    for stage in stages:
        call.run.tags.set(stage, Tag([Column(node)], node.facts["data"]["cut"]))
        yield stage


def by_scorer(call: Call) -> Handler:
    """A scorer, or a display's `from_estimator`, is handed a model, predictors and outcomes."""
    call.receiver, call.name = call.args.pop(0), "score"
    return (yield from predict(call))


def _same_columns(call: Call, inputs: Arg, trained: Arg) -> Arg:
    """A formula takes its own columns from whatever table it is given."""
    names, wanted = labels(inputs.value), labels(trained.value)
    if kind(inputs.value) != "frame" or not names or not wanted or not set(wanted) <= set(names):
        return inputs
    return handing.narrowed(call, inputs, [names.index(name) for name in wanted])


def predicted(call: Call, model: Node, holder: Arg, inputs: Arg, result: Any, *more: Node) -> Node:
    data = Handed(call, inputs, holder.value)
    options = [
        n
        for arg in call.operands[1:]
        if not any(p.cut or p.tag and p.tag.held for p in arg.parts()) and arg is not inputs
        for n in arg.nodes()
    ]
    settings = call.node([*holder.extras, *options], settings=True)
    node = scoring.prediction(call, model, data.facts(), settings, *more, context=call.context)
    node.facts["inner"] = handing.inner(call, holder.value, inputs.value, data.cut)
    if result is None:
        return node
    rowwise = data.cut is not None and length(result) == len(data.cut.rows)
    lazy = is_from(result, "statsmodels")
    tag = Tag([Column(node)], data.cut if rowwise or lazy else None, lazy=lazy)
    if rowwise and data.cut:
        measuring.by_rows(call, node, result, data.cut)
        tag.index = result.index if is_pandas(result) else None
    call.run.tags.set(result, tag)
    return node


def monitored(call: Call, model: Node, estimator: Any) -> list[Node]:
    """Sets scored during training. The last one, or all for LightGBM, may decide when it stops."""
    sets, steers = estimators.watched_sets(call, estimator)
    trained, curves = model.facts["data"]["cut"], []
    inside = any(is_from(leaf, "lightgbm") for leaf in estimators.steps(estimator))
    lightgbm = inside or call.home.startswith("lightgbm")
    for number, item in enumerate(sets):
        pair = item if kind(item) == "list" else [item]
        inputs, _ = handing.unpack(call, call.wrap(pair[0]), None)
        cut = handing.cut_of(call, inputs)
        if cut and trained and np.array_equal(cut.rows, trained.rows):
            continue
        if steers and (lightgbm or number == len(sets) - 1):
            model.facts.setdefault("stopped_on", []).append(cut)
        elif estimators.is_keras(estimator):
            curves.append((inputs, cut))
        else:
            model.facts.setdefault("watched", []).append(cut)
    call.run.journal.keep(model)
    scores = []
    for inputs, cut in curves:
        node = scoring.prediction(call, model, Handed(call, inputs).facts(), context=call.context)
        scores.append(scoring.score(call, [node], cut, [node], np.zeros(2)))
    return scores


def transform(call: Call) -> Handler:
    call.vital = True
    holder, inputs = call.receiver, call.arg(0, "X", "y", "raw_documents")
    assert holder
    result = yield call.quietly()
    model, parts = model_of(call, holder)
    if inputs:
        transformed(call, result, inputs, holder.value, [*([model] if model else []), *parts])
    return result


def transformed(call: Call, result: Any, inputs: Arg, estimator: Any, fits: list[Node]) -> None:
    cut = handing.cut_of(call, inputs)
    fits = [_as_transformer(call, fit, estimator) for fit in fits]
    if not cut or length(result) != len(cut.rows):
        reducing.keep(call, result, call.join([inputs], *fits))
        return
    if not inputs.cut:
        node = call.join([inputs])
        inputs.tag = Tag([Column(node, node.seen)], cut)
    used = estimators.used_columns(estimator, inputs.value)
    selects = estimators.has(estimator, "get_support") and call.name != "inverse_transform"
    if selects:
        used = np.flatnonzero(estimator.get_support()).tolist()
    source = handing.narrowed(call, inputs, used)
    assert source.tag
    picked = source.tag.picked
    mixes = is_a(estimator, *estimators.CONTAINERS) and not is_a(estimator, "Pipeline")
    if mixes or any(hasattr(leaf, "components_") for leaf in estimators.steps(estimator)):
        # The columns that come out are not those that went in, even if they are as many.
        source = call.wrap(np.empty((len(cut.rows), 0)))
        whole = handing.narrowed(call, inputs, used)
        node = call.join([whole])
        node.predictions = frozenset().union(*(parent.predictions for parent in node.parents))
        source.tag = Tag([Column(node, whole.origin())], cut, picked=picked)
    fills = any(estimators.role(leaf, False) == "impute" for leaf in estimators.steps(estimator))
    holder = call.receiver
    call.receiver, call.args, call.kwargs = None, [source], {}
    extras = holder.extras if holder else ()
    tagging.tag_rows(call, result, cut, [source], *fits, *extras, pick=selects, fill=fills)


def _as_transformer(call: Call, fit: Node, estimator: Any) -> Node:
    """A model that transforms, as a discriminant analysis does, is preprocessing there."""
    if fit.facts["step"] != "fit":
        return fit
    leaves = estimators.steps(estimator)
    parts = [(estimators.role(leaf, True), type(leaf).__name__) for leaf in leaves]
    data = fit.facts["data"]
    node = call.node([data["node"], fit], step="prepare", data=data, parts=parts)
    node.site, node.facts["supervised"] = fit.site, estimators.is_model(estimator)
    return node


def attribute(call: Call) -> Handler:
    """Something read from a fitted model."""
    holder, name = call.receiver, call.label
    assert holder and holder.tag and holder.tag.model
    model = holder.tag.model
    if name == "fittedvalues" or name in SCORES and holder.tag.held:
        return (yield from predict(call))
    result = yield call.plain
    if name in ("oob_score_", "oob_decision_function_", "oob_prediction_"):
        _out_of_bag(call, holder.value, model)
        call.run.reached(call.key)
    if (
        name in LAYOUT
        or name in estimators.settings(holder.value)
        and not estimators.is_estimator(result)
    ):
        return result
    if name == "get_params":
        reducing.keep(call, result, call.node(holder.tag.settings or ()))
    elif estimators.is_estimator(result) or not (tag := call.run.tags.get(result)):
        deriving.derive(call, result)
    elif not tag.cut and model not in tag.nodes:
        reducing.keep(call, result, reducing.statistic(call, result))
    return result


def _out_of_bag(call: Call, forest: Any, model: Node) -> None:
    """Out-of-bag figures hold rows out tree by tree. The first tree's split stands for them."""
    data, cut = model.facts["data"], model.facts["data"]["cut"]
    if not cut:
        return
    size = len(cut.rows)
    if hasattr(type(forest), "estimators_samples_"):
        drawn = forest.estimators_samples_[0]
    else:  # Forests before scikit-learn 1.4.
        drawn = np.random.RandomState(forest.estimators_[0].random_state).randint(0, size, size)
    inside = np.bincount(drawn, minlength=size) > 0
    bag, rest = ({**data, "cut": call.cut(cut.rows[side], cut)} for side in (inside, ~inside))
    tree = call.node(model.parents, **{**model.facts, "data": bag})
    # Under the forest's own call, since that is where a replay sees its input.
    tree.key = f"{model.key}:{call.key}"
    node = scoring.prediction(call, tree, rest, context=call.context)
    scoring.score(call, [node], rest["cut"], [node])
