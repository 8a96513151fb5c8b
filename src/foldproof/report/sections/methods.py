"""The methods, in sentences. Counts and choices come from what ran, not from what was planned."""

from collections.abc import Iterator

from foldproof.report.document import Block, Paragraph
from foldproof.report.sections import modelling, validation
from foldproof.report.view import View
from foldproof.report.wording import capital, count, counted, joined, lower, p_value
from foldproof.spec.data import Band, Criterion, Derived
from foldproof.spec.study import Spec
from foldproof.text import listed


def data(view: View, spec: Spec) -> str:
    made = spec.data.synthetic
    generated = ""
    if made:
        how = f" by {made.method}" if made.method else ""
        fate = "left out" if made.exclude else "kept, and are also scored apart from the real ones"
        generated = f"The file holds rows generated{how}; they were {fate}"
    return joined(
        "A simulated stand-in replaced the data" if view.record.provenance.simulated else "",
        spec.data.source and f"Source: {spec.data.source}",
        spec.data.dates and f"Dates: {spec.data.dates}",
        generated,
    )


def _criterion(view: View, criterion: Criterion) -> str:
    if criterion.column is None:
        return "every predictor present"
    ends = {name: getattr(criterion, name) for name in ("at_least", "above", "at_most", "below")}
    tests = [f"{name.replace('_', ' ')} {end:g}" for name, end in ends.items() if end is not None]
    tests += [f"one of {', '.join(criterion.one_of)}"] if criterion.one_of else []
    tests += [f"none of {', '.join(criterion.none_of)}"] if criterion.none_of else []
    return f"{view.column(criterion.column)} {' and '.join(tests) or 'present'}"


def eligibility(view: View, spec: Spec) -> str:
    rules = "; ".join(_criterion(view, criterion) for criterion in spec.eligibility)
    return f"Eligible rows had {rules}." if rules else "No eligibility rule was applied."


def _derivation(view: View, name: str, derived: Derived) -> str:
    sources = [view.column(source) for source in derived.sources]
    match derived.kind:
        case "who_weight_for_height":
            older = "had no score" if derived.from_60_months == "no_score" else "kept that table"
            how = (
                "the WHO weight-for-length or weight-for-height z-score, from"
                f" {listed(sources)}; children of 60 months or more {older}"
            )
        case "log":
            how = f"the logarithm of {sources[0]}" + f" + {derived.offset:g}" * bool(derived.offset)
        case "extract":
            how = f"a part of {sources[0]}"
        case _:
            sign = {"ratio": "/", "product": "×", "difference": "−"}[derived.kind]
            how = f" {sign} ".join(sources) + f"^{derived.power:g}" * (derived.power != 1)
    label = view.column(name)
    return f"{'The column ' * (label == name)}{label} was derived as {how}"


def preparation(view: View, spec: Spec) -> str:
    contract = view.record.contract
    checked = ""
    if contract and contract.checks:
        found = counted(len(contract.breaches), "breach", "breaches")
        checked = (
            f"All rows were held to one data contract of {counted(contract.checks, 'check')},"
            f" which found {found if contract.breaches else 'no breach'}"
        )
    return joined(checked, *(_derivation(view, *entry) for entry in spec.data.derived.items()))


def _band(band: Band) -> str:
    return f"{'below' if band.below is not None else 'up to'} {band.end:g}"


def outcome(view: View) -> str:
    declared = view.spec.outcome if view.spec else None
    name = (declared and declared.label) or (view.record.target and view.record.target.column)
    classes = view.classes
    if declared and declared.bands:
        ends = [*map(_band, declared.bands), "the rest"]
        classes = [f"{label} ({end})" for label, end in zip(classes, ends, strict=True)]
    if view.kind == "continuous":
        form = "a number"
    elif view.kind == "binary":
        form = f"with {classes[1]} as the event and {classes[0]} as its absence"
    else:
        ordered = " ordered" * (view.kind == "ordinal")
        form = f"in {len(classes)}{ordered} classes: {listed(classes)}"
    sources = listed(map(view.column, declared.defined_by)) if declared else ""
    return joined(
        f"The outcome was {name}, {form}",
        f"Definition: {declared.definition}" if declared and declared.definition else "",
        sources and f"It is defined by {sources}",
    )


def predictors(view: View, spec: Spec) -> str:
    sentences = []
    for name in view.sets:
        columns = view.predictors(name)
        text = f"{counted(len(columns), 'predictor')} reached the models"
        if len(view.sets) > 1:
            text = f"In the set {name}, {text}"
        if dropped := spec.dropped(name):
            text += f"; {listed(map(view.column, dropped))} went before any preprocessing"
        elif len(columns) <= 20:
            text += f": {listed(map(view.column, columns), most=20)}"
        if source := spec.predictors[name].settings_from:
            text += f", and the settings tuned on {source} were reused"
        sentences.append(text if len(view.sets) > 1 else f"In all, {text}")
    return joined(*sentences)


