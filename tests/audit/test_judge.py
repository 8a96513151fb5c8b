from dataclasses import replace

import numpy as np
import pytest

from foldproof.audit.catalogue import RULES
from foldproof.audit.rowsets import Rows
from foldproof.audit.waivers import waiver_problems
from foldproof.record.observations import Contract, Counterexample, Missingness, Replay, Size
from foldproof.record.steps import Location

ON_FLOW = {name for name, rule in RULES.items() if rule.about.on_flow}


def statuses(built, names):
    return {rule.status for rule in built.audit().rules if rule.rule in names}


def test_every_rule_gives_a_reason(script):
    script.model()
    audit = script.audit()
    assert [rule.rule for rule in audit.rules] == list(RULES)
    assert all(rule.reason for rule in audit.rules)
    assert audit.exit_code == 0


@pytest.mark.parametrize("kinds", [(), ("fit",), ("score",)])
def test_nothing_passes_without_a_fit_and_a_score(script, kinds):
    for kind in kinds:
        script.step(kind, script.train)
    assert statuses(script, ON_FLOW) == {"unverified", "not-applicable"}
    assert script.audit().exit_code == 3


def test_nothing_passes_on_an_incomplete_flow(script):
    script.model()
    script.record.undecided["*"] = "the script failed at line 9"
    assert statuses(script, ON_FLOW) == {"unverified", "not-applicable"}
    assert script.result("row-overlap").reason == "the script failed at line 9"


def test_an_error_stands_though_the_rest_is_undecided(script):
    script.model(script.step("preprocess", script.every))
    script.record.undecided["*"] = "the script failed"
    assert script.status("preprocessing-not-nested") == "failed"
    assert script.audit().exit_code == 1


@pytest.mark.parametrize(
    ("lost", "rule"),
    [
        ("preprocess", "preprocessing-not-nested"),
        ("select", "selection-not-nested"),
        ("resample", "resampling-not-nested"),
        ("choose", "tuning-on-evaluation"),
        ("predict", "stacking-in-sample"),
        ("fit", "row-overlap"),
    ],
)
def test_lost_rows_are_unverified(script, lost, rule):
    script.model(script.step(lost, None))
    assert script.status(rule) == "unverified"


def test_lost_rows_that_feed_no_score_do_not_matter(script):
    script.model()
    script.step("fit", None, script.step("preprocess", None))
    assert script.errors() == []


def test_a_crash_is_unverified_and_quotes_no_value(script, monkeypatch):
    def crash(record, flow):
        raise ValueError("Jane Doe")

    monkeypatch.setitem(RULES, "row-overlap", replace(RULES["row-overlap"], check=crash))
    script.model()
    assert script.result("row-overlap").reason == "the rule crashed with ValueError"
    assert script.audit().exit_code == 3


def test_a_broken_graph_is_unverified(script):
    script.model("no such step")
    assert statuses(script, ON_FLOW) == {"unverified", "not-applicable"}


def test_an_undecided_replay_holds_back_the_rules_that_need_it(script):
    script.model()
    script.record.replays[3] = Replay("other-rows", "unverified", "two runs differed")
    undecided = [rule for rule in script.audit().rules if rule.status == "unverified"]
    assert [rule.rule for rule in undecided] == ["preprocessing-refitted"]
    assert "two runs differed" in undecided[0].reason


@pytest.mark.parametrize("rule", sorted(ON_FLOW))
def test_no_counterexample_is_dropped(script, rule):
    script.model()
    script.record.replays[0].counterexamples = [Counterexample(rule, "it moved")] * 2
    assert [finding.evidence["witness"] for finding in script.findings(rule)] == ["it moved"]
    assert script.audit().exit_code == 1


def test_outcomes_come_first_and_then_the_counterexample(script):
    script.model(script.step("preprocess", script.every), script.step("select", script.every))
    example = Counterexample("preprocessing-not-nested", "it moved", Location("analysis.py", 30))
    script.record.replays[0].counterexamples = [example]
    assert [finding.location.line for finding in script.audit().findings] == [2, 30, 1]


