"""The child-nutrition paper's closing statements, with faults planted in the runner."""

from dataclasses import replace
from functools import update_wrapper

import pytest

import foldproof
from foldproof.runner import chain, fitting, workflow
from foldproof.runner.chain import prepare
from foldproof.runner.execution.tasks import Task
from foldproof.runner.frames import take

SPEC = """\
extends: {base}
data:
  time: year
  derived:
    bmi: {{kind: ratio, of: [weight, height], power: 2}}
predictors:
  primary: {{columns: [age, glucose, weight, height], count: 4, require: [weight, height]}}
  ablated: {{based_on: primary, drop: [weight, height], count: 2, settings_from: primary}}
splits:
  test: {{kind: holdout}}
  later: {{kind: later, values: [2022], settings_from: test}}
preprocessing: [{{kind: impute, method: chained}}]
models:
  forest: {{kind: random_forest, settings: {{n_estimators: 3}}, grid: {{max_depth: [2, 4]}}}}
  stack: {{kind: stack, members: [logistic, forest]}}
leakage: {{forbidden: [bmi], examples: 1}}
"""
STATEMENTS = {
    "outcome-in-imputation": "none was handed the outcome",
    "tuning-on-evaluation": "no choice or tuning score touched later",
    "preprocessing-not-nested": "out-of-fold partitions",
    "predictor-count": "primary got 4 predictors, including weight and height",
    "forbidden-predictor": "weight, height and bmi never reached ablated",
}


@pytest.fixture
def check(root, tmp_path):
    spec = tmp_path / "study.yaml"
    spec.write_text(SPEC.format(base=root / "audits/cases/base.yaml"))
    return lambda: foldproof.check(spec)


def errors(result):
    assert result.exit_code == 1
    return {finding.rule for finding in result.findings if finding.severity == "error"}


def plant(monkeypatch, planted):
    """A task's key names its function, so the planted one takes the real one's name and home."""
    for module in (chain, workflow):
        monkeypatch.setattr(module, "prepare", update_wrapper(planted, prepare))


def test_each_statement_passes_on_what_was_observed(check):
    result = check()
    result.assert_passed()
    for rule in result.rules:
        if rule.rule in STATEMENTS:
            assert rule.status == "passed"
            assert STATEMENTS[rule.rule] in rule.reason


def test_the_imputer_gets_the_outcome(check, monkeypatch):
    fit_link = chain.fit_link

    def informed(log, key, step, *rest):
        return fit_link(log, key, step.model_copy(update={"outcome": "training"}), *rest)

    monkeypatch.setattr(chain, "fit_link", informed)
    assert errors(check()) == {"outcome-in-imputation"}


def test_tuning_on_the_later_wave(check, monkeypatch):
    monkeypatch.setattr(workflow.Workflow, "_tuned_at", lambda self, site: site)
    monkeypatch.setattr(
        workflow.Workflow,
        "_choosing_folds",
        lambda self, site, rows: (
            self.samples["later"] if site.sample == "later" else self.inner_folds(site.partition)
        ),
    )
    assert errors(check()) == {"tuning-on-evaluation"}


@pytest.mark.parametrize("role", ["evaluation", "validation"])
def test_the_imputer_sees_both_sides_of_outer_or_inner_folds(check, monkeypatch, role):
    def planted(table, partition, columns, steps, *rest):
        if partition.role == role:
            steps = [(key, step.model_copy(update={"fit_on": "all"})) for key, step in steps]
        return prepare(table, partition, columns, steps, *rest)

    plant(monkeypatch, planted)
    assert errors(check()) == {"preprocessing-not-nested"}


def test_the_stack_trains_in_sample(check, monkeypatch):
    def in_sample(self, site, model, folds):
        return Task(fitting.in_sample, (self.fit(site, model), self.recipes[model]), inline=True)

    wanted = fitting.Wanted
    monkeypatch.setattr(fitting, "Wanted", lambda model, training: wanted(model, True))
    monkeypatch.setattr(workflow.Workflow, "_out_of_fold", in_sample)
    assert errors(check()) == {"stacking-in-sample"}


def test_a_predictor_goes_missing(check, monkeypatch):
    monkeypatch.setattr(chain, "take", lambda table, rows, columns: take(table, rows, columns[1:]))
    assert errors(check()) == {"predictor-count"}


def test_ablated_columns_are_dropped_after_imputation(check, monkeypatch):
    def planted(table, partition, columns, *rest):
        made = prepare(table, partition, tuple(table.X.columns), *rest)
        train, held_out = (replace(f, X=f.X[list(columns)]) for f in (made.train, made.held_out))
        return replace(made, train=train, held_out=held_out)

    plant(monkeypatch, planted)
    assert errors(check()) == {"forbidden-predictor"}
