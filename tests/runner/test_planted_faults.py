"""Faults planted in the runner itself, with the spec unchanged. The audit must see each one."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import foldproof
from foldproof.runner import chain, fitting, workflow
from foldproof.runner.execution.tasks import Task
from foldproof.runner.workflow import Workflow

SPEC = """
title: A small study with the design of the child nutrition paper
data:
  file: children.csv
  time: wave
  derived:
    bmi: {kind: ratio, of: [weight, height], power: 2}
outcome: {column: status, kind: binary, classes: [normal, obese]}
predictors:
  primary: {columns: [weight, height, age, income], count: 4, require: [weight, height]}
  no_anthropometry: {based_on: primary, drop: [weight, height], count: 2, settings_from: primary}
splits:
  holdout: {kind: holdout}
  later: {kind: later, values: [2023], settings_from: holdout}
preprocessing:
  - {kind: impute, method: chained}
models:
  ridge: {kind: penalised, grid: {C: [0.1, 1.0]}}
  line: {kind: regression}
  stack: {kind: stack, members: [ridge, line]}
tuning: {folds: 2}
metrics: {resamples: 20}
leakage: {forbidden: [bmi], examples: 2}
"""


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    folder, rng, n = tmp_path_factory.mktemp("study"), np.random.default_rng(0), 240
    table = pd.DataFrame({"weight": rng.normal(14, 2, n), "height": rng.normal(0.95, 0.05, n)})
    table["age"] = 3 * table.weight + rng.normal(0, 5, n)
    table["income"] = pd.Series(rng.normal(50, 9, n) + table.weight).mask(rng.random(n) < 0.2)
    table["status"] = np.where(table.weight + rng.normal(0, 3, n) > 15, "obese", "normal")
    table["wave"] = rng.choice([2018, 2021, 2022, 2023], n)
    table.to_csv(folder / "children.csv", index=False)
    (folder / "study.yaml").write_text(SPEC)
    return folder / "study.yaml"


def errors(result):
    return {finding.rule for finding in result.findings if finding.severity == "error"}


def imputer_on_all_rows(patch):
    real = chain.fit_link

    def fit_link(log, key, step, *rest):
        return real(log, key, step.model_copy(update={"fit_on": "all"}), *rest)

    patch.setattr(chain, "fit_link", fit_link)


def outcome_to_the_imputer(patch):
    real = chain.fit_link

    def fit_link(log, key, step, *rest):
        return real(log, key, step.model_copy(update={"outcome": "all"}), *rest)

    patch.setattr(chain, "fit_link", fit_link)


def stack_in_sample(patch):
    def out_of_fold(self, site, model, folds):
        fit = self.fit(site, model)
        wanted = [
            replace(a, training=True) if isinstance(a, fitting.Wanted) else a for a in fit.args
        ]
        fit = replace(fit, args=tuple(wanted))
        return Task(fitting.in_sample, (fit, self.recipes[model]), inline=True)

    patch.setattr(Workflow, "_out_of_fold", out_of_fold)


def tuning_on_the_later_wave(patch):
    patch.setattr(Workflow, "_choosing_folds", lambda self, site, rows: self.samples["later"])


def prepared_by(function):
    return lambda patch: patch.setattr(workflow, "prepare", function)


def dropping_after_imputation(table, partition, columns, *rest):
    prepared = chain.prepare(table, partition, tuple(table.X.columns), *rest)
    prepared.train = replace(prepared.train, X=prepared.train.X[list(columns)])
    prepared.held_out = replace(prepared.held_out, X=prepared.held_out.X[list(columns)])
    # The frozen model is handed its own set's columns, so it needs steps that take them.
    return replace(prepared, links=chain.prepare(table, partition, columns, *rest).links)


def imputing_before_the_inner_folds(table, partition, *rest):
    with pytest.MonkeyPatch.context() as patch:
        if partition.role == "validation":
            imputer_on_all_rows(patch)
        return chain.prepare(table, partition, *rest)


def losing_height(table, partition, columns, *rest):
    return chain.prepare(table, partition, tuple(c for c in columns if c != "height"), *rest)


def adding_bmi(table, partition, columns, *rest):
    table = replace(table, X=table.X.assign(bmi=table.X.weight / table.X.height**2))
    return chain.prepare(table, partition, (*columns, "bmi"), *rest)


def filling_unseen_by_the_log(table, *rest):
    return chain.prepare(replace(table, X=table.X.fillna(table.X.mean())), *rest)


FAULTS = {
    "imputer on all rows": (imputer_on_all_rows, "preprocessing-not-nested"),
    "outcome to the imputer": (outcome_to_the_imputer, "outcome-in-imputation"),
    "stack in sample": (stack_in_sample, "stacking-in-sample"),
    "tuning on the later wave": (tuning_on_the_later_wave, "tuning-on-evaluation"),
    "dropping after imputation": (prepared_by(dropping_after_imputation), "forbidden-predictor"),
}
# The five statements of the paper's closing audit, each with its rule and a fault that belies it.
STATEMENTS = {
    "the outcome was never supplied to the imputer": FAULTS["outcome to the imputer"],
    "the later wave chose nothing": FAULTS["tuning on the later wave"],
    "imputation was nested in the out-of-fold partitions": (
        prepared_by(imputing_before_the_inner_folds),
        "preprocessing-not-nested",
    ),
    "the primary set has weight and height": (
        prepared_by(losing_height),
        "predictor-count",
    ),
    "the primary set has no derived index": (
        prepared_by(adding_bmi),
        "forbidden-predictor",
    ),
    "the ablation has neither weight nor height": FAULTS["dropping after imputation"],
}


@pytest.fixture(scope="module")
def clean(spec):
    return foldproof.check(spec)


@pytest.mark.parametrize("statement", STATEMENTS)
def test_a_statement_passes_on_evidence(clean, statement):
    (result,) = (rule for rule in clean.rules if rule.rule == STATEMENTS[statement][1])
    assert clean.passed, clean
    assert result.status == "passed"
    assert any(character.isdigit() for character in result.reason), "it counts what it saw"


@pytest.mark.parametrize(("plant", "rule"), dict.fromkeys([*FAULTS.values(), *STATEMENTS.values()]))
def test_a_planted_fault_fails_check(spec, monkeypatch, plant, rule):
    plant(monkeypatch)
    result = foldproof.check(spec)
    assert result.exit_code == 1
    assert rule in errors(result), result


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_fails_a_run_and_leaves_no_report(spec, monkeypatch, tmp_path, fault):
    plant, rule = FAULTS[fault]
    plant(monkeypatch)
    result = foldproof.run(spec, out=tmp_path, jobs=1)
    assert rule in errors(result), result
    assert not (tmp_path / "report.html").exists()


def test_a_fault_that_the_log_is_not_told_of_shows_in_a_replay(spec, monkeypatch):
    prepared_by(filling_unseen_by_the_log)(monkeypatch)
    result = foldproof.check(spec)
    (finding,) = (f for f in result.findings if f.rule == "preprocessing-not-nested")
    assert finding.evidence["witness"].startswith("changing income in held-out row ")