def test_predictions_alone_show_no_flow(script):
    script.record.producer = "evaluate"
    assert statuses(script, ON_FLOW) == {"not-applicable"}


def test_simulated_rows_pass_no_rule_about_real_data(study):
    waived = ("duplicate-rows", "synthetic-in-evaluation")
    built = study(waivers=[{"rule": rule, "scope": "all", "reason": "Known."} for rule in waived])
    record = built.record
    record.provenance.simulated = True
    record.rows.groups, record.contract, record.determinations = built.every, Contract(3), []
    record.missingness = Missingness("auc", 0.9, True)
    record.sizes = [Size("development", "", 100, 50, "Riley")]
    built.model()
    assert statuses(built, {n for n, r in RULES.items() if r.about.on_real_data}) == {
        "not-applicable"
    }
    assert [(f.rule, f.severity) for f in built.audit().findings] == [(waived[1], "note")]
    assert built.audit(fail_on="warning").passed


@pytest.mark.parametrize(
    ("scopes", "waived"),
    [
        (["all"], True),
        ([{"models": ["a", "b"]}], True),
        ([{"models": ["a"]}, {"models": ["b"], "samples": ["test"]}], True),
        ([{"models": ["a"]}], False),
        ([{"columns": ["age"]}], False),
        ([{}], False),
    ],
)
def test_waivers_must_cover_the_whole_finding(study, scopes, waived):
    rule = "selection-not-nested"
    built = study(waivers=[{"rule": rule, "scope": s, "reason": "As published."} for s in scopes])
    screen = built.step("select", built.every)
    for model in "ab":
        built.model(screen, model=model)
    assert built.status(rule) == ("waived" if waived else "failed")
    assert built.audit().passed == waived
    assert bool(built.findings("unused-waiver")) != waived


def test_a_witness_does_not_narrow_what_a_waiver_must_cover(study):
    rule, scope = "preprocessing-not-nested", {"columns": ["age"], "models": ["a"]}
    built = study(waivers=[{"rule": rule, "scope": scope, "reason": "Harmless."}])
    built.model()
    example = Counterexample(rule, "it moved", "preprocessing.0", "age", model="a")
    built.record.replays[0].counterexamples = [example]
    assert built.errors() == [rule]


def test_an_unused_waiver_warns(study):
    built = study(waivers=[{"rule": "row-overlap", "scope": "all", "reason": "Once needed."}])
    built.model()
    assert [finding.rule for finding in built.audit().findings] == ["unused-waiver"]
    assert (built.audit().exit_code, built.audit(fail_on="warning").exit_code) == (0, 1)


def test_wrong_waivers_are_refused_together(study):
    waivers = [
        {"rule": "row-overlaps", "scope": {}, "reason": "x"},
        {"rule": "row-overlap", "scope": {"samples": ["tst"]}, "reason": "x"},
    ]
    remedies = [p.remedy for p in waiver_problems(study(waivers=waivers).record.protocol)]
    assert (remedies[0], remedies[2]) == ("did you mean 'row-overlap'?", "did you mean 'test'?")


def test_row_sets_agree_with_python_sets():
    rng = np.random.default_rng(0)
    for _ in range(50):
        first, second = (rng.integers(0, 70, rng.integers(0, 40)) for _ in range(2))
        a, b = Rows.at(first), Rows.at(second)
        assert set((a & b).positions) == set(first) & set(second)
        assert set((a - b).positions) == set(first) - set(second)
        assert Rows.union([a, b]).count == len({*first, *second})


def test_a_chain_deeper_than_the_recursion_limit(script):
    step = script.step("preprocess", script.every)
    for _ in range(3000):
        step = script.step("transform", script.train, step, line=2)
    script.model(step)
    assert script.errors() == ["preprocessing-not-nested"]


def test_a_replay_that_stopped_at_another_fault_is_not_cited_as_evidence(script):
    script.model()
    example = Counterexample("preprocessing-not-nested", "changing age changed 3 training values")
    script.record.replays[3] = Replay("other-rows", "violated", counterexamples=[example])
    assert "which may hide a fault" in script.result("preprocessing-refitted").reason
