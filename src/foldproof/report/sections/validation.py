"""The methods' sentences on how performance was estimated and measured."""

from foldproof.report.view import View, metric_label
from foldproof.report.wording import count, joined, lower
from foldproof.spec.study import Spec
from foldproof.text import listed


def _split(view: View, spec: Spec, name: str) -> str:
    split = spec.splits[name]
    folds = view.table("splits", sample=name)["fold"].nunique()
    stratified = "stratified " * (getattr(split, "stratify", False) and view.kind != "continuous")
    match split.kind:
        case "folds":
            repeats = view.repeats(name) or split.repeats
            text = f"{stratified}{folds or split.folds}-fold cross-validation"
            text += f", repeated {repeats} times" * (repeats > 1)
        case "holdout":
            text = f"a {stratified}random hold-out of {split.share:.0%} of the development rows"
        case "bootstrap":
            done = view.table("optimism", sample=name)["resamples"]
            resamples = count(done.max() if len(done) else split.resamples)
            text = f"the optimism bootstrap, repeating the whole pipeline in {resamples} resamples"
        case "later":
            when = f"from {split.start}" if split.start else listed(split.values or ())
            text = f"a later sample ({spec.data.time} {when}), kept out of all development"
        case "external":
            text = f"an external sample ({split.file})"
        case "centres":
            text = f"leaving out each of {folds} centres ({view.column(split.column)}) in turn"
        case "apparent":
            text = "the training rows themselves, which overstates it"
    if spec.data.group and hasattr(split, "groups_together"):
        text += f", with the rows of one {spec.data.group} {'not ' * (not split.groups_together)}"
        text += "kept together"
    if split.settings_from:
        text += f", with settings frozen from the {lower(view.sample(split.settings_from))}"
    return text


def design(view: View, spec: Spec) -> str:
    ways = [f"by {_split(view, spec, name)}" for name in view.samples]
    return f"Performance was estimated {'; and '.join(ways)}."


def clustering(view: View) -> str:
    if (pooled := view.table("centres_pooled")).empty:
        return ""
    predicted = pooled["predicted_low"].notna().any()
    return (
        "The centres' figures were pooled in a random-effects model (REML, with Hartung and"
        " Knapp's interval), with τ²"
        + (", I² and a 95% prediction interval for a new centre." if predicted else " and I².")
    )


def subgroups(view: View) -> str:
    columns = dict.fromkeys(s.partition("=")[0] for s in view.subsets if "=" in s)
    return joined(
        columns and f"Performance was also estimated by {listed(map(view.column, columns))}" or ""
    )


def measures(view: View) -> str:
    spec = view.spec
    names = {
        "delong": "DeLong's test for the AUC",
        "bootstrap": "paired bootstrap differences",
        "paired_t": "the paired t-test over folds",
        "corrected_t": "the t-test with Nadeau and Bengio's correction",
    }
    tests = [text for name, text in names.items() if len(view.table("comparisons", test=name))]
    unit = "whole groups" if view.groups else "rows"
    unit += f" ({spec.data.group})" if spec and view.groups else ""
    resamples = f"{spec.metrics.resamples:,} " if spec else ""
    folded = spec and any(split.kind in ("folds", "centres") for split in spec.splits.values())
    repeated = [sample for sample in view.samples if view.repeats(sample) > 1]
    single = [s for s in view.samples if s not in view.groups and s not in repeated]
    if set(view.models) == set(view.out_of_bag):
        single = [sample for sample in single if view.table("optimism", sample=sample).empty]
    delong = single and view.kind == "binary" and view.measured(["auc"]) and view.imputations == 1
    corrected = len(view.table("optimism", out_of_bag=False))
    return joined(
        f"The main measures were {listed(lower(metric_label(name)) for name in view.headline)}",
        f"Unless stated otherwise, 95% intervals come from {resamples}bootstrap"
        f" resamples of {unit}, with the fitted models held fixed",
        f"An AUC has DeLong's interval {listed(map(view.within, single))}" * bool(delong),
        "The imputations' figures and intervals were pooled by Rubin's rules"
        * (view.imputations > 1),
        "A figure corrected for optimism has its apparent interval, shifted by the optimism"
        * bool(corrected),
        "Subtracting the optimism fails for a model that can memorise its training rows, so"
        f" {listed(map(view.the_model, view.out_of_bag))} had instead the mean and percentiles of"
        " the scores on the rows that each resample left out" * bool(view.out_of_bag),
        "Cross-validated figures pool the folds' predictions" * bool(folded),
        "Repeats are averaged, and a row's repeated predictions are resampled together"
        * bool(repeated),
        f"Models were compared by {listed(tests)}" * bool(tests),
    )
