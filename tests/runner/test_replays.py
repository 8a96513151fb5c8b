"""The property tests on a spec's own steps, built in and imported."""

import sys

import numpy as np
import pandas as pd
import pytest

from foldproof.api.opening import open_study
from foldproof.runner.replays import replay_protocol

STEPS = """
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import LogisticRegression

FILE = Path(__file__).with_name("rows.csv")
EVERYONE = pd.read_csv(FILE)


class Honest(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        self.mean_ = X.mean()
        return self

    def transform(self, X):
        return X.fillna(self.mean_)


class BatchMean(Honest):
    def transform(self, X):
        return X.fillna(X.mean())


class Centres(Honest):
    def transform(self, X):
        return X - X.mean()


class ByClass(Honest):
    def fit_transform(self, X, y):
        self.fit(X)
        return X.fillna(X.groupby(y).transform("mean"))


class Global(Honest):
    def transform(self, X):
        return X.fillna(EVERYONE[X.columns].mean())


class FromFile(Honest):
    def fit(self, X, y=None):
        self.mean_ = pd.read_csv(FILE)[X.columns].mean()
        return self


class Remembers(Honest):
    seen = []

    def fit(self, X, y=None):
        self.seen.append(X)
        self.mean_ = pd.concat(self.seen).mean()
        return self


class Screens(Honest):
    def fit(self, X, y=None):
        self.scores_ = EVERYONE[X.columns].corrwith(EVERYONE.died == "yes").abs()
        return self

    def transform(self, X):
        return X[self.scores_.nlargest(2).index]


class Unseeded(Honest):
    def transform(self, X):
        return X.fillna(np.random.default_rng().random())


class TunesOnAll(LogisticRegression):
    def fit(self, X, y):
        right = lambda at: ((EVERYONE.glucose > at) == (EVERYONE.died == "yes")).mean()
        self.at_ = max(range(30, 70), key=right)
        return super().fit(X > self.at_, y)

    def predict_proba(self, X):
        return super().predict_proba(X > self.at_)


class CentresEachBatch(LogisticRegression):
    def predict_proba(self, X):
        return super().predict_proba(X - X.mean())
"""
SPEC = """
title: Replays
data: {{file: rows.csv}}
outcome: {{column: died, kind: binary, classes: [no, yes]}}
predictors: {{primary: {{columns: [age, glucose, crp]}}}}
splits: {{cv: {split}}}
preprocessing: [{steps}]
models: {{{models}}}
leakage: {{examples: 4}}
{more}
"""
IMPUTE = "{kind: impute}"


@pytest.fixture(scope="module")
def replayed(tmp_path_factory):
    folder, rng, n = tmp_path_factory.mktemp("replays"), np.random.default_rng(0), 900
    table = pd.DataFrame(rng.normal(50, 10, (n, 3)), columns=["age", "glucose", "crp"])
    table["died"] = np.where(table.glucose + rng.normal(0, 15, n) > 54, "yes", "no")
    # So rare that a plain draw of rows would often miss it.
    table.assign(crp=table.crp.mask(rng.random(n) < 0.03)).to_csv(folder / "rows.csv", index=False)
    (folder / "replayed_steps.py").write_text(STEPS)

    def run(steps=IMPUTE, models="line: {kind: regression}", split="{kind: folds}", more=""):
        (folder / "study.yaml").write_text(SPEC.format(**locals()))
        return replay_protocol(
            open_study(folder / "study.yaml", None, False, ["replayed_steps", "sklearn"])
        )

    yield run
    sys.modules.pop("replayed_steps", None)


def own(name):
    return f"{{kind: import, path: replayed_steps.{name}}}"


def found(replays):
    return {(c.rule, c.place, c.model) for replay in replays for c in replay.counterexamples}


@pytest.mark.parametrize(
    ("step", "rule"),
    [
        (own("BatchMean"), "preprocessing-refitted"),
        (own("ByClass"), "outcome-in-imputation"),
        (own("Global"), "preprocessing-not-nested"),
        (own("FromFile"), "preprocessing-not-nested"),
        (own("Remembers"), "preprocessing-not-nested"),
        ("{kind: impute, fit_on: all}", "preprocessing-not-nested"),
        ("{kind: impute, fit_on: each_sample}", "preprocessing-refitted"),
        ("{kind: impute, method: chained, outcome: all}", "outcome-in-imputation"),
    ],
)
def test_a_leak_is_found_at_its_step(replayed, step, rule):
    assert found(replayed(step)) == {(rule, "preprocessing.0", "line")}


