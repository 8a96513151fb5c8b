import numpy as np
import pytest

NESTING = [
    ("impute", "preprocessing-not-nested"),
    ("preprocess", "preprocessing-not-nested"),
    ("select", "selection-not-nested"),
    ("resample", "resampling-not-nested"),
    ("choose", "tuning-on-evaluation"),
]


@pytest.mark.parametrize(("kind", "rule"), NESTING)
def test_a_step_on_all_rows_raises_its_own_rule_alone(script, kind, rule):
    script.model(script.step(kind, script.every, line=7))
    assert script.errors() == [rule]
    (finding,) = script.findings(rule)
    assert (finding.location.line, finding.evidence["row_count"]) == (7, 20)


@pytest.mark.parametrize(("kind", "rule"), NESTING)
def test_a_step_on_training_rows_passes(script, kind, rule):
    script.model(script.step(kind, script.train))
    assert script.errors() == []
    assert script.status(rule) == "passed"


def test_steps_that_reach_no_score_are_no_fault(script):
    script.step("preprocess", script.every)
    script.model()
    script.step("fit", script.every, script.step("impute", script.every))
    assert script.errors() == []


def test_a_step_on_scored_rows_alone_is_a_refit(script):
    fit = script.step("fit", script.train, script.step("preprocess", script.train))
    script.score(script.test, fit, script.step("preprocess", script.test))
    assert script.errors() == ["preprocessing-refitted"]


@pytest.mark.parametrize("kind", ["fit", "calibrate"])
def test_a_pipeline_fitted_on_everything_is_only_row_overlap(script, kind):
    first = script.step("fit", script.train, script.step("preprocess", script.every))
    script.score(script.test, script.step(kind, script.every, first))
    assert script.errors() == ["row-overlap"]
    assert script.status("preprocessing-not-nested") == "not-applicable"


@pytest.mark.parametrize("role", ["apparent", "evaluation"])
def test_training_scores_alone_are_no_held_out_data(script, role):
    fit = script.step("fit", script.every, script.step("preprocess", script.every))
    script.score(script.every, fit, role=role)
    assert script.errors() == ["no-held-out-data"]


def test_a_training_score_beside_a_held_out_one_is_no_fault(script):
    fit = script.step("fit", script.train)
    script.score(script.train, fit, role="apparent")
    script.score(script.test, fit)
    assert script.errors() == []


def test_oversampling_before_the_split_is_one_leak(script):
    script.record.rows.groups = script.every
    sampler = script.step("resample", script.every)
    with_copies = np.r_[script.train, script.test[:5]]
    fit = script.step("fit", with_copies, script.step("preprocess", with_copies, sampler))
    script.score(script.test, fit, sampler, generated=9)
    assert script.errors() == ["resampling-not-nested"]


def test_tuning_on_the_reporting_folds_is_one_finding(study):
    built = study()
    folds = [(np.setdiff1d(built.every, part), part) for part in np.split(built.every, 5)]
    tried = [
        built.score(part, built.step("fit", rest, built.step("impute", rest)), role="validation")
        for rest, part in folds
    ]
    choice = built.step("choose", built.every, *tried)
    for model in "ab":
        for rest, part in folds:
            built.score(part, built.step("fit", rest, choice), model=model)
    assert built.errors() == ["tuning-on-evaluation"]
    (finding,) = built.findings("tuning-on-evaluation")
    assert finding.evidence == {
        "row_count": 100,
        "models": ["a", "b"],
        "samples": ["test"],
        "predictor_sets": ["primary"],
        "outcomes_involved": True,
    }


@pytest.mark.parametrize(
    ("kind", "rule"), [("choose", "tuning-on-evaluation"), ("select", "selection-not-nested")]
)
def test_a_candidate_or_screening_model_is_not_the_scored_model(script, kind, rule):
    script.model(script.step(kind, script.train[:20], script.step("fit", script.every[20:])))
    assert script.errors() == [rule]


def test_a_winning_tuning_score_is_no_estimate(script):
    tried = script.score(script.test, script.step("fit", script.train), role="validation")
    fit = script.step("fit", script.every, script.step("choose", script.every, tried))
    script.score(script.every, fit, role="apparent")
    assert script.errors() == ["tuning-on-evaluation"]


@pytest.mark.parametrize(("kind", "errors"), [("later", ["tuning-on-evaluation"]), ("holdout", [])])
def test_any_comparison_spends_a_reserved_sample(study, kind, errors):
    built = study(splits={"test": {"kind": kind} | ({"start": 80} if kind == "later" else {})})
    built.record.rows.times = built.every.astype(float)
    built.model()
    built.model(role="validation")
    assert built.errors() == errors


@pytest.mark.parametrize("end", ["score", "predict"])
def test_inner_folds_are_judged_only_for_a_spec(script, study, end):
    for built, errors in ((script, []), (study(), ["preprocessing-not-nested"])):
        imputer = built.step("impute", built.train)
        fit = built.step("fit", built.train[:60], imputer)
        role = "validation" if end == "score" else None
        inner = built.step(end, built.train[60:], fit, role=role)
        built.model(built.step("choose", built.train, inner) if role else inner, imputer)
        assert built.errors() == errors


