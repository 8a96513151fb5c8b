"""Finds what would stop a study half-way, before any training."""

import json
from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np

from foldproof.errors import Problem, suggest
from foldproof.models import catalogue as models
from foldproof.preprocessing import catalogue as steps
from foldproof.runner.study import Study
from foldproof.runner.tuning import candidates_of
from foldproof.runner.workflow import rank_by
from foldproof.spec.modelling import Model
from foldproof.spec.references import Fault, all_steps, located
from foldproof.spec.study import Protocol, Spec
from foldproof.stats.metrics import METRICS, describe

MOST_FITS = 2_000_000
_TREES = ("random_forest", "xgboost", "expectile_forest")


def spec_problems(protocol: Protocol) -> list[Problem]:
    spec = protocol.spec
    faults = (*_settings(spec), *_extras(spec), *_metrics(spec), *_risks_needed(spec))
    return located(protocol, faults)


def data_problems(study: Study) -> list[Problem]:
    return located(study.protocol, (*_steps(study), *_drops(study), *_gaps(study)))


def size_problems(study: Study) -> list[Problem]:
    """Needs the splits, and so the duplicates that they keep together."""
    return located(study.protocol, _size(study))


def rare_class_notes(study: Study) -> list[str]:
    spec, outcome = study.spec, study.cohort.outcome[study.cohort.development]
    folds = max(getattr(split, "folds", 2) for split in spec.splits.values())
    counts = {name: int((outcome == code).sum()) for code, name in enumerate(study.target.classes)}
    return [
        f"Class {name} has fewer development rows than the {folds} folds, so some folds hold none."
        " It stays a class: figures are pooled over folds, a model that never saw it gives it no"
        " probability, and its own figures are very uncertain."
        for name, count in counts.items()
        if count < folds
    ]


def new_level_notes(study: Study) -> list[str]:
    notes = []
    for sample, rows in study.cohort.set_aside.items():
        for name, learned in study.learned_levels.items():
            found = study.cohort.table[name].take(rows).dropna().unique()
            if new := [level for level in found if level not in learned]:
                notes.append(
                    f"Sample {sample} has levels of {name} that no development row has:"
                    f" {', '.join(new[:10])}. No model learned them; a regression gives them its"
                    " reference level's effect."
                )
    return notes


def _settings(spec: Spec) -> Iterator[Fault]:
    for name, model in spec.models.items():
        if model.kind in ("import", "voting"):
            continue
        kind = model.meta if model.kind == "stack" else model.kind
        first = {setting: values[0] for setting, values in model.grid.items()}
        # Each value once, beside the first of the others.
        tried = [first | {s: value} for s, values in model.grid.items() for value in values[1:20]]
        for tuned in {json.dumps(t): t for t in (first, *tried)}.values():
            found = models.setting_problems(
                kind, spec.outcome.kind, model.settings | tuned, class_weight=model.class_weight
            )
            for setting, text, fix in found:
                section = "grid." if setting in tuned else "settings." * (setting in model.settings)
                yield f"models.{name}.{section}{setting}", text, fix


def _extras(spec: Spec) -> Iterator[Fault]:
    keys = [f"models.{n}.meta" for n, m in spec.models.items() if m.meta == "neural"]
    for key, step in all_steps(spec):
        if step.kind == "impute" and "autoencoder" in (step.method, *step.compare):
            keys.append(key)
    if keys and find_spec("tensorflow") is None:
        fix = 'run `pip install ".[neural]"` in foldproof\'s folder'
        yield from ((key, "this needs TensorFlow, which is not installed", fix) for key in keys)


def _metrics(spec: Spec) -> Iterator[Fault]:
    kind = spec.outcome.kind
    no_labels = (
        kind == "binary" and not spec.threshold and all(map(_gives_risks, spec.models.values()))
    )
    known = [name for name, metric in METRICS.items() if kind in metric.kinds]
    for key, names in (
        ("metrics.headline", spec.metrics.headline),
        ("tuning.rank_by", rank_by(spec)),
    ):
        for name in names:
            try:
                metric = describe(name)
            except KeyError:
                metric = None
            if metric is None or kind not in metric.kinds:
                yield key, f"a {kind} outcome has no metric called {name!r}", suggest(name, known)
            elif key == "tuning.rank_by":
                if metric.higher_is_better is None:
                    yield key, f"{name} is best at neither end", "rank by log_loss or brier"
                elif metric.needs == "labels" and spec.threshold and spec.threshold.at is None:
                    text = f"{name} needs a threshold, which is chosen only after the settings"
                    yield key, text, "rank by log_loss, auc, or a figure such as net_benefit@0.1"
            elif "@" in name:
                if float(name.partition("@")[2]) not in spec.metrics.thresholds:
                    yield key, f"{name} needs its threshold", "list it in `metrics.thresholds`"
            elif metric.needs == "labels" and no_labels:
                yield key, f"{name} needs a threshold", "add `threshold: {at: 0.5}`, or your own"


