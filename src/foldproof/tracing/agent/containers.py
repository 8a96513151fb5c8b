"""Libraries that take their data in a container: statsmodels, and the boosters' own interfaces."""

from __future__ import annotations

import re
from typing import Any

from . import deriving, estimators, handing, measuring, predicting
from .calls import Call, Handler
from .flows import Column, Tag
from .handing import Handed
from .learning import fitted, other_tables, unseen
from .reusing import reusing
from .values import is_a, is_from, kind, labels


def contain(call: Call) -> Handler:
    """A DMatrix, a Dataset or a statsmodels model: data in a container, to be fitted later."""
    result = yield call.plain
    if is_a(result, "MICEData") and (table := call.arg(0, "data")) and table.tag:
        _impute_in_place(call, result, Handed(call, table), table.tag)
        return result
    if is_from(result, "statsmodels") and is_a(result, "Model"):
        held = _statsmodels_data(call, result)
    elif is_a(result, "DMatrix", "Pool") or is_from(result, "lightgbm") and is_a(result, "Dataset"):
        held = call.arg(0, "data"), call.arg(1, "label")
    elif is_a(result, "DatasetV2") and call.receiver and call.receiver.tag:
        held = call.receiver.tag.held
    elif is_a(result, "DatasetV2") and kind(pair := call.value(0)) == "list" and len(pair) == 2:
        held = call.wrap(pair[0]), call.wrap(pair[1])
    else:
        deriving.derive(call, result)
        return result
    if held and held[0]:
        call.run.tags.set(result, Tag([Column(call.node(()))], held=held))
    return result


def _impute_in_place(call: Call, imputer: Any, data: Handed, tag: Tag) -> None:
    node = call.node(
        [data.node], step="prepare", data=data.outline(), parts=[("impute", "MICEData")]
    )
    measuring.whole(call, node, data.cells, [])
    columns = call.through(tag.columns, [node])
    call.run.tags.set(imputer, Tag(columns, tag.cut, tag.labels, imputer.data.index, lazy=True))


def _statsmodels_data(call: Call, model: Any) -> Any:
    formula = call.arg(0, "formula")
    if not formula or not isinstance(formula.value, str):
        return call.arg(1, "exog"), call.arg(0, "endog")
    table = next((arg for arg in call.operands if kind(arg.value) == "frame"), None)
    if table is None:
        return None
    sides = []
    for text in reversed(formula.value.split("~", 1)):
        pattern = r"(?<![\w.]){}(?![\w.])"
        names = labels(table.value) or []
        used = [
            j
            for j, name in enumerate(names)
            if re.search(pattern.format(re.escape(str(name))), text)
        ]
        sides.append(handing.narrowed(call, table, used))
    if formula.extras:
        sides[0].extras += (call.node(formula.extras, pick=True, own=0),)
    return tuple(sides)


def train(call: Call) -> Handler:
    """statsmodels' `fit`, and the `train` functions of XGBoost and LightGBM."""
    call.vital = True
    holder = call.receiver or call.arg(0, "params")
    container = call.receiver or call.arg(1, "dtrain", "train_set")
    assert holder and container
    if is_a(holder.value, "PHReg", "TimeSeriesModel") or not (container.tag and container.tag.held):
        result = yield call.plain
        if estimators.has(result, "predict"):
            unseen(call, holder.value if call.receiver else result)
        return result
    inputs, outcomes = container.tag.held
    data, target = Handed(call, inputs), Handed(call, outcomes) if outcomes else None
    text = handing.options(call, None if call.receiver else holder.value)
    content = (data.content, target and target.content, text, other_tables(call, [container]))
    logs = call.arg(None, "evals_result") or any(
        "Record" in type(one).__name__ for one in call.value(None, "callbacks") or ()
    )
    plain = call.receiver or logs
    result = yield call.plain if plain else reusing(call, None, data.layout, content, call.plain)
    node = fitted(call, holder, data, target, text, result)
    node.facts["name"] = (
        type(holder.value).__name__ if call.receiver else f"{call.home.partition('.')[0]}.train"
    )
    tag = call.run.tags.get(result)
    assert tag
    if call.receiver:
        tag.held = container.tag.held
    predicting.monitored(call, node, holder.value)
    call.run.reached(call.key)
    return result
