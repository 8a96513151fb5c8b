import html
import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import foldproof
from foldproof.claims.judge import judge_claims
from foldproof.record.findings import Finding
from foldproof.record.steps import Location
from foldproof.report.document import Paragraph


def section_text(document, name):
    section = next(section for section in document.sections if section.id == name)
    return " ".join(
        f"{b.lead} {b.text} {b.details}" for b in section.blocks if isinstance(b, Paragraph)
    )


def test_the_report_opens_with_waivers_then_headline_figures(binary_run, document_of):
    waived = Finding(
        "row-overlap", "error", "rows overlap", "", Location("s", 1), {}, True, "As published"
    )
    audit = replace(binary_run.audit, findings=[*binary_run.audit.findings, waived])
    opening = document_of(binary_run.record, audit).sections[0].blocks
    assert "1 waived finding" in opening[0].lead
    assert opening[1].details == (("Reason for the waiver", "As published."),)
    table = next(block for block in opening if getattr(block, "id", "") == "headline")
    row = binary_run.metrics.query("sample == 'boot' and subset == 'all' and metric == 'auc'")
    estimate, low, high = row[["estimate", "low", "high"]].iloc[0]
    cell = table.body()[1][1]
    assert (cell.text, cell.detail) == (f"{estimate:.3f}", f"{low:.3f} to {high:.3f}")


@pytest.mark.parametrize(
    ("study", "wanted"),
    [
        (
            "ordinal_run",
            "classes confusion-holdout roc-holdout precision-recall-holdout ablation-fewer tuning"
            " sweep-forest sweep-confusion-forest calibration-by-class shap-leading"
            " shap shap-beeswarm importance lime characteristics comparisons",
        ),
        (
            "binary_run",
            "flow splits optimism thresholds decision-sites subgroups centres-pooled sample-size"
            " centres-sites-logistic calibration-measures coefficients-primary-logistic",
        ),
    ],
)
def test_each_result_has_its_table_or_figure(study, wanted, request, document_of):
    run = request.getfixturevalue(study)
    assert set(wanted.split()) - set(document_of(run.record, run.audit).labels) == set()


def test_methods_follow_the_record_not_the_plan(ordinal_run, document_of):
    record = ordinal_run.record
    assert "5 candidates for tau" in section_text(document_of(record, ordinal_run.audit), "methods")
    tuning = record.tables["tuning"]
    fewer = replace(
        record, tables=record.tables | {"tuning": tuning[~tuning["settings"].str.contains("0.3")]}
    )
    assert "4 candidates for tau" in section_text(document_of(fewer, ordinal_run.audit), "methods")


def test_predictions_made_elsewhere_are_not_called_checked(tmp_path):
    rng = np.random.default_rng(2)
    risk = rng.uniform(0.05, 0.95, 150)
    pd.DataFrame({"y": rng.binomial(1, risk), "p": risk}).to_csv(tmp_path / "p.csv", index=False)
    foldproof.evaluate(
        tmp_path / "p.csv", outcome="y", risk=["p"], out=tmp_path / "out", resamples=20
    )
    for name in ("report.html", "audit.html"):
        assert "were not checked" in (tmp_path / "out" / name).read_text("utf-8")
    items = json.loads((tmp_path / "out" / "checklist.json").read_text())["items"]
    assert {item["id"]: item["status"] for item in items}["12c"] == "not-applicable"


def worked_out(run, patient):
    """The linear predictor, from the text of the page."""
    page = (run.folder / "report.html").read_text("utf-8")
    printed = html.unescape(re.search("<pre>(lp = .*?)</pre>", page, re.DOTALL)[1])
    names = {"np": np}
    exec(re.sub("`(.+?)`", lambda column: repr(patient[column[1]]), printed), names)
    return names["lp"]


def test_the_pages_equation_with_splines_gives_the_predicted_risk(binary_run):
    patients = [{"age": age, "dose": 0.4} for age in (35.0, 58.0, 85.0)]
    predicted = foldproof.predict(binary_run.folder, pd.DataFrame(patients)).table
    risks = [expit(worked_out(binary_run, patient)) for patient in patients]
    assert risks == pytest.approx(predicted["risk"].tolist(), abs=1e-7)


def test_the_pages_ordinal_equation_gives_the_probabilities(ordinal_run, hostile):
    patient = {hostile["markup"]: 0.3, hostile["formula"]: -1.0, hostile["maths"]: 2.0, "sex": "m"}
    predicted = foldproof.predict(ordinal_run.folder, pd.DataFrame([patient])).table
    lp = worked_out(ordinal_run, patient)
    low, _, high = hostile["classes"]
    assert expit(lp[high]) == pytest.approx(predicted[f"probability_{high}"][0], abs=1e-7)
    assert 1 - expit(lp["@mid"]) == pytest.approx(predicted[f"probability_{low}"][0], abs=1e-7)


