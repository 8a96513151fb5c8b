"""The methods' sentences on preprocessing, models and tuning."""

from pathlib import PurePath

from foldproof.report.view import View, metric_label
from foldproof.report.wording import counted, joined, lower, settings_text
from foldproof.spec.modelling import Model, Step
from foldproof.spec.references import all_steps
from foldproof.spec.study import Spec
from foldproof.text import listed

IMPUTERS = {
    "median": "median or mode",
    "knn": "nearest neighbours",
    "chained": "chained equations",
    "forest": "iterative random forest",
    "autoencoder": "denoising autoencoder",
}
FAMILIES = {
    "regression": "unpenalised",
    "linear_svm": "a linear support vector machine",
    "svm": "a kernel support vector machine",
    "random_forest": "a random forest",
    "xgboost": "gradient-boosted trees",
    "expectile_forest": "a forest of expectile regression trees",
}
FITTED_ON = {
    "training": "within each training set",
    "all": "on all rows, evaluation rows included",
    "each_sample": "on each sample apart, evaluation rows included",
}
SAMPLERS = {"smote": "SMOTE", "oversample": "oversampling", "undersample": "undersampling"}


def _step(view: View, step: Step) -> str:
    columns = listed(map(view.column, getattr(step, "columns", None) or ()))
    fitted = FITTED_ON[step.fit_on]
    match step.kind:
        case "impute":
            return f"imputation by {IMPUTERS[step.method]}, fitted {fitted}"
        case "scale":
            return f"standardisation of {columns or 'all predictors'}, fitted {fitted}"
        case "cap" if step.limits:
            ends = zip(("no less", "no more"), step.limits, strict=True)
            limits = [f"{words} than {end:g}" for words, end in ends if end is not None]
            return f"capping of {columns} to {listed(limits)}"
        case "cap":
            return f"capping of {columns} at quantiles {listed(step.quantiles)}, found {fitted}"
        case "spline" if isinstance(step.knots, list):
            return f"restricted cubic splines of {columns}, with knots at {listed(step.knots)}"
        case "spline":
            return f"restricted cubic splines of {columns}, with {step.knots} knots placed {fitted}"
        case "interact":
            return f"the interactions {listed(' × '.join(pair) for pair in step.pairs)}"
        case "select":
            kept = f" of {step.keep} predictors" * (step.method == "univariate")
            return f"{step.method} selection{kept}, {fitted}"
        case "resample":
            return f"{SAMPLERS[step.method]} {fitted}"
    return f"{step.path}, fitted {fitted}"


def imputation(view: View, spec: Spec, gaps: bool) -> str:
    step = next((step for _, step in all_steps(spec) if step.kind == "impute"), None)
    if step is None:
        if any(criterion.complete_cases for criterion in spec.eligibility):
            return "Only complete cases were analysed."
        return "Missing values were passed to the models as missing." * gaps
    given = {"never": "without the outcome", "training": "with the training rows' outcomes"}
    settings = f" ({settings_text(step.settings)})" * bool(step.settings)
    compared = len(view.table("imputers"))
    return joined(
        f"Missing values were imputed by {IMPUTERS[step.method]}{settings}, fitted"
        f" {FITTED_ON[step.fit_on]}, {given.get(step.outcome, 'with all outcomes')}",
        f"There were {step.imputations} imputations, with the model fitted to each"
        * (step.imputations > 1),
        f"A comparison of {compared} imputers on training rows is reported; it chose nothing"
        * bool(compared),
    )


def preprocessing(view: View, spec: Spec) -> str:
    shared = [_step(view, step) for step in spec.preprocessing]
    own: dict[str, list[str]] = {}
    for name, model in spec.models.items():
        if model.preprocessing:
            steps = "; ".join(_step(view, step) for step in model.preprocessing)
            own.setdefault(steps, []).append(view.the_model(name))
    used = {column for name in view.sets for column in view.predictors(name)}
    types = {spec.data.columns[name].type for name in used if name in spec.data.columns}
    several = len(spec.models) > 1
    return joined(
        "Nominal predictors were coded as indicators" * ("nominal" in types),
        "Ordinal predictors were coded by rank" * ("ordinal" in types),
        f"{'All models' if several else 'The model'} had {'; then '.join(shared)}" * bool(shared),
        *(
            f"For {listed(names)}, {'further ' * bool(shared)}preprocessing was {steps}"
            for steps, names in own.items()
        ),
        "No transformation was learned or stated" * (not shared and not own),
    )


def _penalty(view: View, model: Model) -> str:
    """By scikit-learn's l1_ratio, whose default differs between its two estimators."""
    stated = model.settings.get("l1_ratio", 0.5 if view.kind == "continuous" else 0)
    older = model.grid.get("penalty") or [model.settings.get("penalty")]
    ratios = model.grid.get("l1_ratio") or [stated]
    names = {0: "ridge", 1: "lasso", "l2": "ridge", "l1": "lasso"}
    used = (names.get(value, "elastic-net") for value in (older if any(older) else ratios))
    return f"with {' or '.join(dict.fromkeys(used))} shrinkage"


