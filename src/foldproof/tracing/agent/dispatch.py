"""Picks the handler for a call. What no handler knows goes to `deriving`, like any operator."""

from __future__ import annotations

from typing import Any

from . import (
    containers,
    deriving,
    drawing,
    files,
    folding,
    learning,
    merging,
    pooling,
    predicting,
    selecting,
    sources,
    storing,
)
from .calls import Call, Handler
from .estimators import PREDICTS, is_estimator, is_keras
from .values import is_a, is_from, is_pandas, kind

FITS = {
    *("fit", "fit_transform", "fit_predict", "fit_resample", "fit_sample", "fit_regularized"),
    *learning.CONTINUING,
}
SHOWS = {
    *("print", "display", "pprint", "info", "warning", "to_csv", "to_string", "dump"),
    *("to_markdown", "to_latex", "to_excel", "to_json", *files.WRITES),
}
# These run a model many times over, on rows of their own making, and the user's code with it.
MODEL_RUNNERS = ("sklearn.", "shap", "lime.", "eli5", "dalex", "alibi")
CONTAINERS = ("statsmodels", "xgboost", "lightgbm", "catboost", "tensorflow")


def handle(call: Call) -> Handler:
    if call.name in SHOWS and any(node.scored for arg in call.operands for node in arg.nodes()):
        call.run.journal.emit("shown", node=call.join(call.operands))
    if call.name in ("setitem", "setattr"):
        return storing.store(call)
    if call.function is identity:
        return _opened(call)
    if call.run.is_users(call.function):
        return learning.by_user(call)
    handler = _method(call) if call.receiver else None
    return (handler or _function(call))(call)


def _method(call: Call) -> Any:
    holder, name = call.receiver, call.name
    assert holder
    value, tag = holder.value, holder.tag
    if tag and tag.cut:
        if (
            name == "getitem"
            or name == "getattr"
            and call.args[0].value in (tag.labels or ())
            and not hasattr(type(value), call.args[0].value)
        ):
            return selecting.subscript
        if name in selecting.SELECTORS and (is_pandas(value) or is_a(value, "GroupBy")):
            return selecting.select
        if is_pandas(value) and (call.value(None, "inplace") is True or name == "update"):
            return storing.in_place
    if kind(value) == "object":
        if is_from(value, "statsmodels"):
            if name in FITS and is_a(value, "Model"):
                return containers.train
            if name in PREDICTS and tag and tag.model:
                return predicting.predict
        elif is_estimator(value):
            if name in FITS:
                return learning.fit
            if (
                name in PREDICTS
                or name in ("score", "evaluate")
                or name == "__call__"
                and is_keras(value)
            ):
                return predicting.predict
            if name in ("transform", "inverse_transform"):
                calibrates = is_a(value, "IsotonicRegression")
                return predicting.predict if calibrates else predicting.transform
            if name == "load_model":
                return files.restore
        if name == "split" and hasattr(value, "get_n_splits"):
            return drawing.folds
        if (
            name in pooling.METHODS
            and is_a(value, "Executor", "Pool")
            and call.run.is_users(call.value(0))
        ):
            return pooling.pooled
        if name == "getitem" and is_a(value, "NpzFile"):
            return _reader(call)
        if name in files.WRITES:
            return files.write
        if name == "adapt" and is_from(value, "keras") and call.args:
            return learning.adapt
        if name == "getitem" and is_a(value, "AxisConcatenator"):
            call.name = "c_" if is_a(value, "CClass") else "r_"
        if name == "backward" and is_from(value, "torch"):
            learning.unseen(call, value)
        if tag and tag.model and name not in files.SAVES and name not in storing.MUTATORS:
            return predicting.attribute
    if name in storing.MUTATORS and (not is_pandas(value) or name in ("insert", "pop")):
        mutable = kind(value) in ("list", "dict", "frame") or is_estimator(value)
        return storing.mutate if mutable or is_a(value, "set", "deque", "Study") else None
    return None


def _function(call: Call) -> Any:
    name, home = call.name, call.home
    if call.function is input:
        return drawing.answer
    if home in ("_operator", "builtins") and name not in files.SAVES:
        return selecting.anything
    first = call.receiver if call.receiver and call.receiver.cut else call.arg(0)
    pool = name in ("Pool", "ThreadPool", "ProcessPoolExecutor")
    if pool and call.run.replay and home.startswith(("multiprocessing", "concurrent")):
        return pooling.without_processes
    if is_a(call.function, "Parallel"):
        return pooling.parallel
    if home.startswith("sklearn.") and not call.receiver:
        if name in selecting.SPLITTERS and call.args:
            return selecting.split
        if name in folding.HELPERS:
            return folding.cross_validate
    if home.startswith(("sklearn.metrics", "sklearn.calibration")) and len(call.args) > 2:
        if call.args[0].tag and call.args[0].tag.model and call.args[1].cut:
            return predicting.by_scorer
    if home in ("csv", "_csv") and name in ("reader", "DictReader"):
        return sources.read_lines
    if home in ("csv", "_csv") and name in ("writer", "DictWriter"):
        return files.note_writer
    if sources.is_reader(call):
        return _reader(call)
    if name in files.SAVES:
        return files.save
    if name in ("load", "load_model") and call.run.saved:
        return files.restore
    if home.startswith(("numpy.random", "random", "_random")):
        if name == "Random" and not call.args:
            return drawing.seeded
        rowwise = first and first.cut and first.origin() and kind(first.value) != "series"
        if name == "shuffle" and rowwise:
            return storing.shuffle
        if name in drawing.DRAWS and not (rowwise and name == "permutation"):
            return drawing.draw
    if home.startswith("pandas") and name in ("merge", "merge_asof"):
        return merging.merge
    if name in ("unique", "factorize") and first and first.cut:
        return drawing.vocabulary
    if home.startswith(("xgboost", "lightgbm")) and name in ("train", "cv") and not call.receiver:
        return containers.train if name == "train" else folding.boosted
    if home.startswith(CONTAINERS):
        return containers.contain
    return _quietly if home.startswith(MODEL_RUNNERS) else selecting.anything


def _reader(call: Call) -> Any:
    return files.read_back if files.saved_before(call) else sources.read


def identity(value: Any) -> Any:
    return value


def _opened(call: Call) -> Handler:
    """A value that is unpacked with `*`, or put in an f-string, leaves its tag behind."""
    holder = call.receiver
    assert holder
    call.extras = (*(holder.tag.nodes if holder.tag and not holder.cut else ()), *holder.extras)
    return (yield call.plain)


def _quietly(call: Call) -> Handler:
    result = yield call.quietly()
    deriving.derive(call, result)
    return result
