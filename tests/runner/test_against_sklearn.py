"""The runner's predictions equal those of the same protocol in plain scikit-learn."""

import json

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

COLUMNS = ["age", "sbp", "chol"]
NUMBERS = {"primary": {"columns": COLUMNS}}
GRADES = ["mild", "moderate", "severe"]


def folds(count, seed):
    return RepeatedStratifiedKFold(n_splits=count, n_repeats=1, random_state=seed)


def risks(result, model="model"):
    table = result.record.tables["predictions"]
    return table[table.model == model].sort_values("row").filter(regex=r"^p\d").to_numpy()


def test_nested_imputation_scaling_and_tuning(run_study, patients):
    patients["chol"] = patients.chol.mask(patients.index % 4 == 0)
    grid = [0.003, 0.03, 3.0]
    result = run_study(
        predictors=NUMBERS,
        preprocessing=[{"kind": "impute"}, {"kind": "scale"}],
        models={"model": {"kind": "penalised", "grid": {"C": grid}}},
        tuning={"folds": 3, "seed": 5},
    )
    pipeline = make_pipeline(
        SimpleImputer(strategy="median"), StandardScaler(), LogisticRegression()
    )
    search = GridSearchCV(
        pipeline, {"logisticregression__C": grid}, scoring="neg_log_loss", cv=folds(3, 5)
    )
    X, y = patients[COLUMNS], patients.event
    expected = cross_val_predict(search, X, y, cv=folds(3, 7), method="predict_proba")
    assert result.passed
    np.testing.assert_allclose(risks(result), expected, atol=1e-6)
    auc = result.metrics.query("metric == 'auc'").estimate.item()
    assert auc == pytest.approx(roc_auc_score(y, expected[:, 1]))
    final = json.loads(result.record.tables["settings"].settings.item())
    assert final["C"] == search.fit(X, y).best_params_["logisticregression__C"]


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
def test_recalibration_inside_the_training_rows(run_study, patients, method):
    model = {
        "kind": "linear_svm",
        "preprocessing": [{"kind": "scale"}],
        "calibrate": {"method": method, "folds": 3, "seed": 9},
    }
    result = run_study(
        outcome={"column": "grade", "kind": "multiclass", "classes": GRADES},
        predictors=NUMBERS,
        models={"model": model},
    )
    X, y = patients[COLUMNS], patients.grade.map(GRADES.index)
    for train, held_out in folds(3, 7).split(X, y):
        pipeline = make_pipeline(StandardScaler(), LinearSVC())
        fitted = CalibratedClassifierCV(pipeline, method=method, cv=folds(3, 9))
        expected = fitted.fit(X.iloc[train], y[train]).predict_proba(X.iloc[held_out])
        np.testing.assert_allclose(risks(result)[held_out], expected, atol=1e-4)


def test_voting_and_stacking(run_study, patients):
    tree = {"max_depth": 2, "min_samples_leaf": 20, "random_state": 0}
    result = run_study(
        options={"allow_import": ["sklearn"]},
        predictors=NUMBERS,
        preprocessing=[],
        models={
            "line": {"kind": "regression"},
            "tree": {
                "kind": "import",
                "path": "sklearn.tree.DecisionTreeClassifier",
                "settings": tree,
            },
            "vote": {"kind": "voting", "members": ["line", "tree"]},
            "stack": {"kind": "stack", "members": ["line", "tree"]},
        },
        tuning={"folds": 3, "seed": 5},
    )
    plain = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    members = [("line", plain), ("tree", DecisionTreeClassifier(**tree))]
    assert result.passed
    for name, combined in (
        ("vote", VotingClassifier(members, voting="soft")),
        ("stack", StackingClassifier(members, plain, cv=folds(3, 5))),
    ):
        expected = cross_val_predict(
            combined, patients[COLUMNS], patients.event, cv=folds(3, 7), method="predict_proba"
        )
        np.testing.assert_allclose(risks(result, name), expected, atol=1e-5)