def _model(view: View, model: Model) -> str:
    members = listed(map(view.the_model, model.members))
    if model.kind == "voting":
        return f"the mean of the predictions of {members}"
    if model.kind == "stack":
        meta = "neural network" if model.meta == "neural" else "regression"
        inputs = model.meta_inputs.replace("_", "-")
        return f"a {meta} trained on the {inputs} predictions of {members}"
    text = FAMILIES.get(model.kind, f"the estimator {model.path}")
    if model.kind == "penalised":
        text = f"a linear model {_penalty(view, model)}"
    if model.calibrate:
        text += (
            f", with {model.calibrate.method} calibration on {model.calibrate.folds} inner folds"
        )
    return text


def models(view: View, spec: Spec) -> str:
    described = []
    for name in view.models:
        model, label = spec.models[name], view.the_model(name)
        gloss = _model(view, model)
        described.append(
            label if gloss.endswith(label.removeprefix("the ")) else f"{label} ({gloss})"
        )
    return f"The {'models were' if len(described) > 1 else 'model was'} {listed(described, 50)}."


def rebalanced(spec: Spec) -> list[str]:
    """The models that were trained with class weights or on resampled rows."""
    return [
        name
        for name, model in spec.models.items()
        if model.class_weight
        or any(step.kind == "resample" for step in (*spec.preprocessing, *model.preprocessing))
    ]


def imbalance(view: View, spec: Spec) -> str:
    if view.kind == "continuous":
        return ""
    if not (names := rebalanced(spec)):
        made = ", though the file itself holds generated rows" * ("synthetic" in view.subsets)
        return f"No class weights or resampling were used{made}."
    weighted = [view.the_model(name) for name in names if spec.models[name].class_weight]
    samplers = [_step(view, step) for _, step in all_steps(spec) if step.kind == "resample"]
    raw = [view.the_model(name) for name in names if not spec.models[name].calibrate]
    return joined(
        f"Classes were weighted inversely to their frequency in {listed(weighted)}"
        * bool(weighted),
        f"Rows were rebalanced by {listed(dict.fromkeys(samplers))}" * bool(samplers),
        f"No recalibration followed for {listed(raw)}" if raw else "Recalibration followed",
    )


def tuning(view: View, spec: Spec) -> str:
    table = view.table("tuning")
    if table.empty:
        return "No settings were tuned."
    searches = [
        f"{view.the_model(name)} ({counted(rows['settings'].nunique(), 'candidate')} for"
        f" {listed(spec.models[name].grid) or 'its settings'})"
        for name, rows in table.groupby("model", sort=False)
    ]
    plan = spec.tuning
    folds = f"{plan.folds}-fold cross-validation" + f", repeated {plan.repeats} times," * (
        plan.repeats > 1
    )
    how = f"by {folds} within each training set"
    if plan.rows == "evaluation":
        how = "on the same rows that gave the reported figures, which flatters them"
    ranks = plan.rank_by or [table["metric"].iloc[0]]
    return joined(
        f"Settings were chosen {how}: {listed(searches)}",
        f"Candidates were ranked by {', then '.join(lower(metric_label(m)) for m in ranks)}",
    )


def output(view: View) -> str:
    if view.kind == "continuous":
        return "Each model gives a predicted value of the outcome."
    if view.kind != "binary":
        ranked = set(view.table("metrics", metric="macro_auc")["model"])
        bare = listed(view.the_model(name) for name in view.models if name not in ranked)
        return "Each model gives a predicted class and a probability for each class" + (
            f", except {bare}, with no probabilities." if bare else "."
        )
    rule = view.spec and view.spec.threshold
    cut = "No threshold was chosen from the data"
    if rule and rule.at is not None:
        cut = f"The event was predicted from a risk of {rule.at:g}, stated in the protocol"
    elif rule:
        aims = {"youden": "maximise Youden's index", "f1": "maximise F1"}
        aim = aims.get(rule.method, f"reach a sensitivity of {rule.target:g}")
        cut = f"A threshold was chosen on {rule.rows} rows to {aim}"
    stated = listed(thresholds(view))
    risks = set(view.table("metrics", metric="auc")["model"])
    bare = listed(view.the_model(name) for name in view.models if name not in risks)
    return joined(
        f"Each model gives the risk of {view.level(view.classes[1])}"
        + f", except {bare}, with labels alone" * bool(bare)
        if risks
        else "Each model gives a label, and no risk",
        cut,
        f"Figures are given at stated risks of {stated}" * bool(stated),
    )


def thresholds(view: View) -> list[str]:
    names = view.table("metrics")["metric"].unique()
    return sorted({name.partition("@")[2] for name in names if "@" in name}, key=float)


def predictions(view: View) -> str:
    if not view.spec:
        return (
            f"Predictions were read from {PurePath(view.record.subject).name}; how they were made"
            " was not observed."
        )
    return (
        "Each evaluated prediction came from the pipeline as fitted for its split. The command"
        " foldproof predict applies the final pipeline to new rows."
    )