def test_claims_are_shown_and_keep_to_suppression(binary_run, with_report, document_of, tmp_path):
    file = tmp_path / "claims.yaml"
    file.write_text(
        "title: T\ndata: {rows: 301}\n"
        "counts: [{where: Table 2, column: smoker, complete: false, levels: {yes: 9}}]"
    )

    def shown(record):
        claims = judge_claims(file, record)
        document = document_of(record, binary_run.audit, claims)
        assert "cannot all be true" in section_text(document, "verdict")
        table = next(block for block in document.blocks() if getattr(block, "id", "") == "claims")
        return table.body()[1][-1].text, claims.findings[0].message.rpartition(" ")[2]

    assert shown(binary_run.record) == ("3", "3")
    assert shown(with_report(binary_run.record, min_count=5)) == ("*", "*")


def block(document, name):
    return next(block for block in document.blocks() if getattr(block, "id", "") == name)


def test_methods_name_only_the_intervals_that_were_used(binary_run, grouped_run, document_of):
    plain, grouped = (
        section_text(document_of(run.record, run.audit), "methods")
        for run in (binary_run, grouped_run)
    )
    for words in ("DeLong", "resamples of rows", "pool the folds", "prediction interval"):
        assert words in plain and words not in grouped
    for words in ("whole groups (patient)", "Rubin", "ridge", "the random forest had instead"):
        assert words in grouped and words not in plain
    assert "repeated predictions" not in plain + grouped


def test_grouped_rows_are_counted_and_not_tested_as_independent(grouped_run, document_of):
    document = document_of(grouped_run.record, grouped_run.audit)
    assert "by patient, with 40 groups" in section_text(document, "participants")
    assert "p" not in block(document, "characteristics").header


def test_predictions_made_elsewhere_say_that_groups_were_resampled(document_of):
    rng = np.random.default_rng(2)
    risk = rng.uniform(0.05, 0.95, 150)
    table = pd.DataFrame({"y": rng.binomial(1, risk), "p": risk, "g": np.arange(150) // 3})
    result = foldproof.evaluate(table, "y", ["p"], group="g", resamples=20)
    document = document_of(result.record, result.audit)
    assert "resamples of whole groups" in section_text(document, "methods")
    assert document.sections[0].blocks[0].tone != "good"


def test_a_forests_curves_on_its_training_rows_are_not_drawn(grouped_run, document_of):
    document = document_of(grouped_run.record, grouped_run.audit)
    for name in ("discrimination-boot", "decision-boot", "calibration-boot"):
        figure = block(document, name)
        assert "on the training rows" in figure.caption and "the random forest" in figure.note
        assert "Logistic regression" in repr(figure.chart)
        assert "Random forest" not in repr(figure.chart)


def test_pooled_bands_stay_within_what_is_possible(grouped_run):
    curves = grouped_run.record.tables["curves"].dropna()
    risks = curves[curves["curve"].str.startswith("calibration")]
    assert risks["low"].min() >= 0 and risks["high"].max() <= 1
    assert curves.query("curve == 'decision'")["high"].max() < 0.8


def test_coefficient_tables_explain_their_terms(binary_run, grouped_run, document_of):
    spline = block(
        document_of(binary_run.record, binary_run.audit), "coefficients-primary-logistic"
    )
    ages = pd.read_csv(binary_run.folder.parent / "data.csv").query("age >= 18")["age"]
    assert "age at {:g}, {:g} and {:g}".format(*ages.quantile([0.1, 0.5, 0.9])) in spline.note
    ridge = block(document_of(grouped_run.record, grouped_run.audit), "coefficients-primary-ridge")
    assert ridge.header == ["Term", "Coefficient"] and "no valid interval" in ridge.note
    assert ridge.body()[-1][0].text == "sex=m"


def test_out_of_bag_figures_count_every_resample(grouped_run):
    table = grouped_run.record.tables["optimism"].query("model == 'forest'").set_index("metric")
    assert table["resamples"]["calibration_slope"] >= 15


def test_a_model_with_labels_alone_is_quoted_on_what_it_has(grouped_run, document_of):
    record, metrics = grouped_run.record, grouped_run.record.tables["metrics"]
    labels = metrics.query("model == 'logistic' and metric == 'auc'").assign(metric="sensitivity")
    metrics = pd.concat([labels, metrics.query("model != 'logistic'")], ignore_index=True)
    record = replace(record, tables=record.tables | {"metrics": metrics})
    document = document_of(record, grouped_run.audit)
    assert "logistic regression had sensitivity 0." in section_text(document, "verdict")
    assert "except logistic regression" in section_text(document, "methods")
    assert "–" not in section_text(document, "calibration")
