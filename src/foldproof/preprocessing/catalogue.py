"""The preprocessing steps that a spec can name."""

from importlib import import_module

from foldproof.errors import suggest
from foldproof.models.catalogue import SettingProblem
from foldproof.preprocessing.base import Transformer
from foldproof.preprocessing.cap import Cap
from foldproof.preprocessing.interact import Interact
from foldproof.preprocessing.resample import Resample
from foldproof.preprocessing.scale import Scale
from foldproof.preprocessing.spline import Spline
from foldproof.preprocessing.terms import CATEGORICAL, Types
from foldproof.spec import modelling

# Each method's module and class. They load on use, as some bring numba or scikit-learn's trees.
_IMPUTERS = {
    "median": ("impute", "MedianImputer"),
    "chained": ("impute", "ChainedStep"),
    "knn": ("impute_knn", "NeighbourImputer"),
    "forest": ("impute_forest", "ForestImputer"),
    "autoencoder": ("impute_autoencoder", "AutoencoderImputer"),
}


def make_step(step: modelling.Step, *, types: Types, outcome_kind: str, seed: int) -> Transformer:
    """An unfitted step. Columns that it names and the frame lacks are skipped."""
    match step:
        case modelling.Impute():
            imputer = _imputer(step.method, types)
            if hasattr(imputer, "random_state"):
                imputer.set_params(random_state=seed)
            if step.imputations > 1:
                imputer.set_params(sample_posterior=True)
            return imputer.set_params(**step.settings)
        case modelling.Scale():
            return Scale(step.columns, types)
        case modelling.Cap():
            return Cap(step.columns, step.quantiles, step.limits)
        case modelling.Spline():
            return Spline(step.columns, step.knots)
        case modelling.Interact():
            return Interact(step.pairs, types)
        case modelling.Select():
            from foldproof.preprocessing.select import Select

            return Select(step.method, step.keep, types, outcome_kind, seed)
        case modelling.Resample():
            return Resample(step.method, types, seed)
    raise TypeError(f"a step of kind {step.kind} is built by the runner")


def setting_problems(
    step: modelling.Step, *, types: Types | None = None, outcome_kind: str | None = None
) -> list[SettingProblem]:
    """What is wrong with a step, found without fitting it. `types` and `outcome_kind` find more.

    An imputer's problems are listed under the name in its `settings`, others under the step's key.
    """
    problems = []
    match step:
        case modelling.Impute():
            problems += _imputer_problems(step)
        case modelling.Cap():
            low, high = step.limits or step.quantiles
            if low is not None and high is not None and low >= high:
                key = "limits" if step.limits else "quantiles"
                problems.append((key, f"{low} is not below {high}", "give the lower one first"))
        case modelling.Spline(knots=list(knots)) if len(set(knots)) < len(knots):
            problems.append(("knots", "a knot is given twice", "give three or more distinct knots"))
        case modelling.Resample() if outcome_kind == "continuous":
            problems.append(("kind", "a continuous outcome has no classes", "remove this step"))
    if isinstance(step, modelling.Cap | modelling.Spline):
        problems += [
            ("columns", f"`{name}` holds categories, not numbers", "remove it from this step")
            for name in step.columns
            if (types or {}).get(name) in CATEGORICAL
        ]
    return problems


def _imputer(method: str, types: Types) -> Transformer:
    module, name = _IMPUTERS[method]
    return getattr(import_module(f"foldproof.preprocessing.{module}"), name)(types)


def _imputer_problems(step: modelling.Impute) -> list[SettingProblem]:
    # Seeds and draws are the runner's: a stated seed would make every imputation the same.
    reserved = ("types", "random_state", "sample_posterior")
    known = [name for name in _imputer(step.method, {}).get_params() if name not in reserved]
    problems = []
    for name, value in step.settings.items():
        if name not in known:
            remedy = suggest(name, known) if known else "remove it"
            problems.append((name, f"the {step.method} imputer has no setting `{name}`", remedy))
            continue
        try:
            _imputer(step.method, {}).set_params(**{name: value})._validate_params()
        except ValueError as error:
            problems.append((name, str(error), f"change `{name}`"))
    return problems
