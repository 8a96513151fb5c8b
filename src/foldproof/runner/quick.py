"""The same protocol on less: fewer repeats, trees, candidates and resamples."""

from typing import Any

from foldproof.spec.modelling import Model
from foldproof.spec.study import Spec

TREES = 25
CANDIDATES = 5
_SIZES = {"n_estimators": TREES, "epochs": 10}


def shrunk(spec: Spec, candidates: int = CANDIDATES) -> Spec:
    changes: dict[str, Any] = {
        "splits": {n: _at_most(s, repeats=1, resamples=20) for n, s in spec.splits.items()},
        "models": {n: _smaller(model, candidates) for n, model in spec.models.items()},
        "preprocessing": [_at_most(step, imputations=2) for step in spec.preprocessing],
        "tuning": _at_most(spec.tuning, repeats=1, folds=3),
        "metrics": _at_most(spec.metrics, resamples=100),
    }
    if explain := spec.explain:
        shap = explain.shap and _at_most(explain.shap, rows=20, background=10)
        lime = explain.lime and _at_most(explain.lime, cases=4, seeds=3, samples=500)
        changes["explain"] = explain.model_copy(update={"shap": shap, "lime": lime})
    return spec.model_copy(update=changes)


def _at_most(section: Any, **limits: int) -> Any:
    capped = {k: min(getattr(section, k), v) for k, v in limits.items() if hasattr(section, k)}
    return section.model_copy(update=capped)


def _smaller(model: Model, candidates: int) -> Model:
    settings, grid, room = dict(model.settings), {}, candidates
    if model.kind in ("random_forest", "xgboost", "expectile_forest"):
        settings.setdefault("n_estimators", TREES)
    if model.kind == "stack" and model.meta == "neural":
        settings.setdefault("epochs", _SIZES["epochs"])
    for name, values in model.grid.items():
        if name in _SIZES:
            settings[name] = values[0]
            continue
        if len(values) > room:
            values = [values[0], values[-1]] if room > 1 else values[:1]
        grid[name], room = values, room // len(values)
    for name, most in _SIZES.items():
        if isinstance(settings.get(name), int):
            settings[name] = min(settings[name], most)
    if model.grid and not grid:
        # The search itself must still happen, for the audit to see where it looks.
        name = next(iter(model.grid))
        grid[name] = sorted({max(1, settings[name] // 2), settings.pop(name)})
    return model.model_copy(update={"settings": settings, "grid": grid})