def sample_size(view: View) -> str:
    by_method: dict[tuple[str, str], list[str]] = {}
    for size in view.record.sizes or ():
        if size.needed is not None:
            by_method.setdefault((size.purpose, size.method), []).append(
                f"{count(size.rows)} rows against a minimum of {count(size.needed)}"
                + f" ({lower(view.sample(size.sample))})" * (len(view.samples) > 1)
            )
    return view.text(
        joined(
            *(
                f"For {purpose} there were {listed(sizes)}, by {method}"
                for (purpose, method), sizes in by_method.items()
            )
        )
    )


def missing_data(view: View, spec: Spec) -> str:
    table, little = view.table("missingness"), view.table("little")
    gaps = table[table["missing"] != 0]
    found = "No predictor value was missing" if len(table) else ""
    if len(gaps):
        share = table["missing"].sum() / table["n"].sum()
        amount = f"{share:.0%}" if share >= 0.01 else "under 1%"
        found = f"Of {len(table)} predictors, {len(gaps)} had missing values"
        found += f", {amount} of all values" * bool(table["missing"].notna().all())
    test = ""
    if len(little := little.dropna(subset="p")):
        row = little.iloc[0]
        p = p_value(row["p"])
        test = (
            f"Little's test of missingness completely at random gave χ² = {row['statistic']:,.1f}"
            f" on {count(row['df'])} degrees of freedom (p {'= ' * (p[0] != '<')}{p})"
        )
    return joined(found, test, modelling.imputation(view, spec, bool(len(gaps))))


def explanation(view: View, spec: Spec) -> str:
    if not (explain := spec.explain):
        return ""
    rows = f"rows {view.within(explain.sample)}" if explain.sample else "development rows"
    sentences = []
    if explain.shap and (shap := view.record.tables.get("shap_values")) is not None:
        method = "Exact tree" if explain.shap.method == "tree" else "Permutation"
        sentences.append(f"{method} SHAP values were computed for {shap['row'].nunique():,} {rows}")
    if (lime := explain.lime) and len(view.table("lime_stability")):
        sentences.append(
            f"LIME was repeated with {lime.seeds} seeds for each explained case, with"
            f" {lime.samples:,} perturbed samples and {lime.terms} terms; stability is the mean"
            f" Jaccard overlap of the leading {lime.top}"
        )
    model = (
        f"The model explained was {view.the_model(explain.model)}, fitted on all development rows"
    )
    return joined(model, *sentences) if sentences else ""


def methods(view: View) -> Iterator[Block]:
    spec = view.spec
    parts: list[tuple[str, str, tuple[str, ...]]]
    if spec:
        bootstrap_only = all(split.kind == "bootstrap" for split in spec.splits.values())
        unmet = "The planned subgroups have no figures, as the bootstrap corrects only overall ones"
        unmet *= bootstrap_only and bool(spec.metrics.subgroups)
        parts = [
            (
                "Data",
                joined(data(view, spec), eligibility(view, spec), preparation(view, spec)),
                (),
            ),
            ("Outcome", outcome(view), ()),
            ("Predictors", predictors(view, spec), ("predictors",)),
            ("Sample size", sample_size(view), ("sample-size",)),
            ("Missing data", missing_data(view, spec), ()),
            ("Preprocessing", modelling.preprocessing(view, spec), ()),
            ("Models", modelling.models(view, spec), ("settings",)),
            ("Class imbalance", modelling.imbalance(view, spec), ()),
            ("Tuning", modelling.tuning(view, spec), ()),
            ("Model output", modelling.output(view), ()),
            (
                "Validation",
                joined(validation.design(view, spec), validation.clustering(view)),
                ("splits",),
            ),
            (
                "Measures",
                joined(validation.measures(view), validation.subgroups(view) or unmet),
                ("definitions",),
            ),
            ("Explanations", explanation(view, spec), ()),
        ]
    else:
        parts = [
            ("Predictions", modelling.predictions(view), ()),
            ("Outcome", outcome(view), ()),
            ("Sample size", sample_size(view), ("sample-size",)),
            (
                "Measures",
                joined(
                    validation.measures(view),
                    validation.subgroups(view),
                    validation.clustering(view),
                ),
                ("definitions",),
            ),
        ]
    for lead, text, see in parts:
        if text:
            yield Paragraph(capital(text), f"{lead}.", see)
