"""What a record can say for each TRIPOD+AI item. An item not named here is the authors' alone."""

from dataclasses import dataclass, replace
from typing import Literal

from foldproof.report.sections import methods, modelling, participants, summary, validation
from foldproof.report.view import View
from foldproof.report.wording import joined
from foldproof.spec.study import Spec
from foldproof.text import listed

Status = Literal["from-run", "from-spec", "author-supplied", "partial", "missing", "not-applicable"]


@dataclass(frozen=True)
class Evidence:
    status: Status = "missing"
    text: str = ""
    see: tuple[str, ...] = ()
    # What the authors have still to say.
    needs: str = ""


def _found(status: Status, text: str | None, *see: str, needs: str = "") -> Evidence:
    if not text:
        return Evidence()
    return Evidence("partial" if needs else status, joined(text), see, needs)


def _run(text: str | None, *see: str, needs: str = "") -> Evidence:
    return _found("from-run", text, *see, needs=needs)


def _spec(text: str | None, *see: str, needs: str = "") -> Evidence:
    return _found("from-spec", text, *(see or ("methods",)), needs=needs)


def gather(view: View) -> dict[str, Evidence]:
    if not view.samples:
        return {}
    found = _of_results(view)
    if view.spec:
        return found | _of_protocol(view, view.spec)
    return {
        name: replace(evidence, status="from-run") if evidence.status == "from-spec" else evidence
        for name, evidence in found.items()
    }


def _of_results(view: View) -> dict[str, Evidence]:
    def has(table: str, **where: str) -> bool:
        return not view.table(table, **where).empty

    groups, centres = validation.subgroups(view), validation.clustering(view)
    no_centres = Evidence("not-applicable", "Performance was not assessed by centre.")
    not_updated = Evidence("not-applicable", "No model was revised after its evaluation.")
    main = summary.main_result(view)
    sizes = view.record.sizes or []
    calculated = {size.purpose for size in sizes if size.needed is not None}
    wanted = {"development", "validation"} if view.spec else {"validation"}
    enough = wanted <= calculated and all(size.rows >= (size.needed or 0) for size in sizes)
    return {
        "8a": _spec(methods.outcome(view), needs="how and when it was assessed, and why"),
        "10": _run(
            methods.sample_size(view),
            "sample-size",
            needs="" if enough else "why these numbers suffice",
        ),
        "12d": _spec(centres) if centres else no_centres,
        "12e": _spec(validation.measures(view), "definitions", needs="why these measures"),
        "12f": not_updated,
        "12g": _run(modelling.predictions(view), "provenance", needs="" if view.spec else "how"),
        "14": _spec(groups, "subgroups", needs="what was done about fairness, and why"),
        "20a": _run(
            participants.numbers(view),
            *("flow", "selection", "participants"),
            needs="" if view.spec else "how these rows were selected",
        ),
        "20b": _run(
            "Characteristics and missing values are tabulated" * has("descriptive"),
            *("characteristics", "predictors"),
        ),
        "20c": _run(
            "Case mix is tabulated for each sample" * has("descriptive", by="sample"), "case-mix"
        ),
        "21": _run(
            "Rows, by class, are given for each training and evaluation set" * has("splits"),
            *("split-sizes", "splits"),
            needs="the numbers in the inner tuning folds" * has("tuning"),
        ),
        "23a": _run(
            joined(main, groups),
            *("performance", "subgroups", "calibration"),
            needs="" if groups else "performance in key subgroups",
        ),
        "23b": _run(centres, "centres-pooled", "centres") if centres else no_centres,
        "24": not_updated,
        "A6": _spec(methods.outcome(view)),
        "A8": _spec(validation.measures(view).partition(". ")[0]),
        "A9": _run(participants.numbers(view), "abstract"),
        "A11": _run(main, "headline"),
    }


def _of_protocol(view: View, spec: Spec) -> dict[str, Evidence]:
    kinds = {split.kind for split in spec.splits.values()}
    equations = view.table("coefficients")[["predictor_set", "model"]].drop_duplicates()
    tables = [f"coefficients-{chosen}-{model}" for chosen, model in equations.to_numpy()]
    entry, design = methods.eligibility(view, spec), validation.design(view, spec)
    missing = methods.missing_data(view, spec)
    fitted = joined(modelling.models(view, spec), modelling.tuning(view, spec), design)
    title = _spec(spec.title, "abstract", needs="that it names design, population and outcome")
    found = {
        "1": title,
        "2": _run(
            "An abstract is drafted from the run",
            *("abstract", "tripod-abstract"),
            needs="the open items of the checklist for abstracts",
        ),
        "4": _spec(spec.objective, "abstract"),
        "5a": _spec(spec.data.source, needs="why this source, and how typical it is"),
        "5b": _spec(spec.data.dates),
        "6b": _spec(entry, needs="" if spec.eligibility else "who could enter the data set"),
        "7": _spec(methods.preparation(view, spec), needs="any cleaning before this file was made"),
        "9a": _spec(
            methods.predictors(view, spec), "predictors", needs="how the candidates were chosen"
        ),
        "9b": _spec(
            "Each predictor is listed with its declared label, unit and type",
            "predictors",
            needs="how and when each was measured, and any masking",
        ),
        "11": _spec(missing, "methods", "predictors"),
        "12a": _spec(design, "splits"),
        "12b": _spec(modelling.preprocessing(view, spec)),
        "12c": _spec(fitted, "methods", "settings", needs="why these kinds of model"),
        "13": _spec(
            modelling.imbalance(view, spec),
            needs="why the classes were rebalanced" * bool(modelling.rebalanced(spec)),
        ),
        "15": _spec(
            modelling.output(view),
            needs="why these thresholds" * bool(spec.threshold or modelling.thresholds(view)),
        ),
        "16": _spec(
            design, "case-mix", "splits", needs="any differences in setting or measurement"
        ),
        "18e": _spec(spec.data.obtain, needs="the terms of access"),
        "22": _run(
            joined(
                f"The equation of {listed(map(view.the_model, equations['model'].unique()))} is"
                " printed" * bool(tables),
                "The settings of each model are listed",
            ),
            *tables,
            "settings",
            needs="where others can get the fitted model, and on what terms",
        ),
        "27a": _spec(
            "The command foldproof predict checks new rows against the data contract"
            + ", and imputes their missing values" * bool(spec.imputation),
            needs="what a user should do with poor or absent inputs",
        ),
        "A1": title,
        "A3": _spec(spec.objective, "abstract"),
        "A4": _spec(spec.data.source, "abstract"),
        "A5": _spec(entry, needs="the setting"),
        "A7": _spec(joined(f"Models: {listed(map(view.model, view.models))}", design), "abstract"),
        "A10": _run(methods.predictors(view, spec), "predictors"),
    }
    if view.kind == "continuous":
        found["13"] = Evidence("not-applicable", "The outcome has no classes.")
    elsewhere = kinds & {"later", "external", "centres"}
    if view.table("descriptive", by="sample").empty and not elsewhere:
        found["20c"] = Evidence("not-applicable", "Evaluation rows came from the development data.")
    return found
