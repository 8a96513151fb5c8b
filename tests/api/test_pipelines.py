"""Leaks hidden inside custom steps, each beside honest pipelines that must stay quiet."""

import random

import joblib
import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline as sampling_pipeline
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier, StackingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler, TargetEncoder
from sklearn.tree import DecisionTreeClassifier

from foldproof import InputError, audit_pipeline

rng = np.random.default_rng(0)
N = 300
FULL = pd.DataFrame(rng.normal(50, 10, (N, 4)), columns=["age", "glucose", "sbp", "crp"])
FULL.index = rng.permutation(N) + 1000
Y = pd.Series(FULL.glucose + rng.normal(0, 15, N) > 54, name="died").astype(int)
GAPS = FULL.assign(crp=FULL.crp.mask(rng.random(N) < 0.2))
MIXED = GAPS.assign(ward=rng.choice(list("abcde"), N))


def audit(*steps, X=FULL, y=Y, cv=2, **options):
    model = (
        steps[0] if hasattr(steps[0], "predict") else make_pipeline(*steps, LogisticRegression())
    )
    return audit_pipeline(model, X, y, cv=cv, **{"examples": 4} | options)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def faults(result):
    return {r.rule for r in result.rules if r.status in ("failed", "unverified")}


class Step(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        self.fitted_ = True
        return self


class BatchMean(Step):
    def transform(self, X):
        return X.fillna(X.mean())


class BatchMedian(Step):
    def transform(self, X):
        return X - np.median(X, axis=0)


class Refits(Step):
    def transform(self, X):
        return StandardScaler().fit_transform(X)


class Drifts(Step):
    """Uses its mean, and only then updates it."""

    def fit(self, X, y=None):
        self.mean_ = X.mean()
        return self

    def transform(self, X):
        result, self.mean_ = X - self.mean_, (self.mean_ + X.mean()) / 2
        return result


class FirstFitOnly(Step):
    mean = None

    def transform(self, X):
        if FirstFitOnly.mean is None:
            FirstFitOnly.mean = X.mean()
        return X - FirstFitOnly.mean


class ReadsGlobal(Step):
    def transform(self, X):
        return X - FULL.mean()


class Holds(Step):
    def __init__(self, held=None):
        self.held = held

    def transform(self, X):
        return X - (self.held.mean() if self.held.ndim == 2 else self.held)


class Logs(Holds):
    def fit(self, X, y=None):
        self.drift_ = X.mean() - self.held
        return self

    def transform(self, X):
        return X


class ScreensOnAll(Step):
    def fit(self, X, y=None):
        self.scores_ = FULL.corrwith(Y).abs()
        return self

    def transform(self, X):
        return X[self.scores_.nlargest(2).index]


class EncodesOnAll(Step):
    def transform(self, X):
        return X.assign(ward=X.ward.map(Y.groupby(MIXED.ward).mean())).fillna(0)


class LooksUpOutcome(Step):
    def transform(self, X):
        return X.assign(crp=X.crp.fillna(45 + 10 * Y.loc[X.index]))


class FillsByClass(Step):
    def __init__(self, then=None):
        self.then = then

    def fit_transform(self, X, y):
        self.mean_ = X.mean()
        filled = X.fillna(X.groupby(np.asarray(y)).transform("mean"))
        self.centre_ = filled.mean()
        return self._finish(filled)

    def transform(self, X):
        return self._finish(X.fillna(self.mean_))

    def _finish(self, X):
        return {"centre": X - self.centre_, "log": np.log(X)}.get(self.then, X)


class FillsZerosByClass(Step):
    def fit_transform(self, X, y):
        self.median_ = X.crp[X.crp > 0].median()
        known = X.crp.where(X.crp > 0)
        return X.assign(crp=known.fillna(known.groupby(y).transform("median")))

    def transform(self, X):
        return X.assign(crp=X.crp.where(X.crp > 0, self.median_))


class FillsByRegression(Step):
    def fit(self, X, y=None):
        known = X.dropna()
        self.model_ = Ridge().fit(known.drop(columns="crp"), known.crp)
        return self

    def transform(self, X):
        guess = self.model_.predict(X.drop(columns="crp"))
        return X.assign(crp=np.where(X.crp.isna(), guess, X.crp))


class Vocabulary(Step):
    def transform(self, X):
        return X.assign(ward=pd.Index(MIXED.ward.unique()).get_indexer(X.ward)).fillna(0)


class Unseeded(Step):
    def transform(self, X):
        return X + np.random.default_rng().normal(size=X.shape)


class Jitters(Step):
    def transform(self, X):
        return X + np.random.normal(size=X.shape) + random.random()


class StacksInSample(ClassifierMixin, BaseEstimator):
    def __init__(self, honest=False):
        self.honest = honest

    def fit(self, X, y):
        base = DecisionTreeClassifier(max_depth=3, random_state=0)
        self.base_, self.classes_ = base.fit(X, y), np.unique(y)
        risks = (
            cross_val_predict(base, X, y, method="predict_proba")
            if self.honest
            else base.predict_proba(X)
        )
        self.meta_ = LogisticRegression().fit(risks[:, 1:], y)
        return self

    def predict(self, X):
        return self.meta_.predict(self.base_.predict_proba(X)[:, 1:])


class ScoresItself(Step):
    def __init__(self, appends=False):
        self.appends = appends

    def fit(self, X, y):
        self.model_ = LogisticRegression().fit(X, y)
        self.score_ = self.model_.score(X, y)
        return self

    def transform(self, X):
        return X.assign(risk=self.model_.predict_proba(X)[:, 1]) if self.appends else X


class TunesOnTest(ClassifierMixin, BaseEstimator):
    """The second of two folds is tested on the second half of the rows."""

    def __init__(self, rows=slice(N // 2, N)):
        self.rows = rows

    def tried(self, X, y):
        return (FULL[self.rows], Y[self.rows]) if self.rows else (X[::3], y[::3])

    def fit(self, X, y):
        self.scaler_, self.classes_ = StandardScaler().fit(X), np.unique(y)
        models = [DecisionTreeClassifier(max_depth=d, random_state=0) for d in (1, 2, 4, 8)]
        rows, outcomes = self.tried(X, y)
        rows, X = self.scaler_.transform(rows), self.scaler_.transform(X)
        self.model_ = max(models, key=lambda model: model.fit(X, y).score(rows, outcomes))
        return self

    def predict(self, X):
        return self.model_.predict(self.scaler_.transform(X))


class CutsOnTest(TunesOnTest):
    def fit(self, X, y):
        rows, outcomes = self.tried(X, y)
        self.classes_ = np.unique(y)
        self.at_ = max(range(30, 70), key=lambda at: ((rows.glucose > at) == outcomes).mean())
        return self

    def predict(self, X):
        return (X.glucose > self.at_).astype(int)


class FitsOnAll(CutsOnTest):
    def fit(self, X, y):
        self.at_, self.classes_ = FULL.glucose[Y == 1].mean(), np.unique(y)
        return self


class WrapsFitOnAll(TunesOnTest):
    def fit(self, X, y):
        self.scaler_, self.classes_ = FunctionTransformer(), np.unique(y)
        self.model_ = LogisticRegression().fit(FULL, Y)
        return self


def closure():
    values = FULL.to_numpy()
    return FunctionTransformer(lambda X: X / values.std(axis=0))


LEAKS = {
    "batch mean": (lambda: audit(BatchMean(), X=GAPS), "preprocessing-refitted"),
    "batch median": (lambda: audit(BatchMedian(), X=FULL.to_numpy()), "preprocessing-refitted"),
    "refit": (lambda: audit(Refits()), "preprocessing-refitted"),
    "state between calls": (lambda: audit(Drifts()), "preprocessing-refitted"),
    "state between folds": (lambda: audit(FirstFitOnly()), "preprocessing-not-nested"),
    "global table": (lambda: audit(ReadsGlobal()), "preprocessing-not-nested"),
    "table as a setting": (lambda: audit(Holds(FULL)), "preprocessing-not-nested"),
    "array in a closure": (lambda: audit(closure()), "preprocessing-not-nested"),
    "all-row means": (lambda: audit(Holds(FULL.mean())), "preprocessing-not-nested"),
    "all-row medians": (lambda: audit(Holds(FULL.median())), "preprocessing-not-nested"),
    "all-row fill": (
        lambda: audit(SimpleImputer(strategy="constant", fill_value=GAPS.crp.mean()), X=GAPS),
        "preprocessing-not-nested",
    ),
    "frozen scaler": (
        lambda: audit(FrozenEstimator(StandardScaler().fit(FULL))),
        "preprocessing-not-nested",
    ),
    "frozen selector": (
        lambda: audit(FrozenEstimator(SelectKBest(k=2).fit(FULL, Y))),
        "selection-not-nested",
    ),
    "frozen model": (
        lambda: audit(FrozenEstimator(LogisticRegression().fit(FULL, Y))),
        "row-overlap",
    ),
    "screening": (lambda: audit(ScreensOnAll()), "selection-not-nested"),
    "outcome encoding": (lambda: audit(EncodesOnAll(), X=MIXED), "outcome-in-predictors"),
    "own outcome": (lambda: audit(LooksUpOutcome(), X=GAPS), "outcome-in-imputation"),
    "class means": (lambda: audit(FillsByClass(), X=GAPS), "outcome-in-imputation"),
    "class means, centred": (
        lambda: audit(FillsByClass("centre"), X=GAPS),
        "outcome-in-imputation",
    ),
    "class means, logged": (lambda: audit(FillsByClass("log"), X=GAPS), "outcome-in-imputation"),
    "class medians for 0": (
        lambda: audit(FillsZerosByClass(), X=GAPS.fillna(0)),
        "outcome-in-imputation",
    ),
    "behind a sampler": (
        lambda: audit(
            sampling_pipeline(RandomOverSampler(), FillsByClass(), LogisticRegression()), X=GAPS
        ),
        "outcome-in-imputation",
    ),
    "inside a search": (
        lambda: audit(
            GridSearchCV(
                make_pipeline(
                    make_column_transformer((Refits(), ["glucose"])), LogisticRegression()
                ),
                {"logisticregression__C": [0.1, 1, 10]},
                cv=2,
            )
        ),
        "preprocessing-refitted",
    ),
    "in-sample risks as a column": (lambda: audit(ScoresItself(True)), "stacking-in-sample"),
    "a model that tunes on test rows": (lambda: audit(TunesOnTest()), "tuning-on-evaluation"),
    "a cut-off from test rows": (lambda: audit(CutsOnTest()), "tuning-on-evaluation"),
    "a model that fits on all rows": (lambda: audit(FitsOnAll()), "row-overlap"),
    "an inner model on all rows": (lambda: audit(WrapsFitOnAll()), "row-overlap"),
    "in-sample stack": (lambda: audit(StacksInSample()), "stacking-in-sample"),
    "forbidden": (lambda: audit(StandardScaler(), forbidden=["crp"]), "forbidden-predictor"),
    "forbidden, disguised": (
        lambda: audit(
            FunctionTransformer(lambda X: (X.age * X.crp).to_frame("z")), forbidden="crp"
        ),
        "forbidden-predictor",
    ),
    "patients on both sides": (
        lambda: audit(StandardScaler(), groups=np.arange(N) % 50),
        "group-overlap",
    ),
    "future rows": (lambda: audit(StandardScaler(), times=np.arange(N)), "temporal-order"),
}
# Resampling with no recalibration is warned of, rightly.
EXPECTED = {"imbalance-uncalibrated"}


SLOW = {"a cut-off from test rows", "a model that fits on all rows"}


@pytest.mark.parametrize("name", [slow(name) if name in SLOW else name for name in LEAKS])
def test_a_leak_breaks_its_rule_and_no_other(name):
    run, rule = LEAKS[name]
    result = run()
    assert rule in {finding.rule for finding in result.findings}, result
    # An encoding learned on all rows depends on their predictors too.
    also = {"preprocessing-not-nested"} if name == "outcome encoding" else set()
    assert faults(result) - EXPECTED - also == {rule}, result


def columns():
    numbers = make_pipeline(KNNImputer(), StandardScaler())
    return make_column_transformer((numbers, list(GAPS)), (TargetEncoder(), ["ward"]))


def stack():
    members = [
        ("tree", DecisionTreeClassifier(max_depth=2)),
        ("line", make_pipeline(StandardScaler(), LogisticRegression())),
    ]
    return StackingClassifier(members, LogisticRegression(), cv=2)


WORDS = pd.Series(
    [" ".join(rng.choice(["pain", "fever", "cough", "well", "rash", "falls"], 9)) for _ in range(N)]
)
HONEST = {
    "encoder, neighbours and selector": lambda: audit(columns(), SelectKBest(k=2), X=MIXED),
    "supervised steps before an imputer": lambda: audit(
        make_column_transformer((TargetEncoder(), ["ward"]), remainder="passthrough"),
        KNNImputer(),
        X=MIXED,
    ),
    "SMOTE": lambda: audit(
        sampling_pipeline(SimpleImputer(), SMOTE(), LogisticRegression()), X=GAPS
    ),
    "unseeded forest": lambda: audit(
        RandomForestClassifier(10, n_jobs=2), X=FULL.to_numpy("float32")
    ),
    "global random state": lambda: audit(Jitters()),
    "searched imputer": lambda: audit(
        GridSearchCV(
            make_pipeline(KNNImputer(), LogisticRegression()),
            {"knnimputer__n_neighbors": [1, 9]},
            cv=2,
        ),
        X=GAPS,
    ),
    "stack on few patterns": lambda: audit(stack(), X=(FULL > 50).to_numpy(int)),
    "a training score kept aside": lambda: audit(ScoresItself()),
    "a model that tunes on its own rows": lambda: audit(TunesOnTest(None)),
    "a cut-off from its own rows": lambda: audit(CutsOnTest(None)),
    "custom stack": lambda: audit(StacksInSample(honest=True)),
    "calibration": lambda: audit(
        CalibratedClassifierCV(LogisticRegression(class_weight="balanced"), cv=2)
    ),
    "custom imputer with a model": lambda: audit(FillsByRegression(), X=GAPS),
    "all-row vocabulary": lambda: audit(Vocabulary(), X=MIXED),
    "all-row means that are only logged": lambda: audit(Logs(FULL.mean())),
    "stated constants": lambda: audit(Holds(np.array([50.0, 49.5, 51.25, 48.0]))),
    "row-wise lookup": lambda: audit(FunctionTransformer(lambda X: np.log(FULL.loc[X.index]))),
    "forbidden and dropped": lambda: audit(
        make_column_transformer((StandardScaler(), [0, 1])), X=FULL.to_numpy(), forbidden=[3]
    ),
    "forbidden and dropped by hand": lambda: audit(
        FunctionTransformer(lambda X: X.drop(columns="crp")), StandardScaler(), forbidden=["crp"]
    ),
    "text labels, repeated index": lambda: audit(
        make_column_transformer((OneHotEncoder(), ["ward"]), (SimpleImputer(), ["crp"])),
        X=MIXED.astype({"ward": "category"}).set_axis([7] * N),
        y=list(pd.cut(rng.random(N), 3, labels=["low", "mid", "top"])),
    ),
    "regression": lambda: audit(
        make_pipeline(SimpleImputer(), Ridge()), X=GAPS, y=rng.normal(size=N)
    ),
    "outcome named after a predictor": lambda: audit(StandardScaler(), y=Y.rename("glucose")),
    "outcome in X, and dropped": lambda: audit(
        make_column_transformer((StandardScaler(), list(FULL))), X=FULL.assign(died=Y)
    ),
    "tied neighbours": lambda: audit(
        KNNImputer(), X=(FULL / 10).round(1).mask(np.random.default_rng(1).random((N, 4)) < 0.1)
    ),
    "documents": lambda: audit(TfidfVectorizer(), X=WORDS),
    "sparse": lambda: audit(StandardScaler(with_mean=False), X=sparse.csr_matrix(GAPS.fillna(0))),
    "groups by default": lambda: audit(StandardScaler(), cv=None, groups=np.arange(N) % 50),
    "times by default": lambda: audit(
        StandardScaler(), cv=None, times=pd.date_range("2020", periods=N)
    ),
    "grouped search": lambda: audit(
        GridSearchCV(LogisticRegression(), {"C": [1, 2]}, cv=GroupKFold(2)),
        cv=GroupKFold(2),
        groups=np.arange(N) % 50,
    ),
    "frozen on the training rows": lambda: audit(
        FrozenEstimator(StandardScaler().fit(FULL[:200])), cv=[(np.arange(200), np.arange(200, N))]
    ),
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_pipeline_passes(name):
    result = HONEST[name]()
    assert faults(result) <= EXPECTED, result
    assert {replay.status for replay in result.record.replays} == {"held", "not-applicable"}
    result.assert_passed()


def test_a_witness_names_a_column_a_held_out_row_and_the_line():
    result = audit(ReadsGlobal(), cv=KFold(2))
    (finding,) = result.findings
    (example,) = result.record.replays[0].counterexamples
    assert (example.column, example.rows_changed, example.values_moved) == ("age", 1, 150)
    assert (
        finding.evidence["witness"]
        == f"changing age in held-out row {example.row} changed 150 training values"
    )
    assert 150 < example.row <= 300
    assert finding.location.line == ReadsGlobal.transform.__wrapped__.__code__.co_firstlineno
    with pytest.raises(AssertionError, match="preprocessing-not-nested"):
        result.assert_passed()


def test_training_outcomes_alone_are_a_warning_and_held_out_ones_an_error():
    assert audit(FillsByClass(), X=GAPS).exit_code == 0
    assert audit(FillsByClass(), X=GAPS, fail_on="warning").exit_code == 1
    assert audit(LooksUpOutcome(), X=GAPS).exit_code == 1


def test_what_cannot_be_known_is_unverified():
    noisy, elsewhere = audit(Unseeded()), audit(FrozenEstimator(StandardScaler().fit(FULL + 1)))
    assert (noisy.exit_code, noisy.findings) == (3, [])
    assert (elsewhere.exit_code, elsewhere.findings) == (3, [])


def test_a_waiver_lets_its_rule_pass():
    result = audit(Refits(), waivers={"preprocessing-refitted": "Each site is scaled alone."})
    assert result.passed
    assert [finding.waived for finding in result.findings] == [True]


def searched(*steps):
    model = make_pipeline(*steps, LogisticRegression())
    return [GridSearchCV(model, {"logisticregression__C": [0.1, 1]}, cv=2)]


@pytest.mark.parametrize(
    ("steps", "rules"),
    [
        ([ReadsGlobal(), BatchMedian()], {"preprocessing-refitted"}),
        ([ReadsGlobal(), ScreensOnAll()], {"selection-not-nested"}),
        ([ReadsGlobal(), StandardScaler(), SelectKBest(k=2)], set()),
        slow([FirstFitOnly(), ScreensOnAll()], {"selection-not-nested"}),
        slow([make_pipeline(Holds(FULL), TunesOnTest())], {"tuning-on-evaluation"}),
        slow(searched(ReadsGlobal(), SelectKBest(k=2)), set()),
    ],
)
def test_a_waived_leak_hides_no_later_one(steps, rules):
    assert faults(audit(*steps, waivers={"preprocessing-not-nested": "Published."})) == rules


@pytest.mark.slow
def test_a_waived_selection_hides_no_later_leak():
    waivers = {"selection-not-nested": "Published."}
    centres = FunctionTransformer(lambda X: X - FULL[X.columns].mean())
    assert faults(audit(ScreensOnAll(), centres, waivers=waivers)) == {"preprocessing-not-nested"}
    assert faults(audit(ScreensOnAll(), StandardScaler(), waivers=waivers)) == set()


def test_a_step_that_reads_the_file_as_it_runs(tmp_path):
    file, read = tmp_path / "rows.csv", pd.read_csv
    FULL.assign(died=Y).to_csv(file)
    step = FunctionTransformer(lambda X: X.assign(z=pd.read_csv(file, index_col=0).died))
    assert faults(audit(step)) == {"outcome-in-predictors"}
    assert pd.read_csv is read


def test_metrics_are_those_of_cross_validation():
    model = LogisticRegression()
    risks = cross_val_predict(model, FULL, Y, cv=2, method="predict_proba")[:, 1]
    auc = audit(model).metrics.query("metric == 'auc'").estimate.item()
    assert auc == pytest.approx(roc_auc_score(Y, risks))


def test_the_outcome_left_among_the_predictors():
    assert "outcome-in-predictors" in faults(audit(StandardScaler(), X=FULL.assign(died=Y)))


def test_preprocessing_alone_can_be_audited():
    assert faults(audit_pipeline(Refits(), FULL, Y, cv=2, examples=2)) == {"preprocessing-refitted"}
    assert audit_pipeline(make_pipeline(SimpleImputer()), GAPS, Y, cv=2, examples=2).passed


def test_nothing_is_changed_or_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    steps = [("a", FirstFitOnly()), ("b", ReadsGlobal()), ("c", StandardScaler(copy=False))]
    model = Pipeline([*steps, ("d", LogisticRegression())], memory="cache")

    def state():
        methods = vars(Pipeline)["fit"], vars(StandardScaler)["transform"], id(FULL)
        return joblib.hash((model, FULL, Y, np.random.get_state(), FirstFitOnly.mean)), methods

    before = state()
    first, second = audit(model), audit(model)
    assert state() == before
    assert first.record.replays == second.record.replays
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y": Y[:10]}, "y has shape"),
        ({"y": Y.where(Y > 0)}, "y is missing"),
        ({"forbidden": ["crpp"]}, "did you mean 'crp'"),
        ({"groups": "patient"}, "no column 'patient'"),
        ({"cv": GroupKFold(2)}, "cv cannot split"),
        ({"cv": iter([])}, "no folds"),
        ({"waivers": {"row-overlaps": "why"}}, "did you mean 'row-overlap'"),
        ({"times": ["03/04/2020"] * N}, "YYYY-MM-DD"),
        ({"X": GAPS}, "failed in fold 1 with ValueError"),
    ],
)
def test_bad_input_is_told(options, message):
    with pytest.raises(InputError, match=message):
        audit(LogisticRegression(), **options)