@pytest.mark.parametrize(
    "steps",
    [
        own("Honest"),
        "{kind: impute, method: knn}, {kind: select, keep: 2}, {kind: resample}, {kind: scale}",
        "{kind: impute, method: chained, imputations: 2}, {kind: spline, columns: [age]}",
    ],
)
def test_honest_steps_hold(replayed, steps):
    replays = replayed(steps)
    assert [replay.status for replay in replays] == ["held"] * 4 + ["not-applicable"]
    assert (replays[0].examples, replays[0].rows) == (4, 500)


def test_a_members_leak_is_laid_at_that_member_in_every_model_that_it_serves(replayed):
    models = (
        "both: {kind: stack, members: [line, other]}, line: {kind: regression},"
        f" other: {{kind: regression, preprocessing: [{own('Centres')}]}}"
    )
    place = "models.other.preprocessing.0"
    assert found(replayed(models=models)) == {
        ("preprocessing-refitted", place, m) for m in ("other", "both")
    }


def test_a_leak_that_the_spec_asks_for_hides_no_later_one(replayed):
    assert found(replayed(f"{{kind: impute, fit_on: all}}, {own('Centres')}")) == {
        ("preprocessing-not-nested", "preprocessing.0", "line"),
        ("preprocessing-refitted", "preprocessing.1", "line"),
    }


def test_a_leak_in_imported_code_hides_no_later_one(replayed):
    first = ("preprocessing-not-nested", "preprocessing.0", "line")
    later = ("selection-not-nested", "preprocessing.1", "line")
    assert found(replayed(f"{own('Global')}, {own('Screens')}")) == {first, later}
    assert found(replayed(f"{own('Global')}, {{kind: select, keep: 2}}")) == {first}


def test_a_leak_in_one_model_does_not_settle_an_unseeded_other(replayed):
    models = ", ".join(
        f"{name}: {{kind: regression, preprocessing: [{own(name)}]}}"
        for name in ("BatchMean", "Unseeded")
    )
    other_rows = replayed("", models)[3]
    assert other_rows.status == "violated" and "two unchanged runs differ" in other_rows.doubt


@pytest.mark.slow
def test_an_imported_model_that_tunes_on_all_rows(replayed):
    replays = replayed(models=f"mine: {own('TunesOnAll')}")
    assert found(replays) == {("tuning-on-evaluation", "models.mine", "mine")}


def test_an_imported_model_that_looks_at_the_batch(replayed):
    replays = replayed(models=f"mine: {own('CentresEachBatch')}")
    assert found(replays) == {("preprocessing-refitted", "models.mine", "mine")}


def test_scores_behind_a_choice_show_what_the_choice_hides(replayed):
    selected = replayed(f"{IMPUTE}, {{kind: select, keep: 1, fit_on: all}}")
    tuned = replayed(
        models="line: {kind: penalised, grid: {C: [1.0e-6, 1]}}", more="tuning: {rows: evaluation}"
    )
    assert found(selected) == {("selection-not-nested", "preprocessing.1", "line")}
    assert found(tuned) == {("tuning-on-evaluation", "tuning.rows", "line")}


def test_training_outcomes_that_move_training_rows_are_told_apart(replayed):
    (example,) = replayed("{kind: impute, method: chained, outcome: training}")[2].counterexamples
    assert (example.training_only, example.column) == (True, "died")


def test_a_bootstrap_may_learn_from_all_rows_but_not_from_each_batch(replayed):
    assert not found(replayed("{kind: impute, fit_on: all}", split="{kind: bootstrap}"))
    assert found(replayed(own("BatchMean"), split="{kind: bootstrap}"))


def test_unseeded_code_is_unverified(replayed):
    replays = replayed(own("Unseeded"))
    assert not found(replays)
    assert replays[0].status == "unverified"
