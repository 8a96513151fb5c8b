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
