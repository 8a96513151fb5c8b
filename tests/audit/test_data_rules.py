import numpy as np
import pytest

from foldproof.record.observations import Breach, Contract, Generated, LockState, Missingness


@pytest.mark.parametrize(
    ("count", "copies", "severity"), [(500, 10, "error"), (40_000, 4, "warning")]
)
def test_copies_are_an_error_when_they_could_move_a_figure(study, count, copies, severity):
    built = study(count)
    for rows in (built.train, built.test):
        built.record.duplicates.copies[rows[:copies]] = np.arange(copies)
    built.model()
    (finding,) = built.findings("duplicate-rows")
    assert (finding.severity, finding.evidence["row_count"]) == (severity, copies)


def test_copies_on_one_side_pass(script):
    script.record.duplicates.copies[:10] = 0
    script.record.duplicates.copies[90:] = 1
    script.model()
    assert script.status("duplicate-rows") == "passed"


@pytest.mark.parametrize(("declared", "more"), [(True, []), (False, ["synthetic-undeclared"])])
def test_generated_copies_fall_under_the_synthetic_rules_alone(study, declared, more):
    built = study()
    built.record.duplicates.copies[:] = built.every % 90
    built.record.generated = Generated(built.every[90:], {"copy": 10}, {"yes": 10})
    built.record.rows.synthetic = built.every >= 90 if declared else None
    built.model()
    assert built.errors() == ["synthetic-in-evaluation", *more]
    assert {finding.evidence["row_count"] for finding in built.audit().findings} == {10}


def test_a_scan_that_never_ran_is_no_pass(script):
    script.record.duplicates = script.record.generated = None
    script.model()
    assert script.status("duplicate-rows") == "unverified"
    assert script.status("synthetic-in-evaluation") == "unverified"


def test_missing_by_design_is_a_note(script):
    script.record.missingness = Missingness("auc", 0.5, False, by_design={"dose": "arm=placebo"})
    script.model()
    (finding,) = script.findings("informative-missingness")
    assert finding.severity == "note"
    assert "arm=placebo" in finding.message
    assert script.status("informative-missingness") == "passed"


def test_a_breach_that_stopped_the_run(study):
    built = study()
    breaches = [Breach(f"{name} is too high", "check it", "data", name, 3) for name in ("a", "b")]
    built.record.contract = Contract(5, breaches)
    assert [f.evidence["columns"] for f in built.audit().findings] == [["a"], ["b"]]
    assert built.audit().exit_code == 1
    assert "contract" in built.result("row-overlap").reason
    assert built.status("row-overlap") == "unverified"


def test_a_deviation_covers_its_key_and_those_below(study):
    built = study(deviations=[{"key": "models.a", "reason": "It did not converge."}])
    built.record.lock = LockState("spec.lock", ["models.a.kind", "models.ab", "data.fingerprint"])
    keys = [finding.evidence["key"] for finding in built.findings("protocol-changed")]
    assert keys == ["models.ab", "data.fingerprint"]
