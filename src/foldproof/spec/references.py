"""Checks that the sections of a spec agree with each other."""

from collections.abc import Collection, Iterable, Iterator

from foldproof.errors import Problem, suggest
from foldproof.spec.modelling import Step
from foldproof.spec.study import Protocol, Spec

Fault = tuple[str, str, str]
ONE_TRAINING_SET = ("holdout", "later", "external", "apparent")


def reference_problems(protocol: Protocol) -> list[Problem]:
    spec = protocol.spec
    faults = (*_predictor_sets(spec), *_splits(spec), *_models(spec), *_steps(spec), *_rest(spec))
    return located(protocol, faults)


def located(protocol: Protocol, faults: Iterable[Fault]) -> list[Problem]:
    return [protocol.problem(k, f"{k}: {text}", fix) for k, text, fix in dict.fromkeys(faults)]


def all_steps(spec: Spec) -> Iterator[tuple[str, Step]]:
    """Each preprocessing step, shared or a model's own, with its key."""
    for i, step in enumerate(spec.preprocessing):
        yield f"preprocessing.{i}", step
    for name, model in spec.models.items():
        for i, step in enumerate(model.preprocessing):
            yield f"models.{name}.preprocessing.{i}", step


def _known(key: str, name: str | None, names: Collection[str], what: str) -> Iterator[Fault]:
    if name is not None and name not in names:
        remedy = suggest(name, names) if names else "remove the key"
        yield key, f"there is no {what} called {name!r}", remedy


def _predictor_sets(spec: Spec) -> Iterator[Fault]:
    above: list[str] = []
    for name, chosen in spec.predictors.items():
        for field in ("based_on", "settings_from"):
            key = f"predictors.{name}.{field}"
            yield from _known(key, getattr(chosen, field), above, "earlier set")
        above.append(name)


def _splits(spec: Spec) -> Iterator[Fault]:
    sources = [
        name
        for name, split in spec.splits.items()
        if split.kind in ONE_TRAINING_SET and not split.settings_from
    ]
    for name, split in spec.splits.items():
        key = f"splits.{name}"
        what = "tuned sample with a single training set"
        yield from _known(f"{key}.settings_from", split.settings_from, sources, what)
        if split.kind == "later" and not spec.data.time:
            yield key, "a later sample needs a time column", "name it in `data.time`"


def _models(spec: Spec) -> Iterator[Fault]:
    single = [name for name, model in spec.models.items() if not model.combines]
    for name, model in spec.models.items():
        key = f"models.{name}"
        for member in model.members:
            yield from _known(f"{key}.members", member, single, "single model")
        if model.kind == "expectile_forest" and spec.outcome.kind not in ("ordinal", "binary"):
            yield key, "the expectile forest needs ordered classes", "set `outcome.kind: ordinal`"
        if model.class_weight == "balanced_subsample" and model.kind != "random_forest":
            yield f"{key}.class_weight", "only a random forest has subsamples", "use `balanced`"
        needs_classes = model.class_weight or model.calibrate or model.meta == "neural"
        if needs_classes and spec.outcome.kind == "continuous":
            text = "class weights, calibration and the neural meta-learner need classes"
            yield key, text, "remove them for a continuous outcome"


def _steps(spec: Spec) -> Iterator[Fault]:
    resampled, imputes_later = False, spec.imputation is not None
    for key, step in all_steps(spec):
        shared = key.startswith("preprocessing")
        if step.kind == "resample" and spec.outcome.kind == "continuous":
            yield key, "resampling needs classes", "remove the step"
        if step.kind == "resample" and step.fit_on == "each_sample":
            yield key, "resampling is fitted on `training` or `all` rows", "change `fit_on`"
        if step.kind == "impute" and not (shared and step is spec.imputation):
            yield key, "a study imputes once, for all models", "keep one step, in `preprocessing`"
        if step.kind == "impute" and step.compare and spec.outcome.kind == "continuous":
            yield key, "imputers are compared with a classifier", "remove `compare`"
        if shared and step.kind not in ("impute", "cap", "import") and imputes_later:
            text = f"{step.kind} would work on values that are still missing"
            yield key, text, "move `impute` above it; imputers standardise for themselves"
        imputes_later = imputes_later and step.kind != "impute"
        if step.fit_on == "all" and (resampled or not shared):
            remedy = "move it to `preprocessing`, above any resampling"
            yield key, "a step in this place cannot see all rows", remedy
        resampled = resampled or (step.kind == "resample" and step.fit_on == "training")


def _rest(spec: Spec) -> Iterator[Fault]:
    if spec.data.file and spec.data.builtin:
        yield "data.builtin", "the data has two sources", "keep either `file` or `builtin`"
    yield from _known("metrics.reference", spec.metrics.reference, spec.models, "model")
    if spec.explain:
        yield from _known("explain.model", spec.explain.model, spec.models, "model")
        apart = [n for n, split in spec.splits.items() if split.kind in ("later", "external")]
        yield from _known("explain.sample", spec.explain.sample, apart, "later or external sample")
    for key, used in (
        ("threshold", spec.threshold),
        ("metrics.thresholds", spec.metrics.thresholds),
    ):
        if used and spec.outcome.kind != "binary":
            yield key, "thresholds need a binary outcome", "remove the key"
