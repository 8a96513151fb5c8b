import pytest

from foldproof.record.observations import Determination

BODY = ("age", "weight", "height")
SETS = {
    "primary": {"columns": list(BODY), "count": 3, "require": ["weight"]},
    "ablated": {"based_on": "primary", "drop": ["weight", "height"], "count": 1},
}
OBESE = {"column": "event", "kind": "binary", "classes": [0, 1], "defined_by": ["weight", "height"]}


def test_an_ablation_may_reuse_settings_tuned_with_the_dropped_columns(study):
    built = study(predictors=SETS)
    tried = built.step("fit", built.train[:60], columns=BODY)
    choice = built.step(
        "choose", built.train, built.score(built.train[60:], tried, role="validation")
    )
    built.model(choice, columns=BODY)
    built.model(choice, columns=("age",), predictor_set="ablated")
    assert built.errors() == []
    assert built.status("forbidden-predictor") == built.status("predictor-count") == "passed"


def test_dropping_after_imputation_is_too_late(study):
    built = study(predictors=SETS)
    imputer = built.step("impute", built.train, columns=BODY)
    built.model(imputer, columns=BODY)
    built.model(imputer, columns=("age",), predictor_set="ablated")
    assert built.errors() == ["forbidden-predictor"]
    (finding,) = built.findings("forbidden-predictor")
    assert finding.evidence["predictor_sets"] == ["ablated"]
    assert finding.evidence["columns"] == ["weight", "height"]


def test_a_ban_follows_derived_columns(study):
    derived = {
        "bmi": {"kind": "ratio", "of": ["weight", "height"]},
        "log_bmi": {"kind": "log", "of": "bmi"},
    }
    built = study(data={"derived": derived}, leakage={"forbidden": ["bmi"]})
    built.record.lineage = dict.fromkeys(derived, ("weight", "height"))
    built.model(columns=("weight", "log_bmi"))
    assert built.findings("forbidden-predictor")[0].evidence["columns"] == ["log_bmi"]


def test_a_ban_without_a_spec(script):
    script.record.forbidden = ("sbp",)
    script.model()
    assert script.errors() == ["forbidden-predictor"]


def test_predictors_are_counted_before_selection_and_below_a_stack(study):
    built = study(predictors={"primary": SETS["primary"]})
    rows = built.train[:40]
    base = built.step("fit", rows, built.step("select", rows, columns=BODY), columns=("age",))
    meta = built.step("fit", built.train[40:], built.step("predict", built.train[40:], base))
    built.score(built.test, meta)
    assert built.status("predictor-count") == "passed"


def test_one_short_member_fails_a_vote(study):
    built = study(predictors={"primary": SETS["primary"]})
    built.score(built.test, *(built.step("fit", built.train, columns=c) for c in (BODY, BODY[:2])))
    assert built.errors() == ["predictor-count"]


def test_a_set_that_was_never_scored_is_not_counted_as_right(study):
    built = study(predictors=SETS)
    built.model(columns=BODY)
    assert built.status("predictor-count") == "unverified"


def test_a_predictor_derived_from_the_outcome_is_one_leak(study):
    built = study()
    built.record.lineage = {"index": ("event", "age")}
    built.record.determinations = [Determination(("index",), "index", "accuracy", 1, True)]
    built.model(columns=("index",))
    assert built.errors() == ["outcome-in-predictors"]


@pytest.mark.parametrize(
    ("declared", "exact", "ablation", "severities"),
    [
        (False, None, False, []),
        (False, False, False, ["warning"]),
        (False, True, False, ["error"]),
        (False, True, True, ["error"]),
        (True, None, False, ["error"]),
        (True, False, False, ["error"]),
        (True, True, True, ["warning"]),
    ],
)
def test_outcome_determined(study, declared, exact, ablation, severities):
    built = study(predictors=SETS, **{"outcome": OBESE} if declared else {})
    found = Determination(("weight", "height"), "weight / height^2", "accuracy", 0.97, exact)
    built.record.determinations = [] if exact is None else [found]
    built.model(columns=BODY)
    built.model(columns=("age",) if ablation else BODY, predictor_set="ablated")
    findings = built.findings("outcome-determined")
    assert [finding.severity for finding in findings] == severities
    assert all(finding.evidence["columns"] == ["weight", "height"] for finding in findings)


def test_a_formula_whose_columns_no_one_model_gets_is_no_error(study):
    built = study(predictors={"primary": {"columns": ["weight"]}, "other": {"columns": ["height"]}})
    built.record.determinations = [Determination(BODY[1:], "weight / height", "kappa", 1, True)]
    built.model(columns=("weight",))
    built.model(columns=("height",), predictor_set="other")
    assert built.errors() == []


@pytest.mark.parametrize(("second", "severity"), [(BODY[1:], "error"), (BODY[:1], "warning")])
def test_a_script_can_have_an_ablation(script, second, severity):
    script.record.determinations = [Determination(BODY[1:], "weight / height", "kappa", 1, True)]
    script.model(columns=BODY)
    script.model(columns=second)
    assert [finding.severity for finding in script.findings("outcome-determined")] == [severity]


@pytest.mark.parametrize(("columns", "status"), [(BODY, "failed"), (("age", "sex"), "passed")])
def test_age_and_sex_do_not_define_a_who_score(study, columns, status):
    who = {"kind": "who_weight_for_height", "weight_kg": "weight", "length_cm": "height"}
    who |= {"age_months": "age", "sex": "sex", "male": 1, "from_60_months": "extend"}
    built = study(data={"derived": {"event": who}})
    built.record.lineage = {"event": (*BODY, "sex")}
    built.record.determinations = []
    built.model(columns=columns)
    assert built.status("outcome-determined") == status


def test_an_earlier_measurement_of_the_outcome_is_no_fault(study):
    data = {
        "columns": {"sbp": {"type": "number", "earlier_outcome": True}},
        "derived": {"event": {"kind": "difference", "of": ["final_sbp", "sbp"]}},
    }
    built = study(data=data)
    built.record.determinations = [Determination(("sbp",), "sbp", "r2", 0.99, True)]
    built.model()
    assert built.status("outcome-determined") == "passed"