def _gives_risks(model: Model) -> bool:
    return model.kind not in ("svm", "linear_svm") or model.calibrate is not None


def _risks_needed(spec: Spec) -> Iterator[Fault]:
    explain = spec.explain
    if explain and explain.shap and explain.shap.method == "tree":
        explained = spec.models[explain.model]
        if explained.kind not in _TREES or explained.calibrate:
            text = "tree SHAP needs a forest or boosted trees, with no recalibration"
            yield "explain.shap.method", text, "use `permutation`"
    if spec.outcome.kind == "continuous":
        return
    members = {member for model in spec.models.values() for member in model.members}
    ranks = rank_by(spec)[0]
    by_risk = ranks in METRICS and METRICS[ranks].needs == "probabilities"
    for name, model in spec.models.items():
        needed = name in members or spec.threshold or (explain and explain.model == name)
        if not _gives_risks(model) and (needed or (model.grid and by_risk)):
            text = "this model gives no probabilities, and the protocol uses them"
            yield f"models.{name}", text, "add `calibrate: {method: sigmoid}` to it"


def _steps(study: Study) -> Iterator[Fault]:
    types, kind = study.cohort.types, study.spec.outcome.kind
    for key, step in all_steps(study.spec):
        if step.kind != "import":
            section = "settings." if step.kind == "impute" else ""
            for name, text, fix in steps.setting_problems(step, types=types, outcome_kind=kind):
                yield f"{key}.{section}{name}", text, fix


def _drops(study: Study) -> Iterator[Fault]:
    for name, chosen in study.spec.predictors.items():
        if chosen.based_on:
            base = study.cohort.predictors[chosen.based_on]
            for column in (column for column in chosen.drop if column not in base):
                text = f"{chosen.based_on} has no predictor called {column!r}"
                yield f"predictors.{name}.drop", text, suggest(column, base)


def _gaps(study: Study) -> Iterator[Fault]:
    spec, cohort = study.spec, study.cohort
    if any(step.kind in ("impute", "import") for step in spec.preprocessing):
        return
    gappy = [
        c for c in study.predictors if cohort.table[c].isna().to_numpy()[cohort.eligible].any()
    ]
    if not gappy:
        return
    listed = ", ".join(gappy[:5]) + (f" and {len(gappy) - 5} more" if len(gappy) > 5 else "")
    fix = (
        "add `{kind: impute}` to `preprocessing`, or a `complete_cases` criterion to `eligibility`"
    )
    for name, model in spec.models.items():
        own = any(step.kind == "import" for step in model.preprocessing)
        if not (own or model.combines or model.path or models.accepts_missing(model.kind)):
            yield f"models.{name}", f"this model cannot take the missing values in {listed}", fix
    if spec.explain and spec.explain.lime:
        yield "explain.lime", f"LIME cannot take the missing values in {listed}", fix


def _inner_folds(study: Study) -> Iterator[Fault]:
    spec = study.spec
    wanted = {
        f"models.{name}.calibrate.folds": model.calibrate.folds
        for name, model in spec.models.items()
        if model.calibrate
    }
    searches = any(model.grid or model.kind == "stack" for model in spec.models.values())
    compares = spec.imputation and spec.imputation.compare
    if searches or compares or (spec.threshold and spec.threshold.at is None):
        wanted["tuning.folds"] = spec.tuning.folds
    if not wanted:
        return
    partitions = (partition for sample in study.samples.values() for partition in sample)
    fewest = min(np.count_nonzero(np.bincount(study.units[p.train])) for p in partitions)
    for key, folds in wanted.items():
        if folds > fewest:
            text = (
                f"a training set has {fewest} independent rows or groups, too few for {folds} folds"
            )
            yield key, text, "use fewer folds"


def _size(study: Study) -> Iterator[Fault]:
    spec, cohort = study.spec, study.cohort
    if len(np.unique(cohort.outcome[cohort.development])) < 2:
        yield "outcome", "the development rows all have the same outcome", "check `eligibility`"
        return
    yield from _inner_folds(study)
    inner = spec.tuning.folds * spec.tuning.repeats if spec.tuning.rows == "training" else 1
    each = sum(1 + inner * len(candidates_of(model)) for model in spec.models.values())
    fits = each * len(spec.predictors) * sum(map(len, study.samples.values()))
    if fits > MOST_FITS:
        text = f"the protocol asks for {fits:,} fits, and the limit is {MOST_FITS:,}"
        yield "splits", text, "use fewer repeats, resamples or candidates"
