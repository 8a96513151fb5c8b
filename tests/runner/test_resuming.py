"""A changed study fits again what the change touches, and nothing else."""

import pandas as pd
import pytest

from foldproof.api import studies
from foldproof.runner.building import Builder

FIRST = {"primary": {"columns": ["age", "sbp", "sex"]}}
BOTH = FIRST | {"wider": {"columns": ["age", "chol", "smoking"]}}


@pytest.fixture
def fitted(monkeypatch):
    """Gives the first two columns of each fit since it was last called."""
    calls, fit = [], Builder.fitted

    def counting(self, name, model, tuned, X, y):
        calls.append(tuple(X.columns[:2]))
        return fit(self, name, model, tuned, X, y)

    monkeypatch.setattr(Builder, "fitted", counting)
    monkeypatch.setattr(studies, "replay_protocol", no_replays)
    return lambda: {calls.pop() for _ in range(len(calls))}


def no_replays(study):
    return []


def test_a_set_is_fitted_again_only_when_its_own_columns_change(run_study, patients, fitted):
    alone = run_study(predictors=FIRST).metrics
    assert fitted() == {("age", "sbp")}
    both = run_study(predictors=BOTH).metrics
    assert fitted() == {("age", "chol")}
    pd.testing.assert_frame_equal(both[both.predictor_set == "primary"], alone)
    run_study(predictors=BOTH)
    assert fitted() == set()
    patients.loc[3, "chol"] += 1
    run_study(patients, predictors=BOTH)
    assert fitted() == {("age", "chol")}
    patients.loc[3, "event"] = 1 - patients.event[3]
    run_study(patients, predictors=BOTH)
    assert fitted() == {("age", "sbp"), ("age", "chol")}


def test_fits_that_are_not_stored_give_the_same_figures(run_study, tmp_path, monkeypatch):
    def run(name):
        splits = {"cv": {"kind": "bootstrap", "resamples": 20}}
        metrics = run_study(options={"out": tmp_path / name}, splits=splits).metrics
        return metrics, len(list((tmp_path / name).glob("private/checkpoints/*")))

    monkeypatch.setattr(studies, "replay_protocol", no_replays)
    stored, many = run("stored")
    monkeypatch.setattr("foldproof.runner.workflow.MOST_KEPT", 0)
    redone, few = run("redone")
    pd.testing.assert_frame_equal(redone, stored)
    assert many - few == 20
