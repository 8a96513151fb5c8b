"""Each rule's planted fault and clean twin, through the real runner."""

import runpy

import pytest

import foldproof
from foldproof.audit.catalogue import RULES

WARNINGS = {"informative-missingness", "sample-size", "imbalance-uncalibrated"}
# Undeclared generated rows are scored too, which is a fault of its own.
ALSO = {"synthetic-undeclared": {"synthetic-in-evaluation"}}


@pytest.fixture(params=["check", pytest.param("run", marks=pytest.mark.slow)])
def audited(request, root, tmp_path):
    options = {"out": tmp_path, "jobs": 1} if request.param == "run" else {}
    command = getattr(foldproof, request.param)
    return lambda rule, twin: command(root / "audits/cases" / rule / f"{twin}.yaml", **options)


def status(result, rule):
    return next(each.status for each in result.rules if each.rule == rule)


@pytest.mark.parametrize("rule", RULES)
def test_the_planted_fault_raises_its_rule_once(audited, rule):
    result = audited(rule, "leaky")
    severities = [finding.severity for finding in result.findings if finding.rule == rule]
    errors = {finding.rule for finding in result.findings if finding.severity == "error"}
    assert status(result, rule) == "failed"
    assert severities == ["warning" if rule in WARNINGS else "error"]
    assert errors - {rule} == ALSO.get(rule, set())
    assert result.exit_code == (0 if rule in WARNINGS else 1)


@pytest.mark.parametrize("rule", RULES)
def test_the_clean_twin_passes(audited, rule):
    result = audited(rule, "clean")
    result.assert_passed()
    assert status(result, rule) == "passed"


def test_the_tables_come_from_their_generator(root, tmp_path):
    runpy.run_path(root / "audits/cases/make_data.py")["write"](tmp_path)
    for table in (root / "audits/cases/data").iterdir():
        assert table.read_text() == (tmp_path / table.name).read_text()