@pytest.mark.parametrize(("fitted", "errors"), [(80, ["stacking-in-sample"]), (40, [])])
def test_stacking(study, fitted, errors):
    built = study()
    rows = built.train[:fitted]
    base = built.step("fit", rows, built.step("impute", rows))
    meta = built.step("fit", built.train[40:], built.step("predict", built.train[40:], base))
    built.score(built.test, meta, base)
    assert built.errors() == errors


@pytest.mark.parametrize(
    ("kind", "repeated", "errors"),
    [
        ("select", True, []),
        ("select", False, ["selection-not-nested"]),
        ("choose", False, ["tuning-on-evaluation"]),
        ("resample", False, ["resampling-not-nested"]),
        ("fit", False, ["row-overlap"]),
        ("preprocess", False, []),
    ],
)
def test_a_bootstrap_repeats_what_learns_from_outcomes(script, kind, repeated, errors):
    drawn = np.random.default_rng(0).choice(script.every, 100)
    fit = script.step("fit", drawn, script.step(kind, drawn if repeated else script.every))
    script.score(drawn, fit, role="optimism")
    script.score(script.every, fit, role="optimism")
    assert script.errors() == errors


def test_undersampling_inside_a_bootstrap_is_no_fault(script):
    drawn = np.random.default_rng(0).choice(script.every, 100)
    for rows in (script.every, drawn):
        fit = script.step("fit", rows[:30], script.step("resample", rows))
        script.score(script.every, fit, role="optimism")
    assert script.errors() == []


def test_rows_that_a_sampler_left_out_are_not_held_out(script):
    fit = script.step("fit", script.train, script.step("resample", script.every))
    script.score(script.every, fit, role="apparent")
    assert script.errors() == ["no-held-out-data"]


def test_resampling_the_predictions_corrects_nothing(script):
    script.score(script.every[::2], script.step("fit", script.every), role="optimism")
    assert script.errors() == ["no-held-out-data"]


def test_groups_on_both_sides_point_at_the_split(script):
    script.record.rows.groups = np.where(script.every < 90, script.every % 30, -1)
    script.model(script.step("split", script.test, line=4))
    (finding,) = script.findings("group-overlap")
    assert (finding.location.line, finding.evidence["row_count"]) == (4, 10)


def test_missing_groups_are_not_one_group_and_not_a_pass(script):
    script.record.rows.groups = np.full(100, -1)
    script.model()
    assert script.status("group-overlap") == "unverified"


@pytest.mark.parametrize(
    ("declared", "direction", "severity"),
    [(True, 1, "note"), (True, -1, "error"), (False, 1, "error")],
)
def test_later_visits_of_the_same_patients(study, declared, direction, severity):
    built = study(splits={"test": {"kind": "later", "start": 80, "same_patients": declared}})
    built.record.rows.groups = built.every % 20
    built.record.rows.times = direction * built.every.astype(float)
    built.model()
    assert [finding.severity for finding in built.findings("group-overlap")] == [severity]


@pytest.mark.parametrize(("last", "status"), [(80, "passed"), (np.nan, "passed"), (81, "failed")])
def test_time_order_allows_ties_and_gaps(script, last, status):
    script.record.rows.times = script.every.astype(float)
    script.record.rows.times[0] = last
    script.model()
    assert script.status("temporal-order") == status


@pytest.mark.parametrize(
    ("spec", "rows", "severities"),
    [
        (None, "train", ["warning"]),
        (None, "test", ["error"]),
        ({}, "train", ["error"]),
        ({"leakage": {"outcome_in_imputation": "training"}}, "train", []),
        ({"leakage": {"outcome_in_imputation": "training"}}, "test", ["error"]),
    ],
)
def test_whose_outcomes_the_imputer_gets(script, study, spec, rows, severities):
    built = script if spec is None else study(**spec)
    built.record.lineage = {"died": ("event",)}
    imputer = built.step("impute", built.train, columns=("age", "died"))
    filled = built.step("transform", getattr(built, rows), imputer, columns=("age", "died"))
    built.score(built.test, built.step("fit", built.train, imputer), filled)
    assert [f.severity for f in built.findings("outcome-in-imputation")] == severities


def test_a_bootstrap_imputes_the_original_rows_without_their_outcomes(study):
    built = study(leakage={"outcome_in_imputation": "training"})
    for rows in (built.every, np.random.default_rng(0).choice(built.every, 100)):
        imputer = built.step("impute", rows, columns=("age", "event"), line=1)
        filled = built.step("transform", built.every, imputer, columns=("age", "event"), line=1)
        built.score(built.every, built.step("fit", rows, imputer), filled, role="optimism")
    assert built.errors() == ["outcome-in-imputation"]


def test_only_an_uncalibrated_member_warns(script):
    weighted = [script.step("fit", script.train[:60], weighted=True, line=n) for n in (1, 2)]
    script.score(script.test, weighted[0], script.step("calibrate", script.train[60:], weighted[1]))
    assert [f.location.line for f in script.findings("imbalance-uncalibrated")] == [1]
