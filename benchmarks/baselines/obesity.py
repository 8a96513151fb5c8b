"""The obesity study as published, in plain scikit-learn, XGBoost and shap.

    python obesity.py obesity.csv OUT

A random forest regressor, with the nearest-centroid rule, stands in for the expectile forest. It
has no tau, so the sweep's five forests differ in their seed.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import shap
from assess import draw_bars, draw_panels, with_intervals
from joblib import Parallel, delayed
from scipy import stats
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

CLASSES = [
    *("Insufficient_Weight", "Normal_Weight", "Overweight_Level_I", "Overweight_Level_II"),
    *("Obesity_Type_I", "Obesity_Type_II", "Obesity_Type_III"),
]
NUMBERS = ["Age", "Height", "Weight", "FCVC", "NCP", "CH2O", "FAF", "TUE"]
CODES = {"Female": 0, "Male": 1, "no": 0, "yes": 1, "Sometimes": 1, "Frequently": 2, "Always": 3}
TAUS = [0.1, 0.3, 0.5, 0.7, 0.9]
REAL_ROWS = 498


def make_model(name):
    if name in TAUS:
        limits = {"max_depth": 20, "min_samples_split": 5, "max_features": "sqrt"}
        return RandomForestRegressor(500, random_state=TAUS.index(name), **limits)
    boosting = {"n_estimators": 500, "learning_rate": 0.05, "max_depth": 7, "subsample": 0.8}
    return {
        "rf": RandomForestClassifier(500, random_state=42),
        "xgboost": XGBClassifier(**boosting, random_state=42, n_jobs=1),
        "svm": SVC(C=10),
        "lr": LogisticRegression(max_iter=5000),
    }[name]


def scaled(X, train, test):
    scaler, sides = StandardScaler().fit(X.iloc[train][NUMBERS]), []
    for rows in (train, test):
        side = X.iloc[rows].copy()
        side[NUMBERS] = scaler.transform(side[NUMBERS])
        sides.append(side)
    return sides


def fit_fold(name, X_train, X_test, y_train):
    """Training labels, held-out labels and held-out risks."""
    model = make_model(name).fit(X_train, y_train)
    trained = model.predict(X_train)
    if name in TAUS:
        centroids = np.array([trained[y_train == k].mean() for k in range(7)])
        distances = np.abs(model.predict(X_test)[:, None] - centroids)
        return np.abs(trained[:, None] - centroids).argmin(axis=1), distances.argmin(axis=1), None
    if name == "svm":
        return trained, model.predict(X_test), None
    risks = model.predict_proba(X_test)
    return trained, risks.argmax(axis=1), risks


def tree_shap(forest, rows):
    return shap.TreeExplainer(forest).shap_values(rows)


def main(file, out, parallel):
    raw = pd.read_csv(file)
    y = raw.NObeyesdad.map(CLASSES.index).to_numpy()
    X = raw.drop(columns="NObeyesdad")
    for column in X.columns.difference([*NUMBERS, "MTRANS"]):
        X[column] = X[column].map(CODES)
    X = pd.get_dummies(X, columns=["MTRANS"]).astype(float)
    folds = list(RepeatedStratifiedKFold(n_splits=5, n_repeats=1, random_state=42).split(X, y))
    sides = [scaled(X, train, test) for train, test in folds]

    names = [*TAUS, "rf", "xgboost", "svm", "lr"]
    jobs = [(name, fold) for name in names for fold in range(5)]
    fits = parallel(delayed(fit_fold)(name, *sides[f], y[folds[f][0]]) for name, f in jobs)
    labels, risks, scores = {name: np.zeros(len(y), int) for name in names}, {}, []
    for (name, fold), (trained, predicted, probabilities) in zip(jobs, fits, strict=True):
        train, test = folds[fold]
        labels[name][test] = predicted
        if probabilities is not None:
            risks.setdefault(name, np.zeros((len(y), 7)))[test] = probabilities
        f1 = f1_score(y[test], predicted, average="macro")
        scores.append((name, accuracy_score(y[train], trained), f1))
    scores = pd.DataFrame(scores, columns=["model", "training", "macro_f1"]).set_index("model")
    tau = max(TAUS, key=lambda value: scores.macro_f1.loc[value].mean())
    for name in names[5:]:
        gaps = scores.macro_f1.loc[tau].to_numpy() - scores.macro_f1.loc[name].to_numpy()
        corrected = gaps.mean() / np.sqrt((1 / 5 + 1 / 4) * gaps.var(ddof=1))
        print(name, stats.ttest_1samp(gaps, 0).pvalue, 2 * stats.t.sf(abs(corrected), 4))

    real = np.arange(len(y)) < REAL_ROWS
    subsets = {"all": real | ~real, "real": real, "synthetic": ~real}
    tables = parallel(
        delayed(with_intervals)(
            {"predictor_set": "primary", "model": str(name), "sample": "cv", "subset": subset},
            y[rows],
            labels[name][rows],
            risks[name][rows] if name in risks else None,
            classes=7,
            resamples=1000,
        )
        for name in [tau, *names[5:]]
        for subset, rows in subsets.items()
    )
    pd.concat(tables).to_csv(out / "metrics.csv", index=False)

    forest = make_model(tau).set_params(n_jobs=2).fit(X, y)
    halves = np.array_split(X.sample(140, random_state=0).to_numpy(), 2)
    values = pd.DataFrame(np.vstack(parallel(delayed(tree_shap)(forest, half) for half in halves)))
    predictor = X.columns.str.replace(r"^MTRANS_.*", "MTRANS", regex=True)
    draw_bars(out / "shap.png", values.T.groupby(predictor).sum().abs().mean(axis=1))
    draw_bars(
        out / "importance.png", pd.Series(forest.feature_importances_).groupby(predictor).sum()
    )
    draw_panels(out / "sweep.png", "confusion", y, {value: labels[value] for value in TAUS})
    draw_panels(out / "confusion.png", "confusion", y, {n: labels[n] for n in [tau, *names[5:]]})
    raw.describe(include="all").to_csv(out / "descriptive.csv")


if __name__ == "__main__":
    Path(sys.argv[2]).mkdir(parents=True, exist_ok=True)
    main(sys.argv[1], Path(sys.argv[2]), Parallel(n_jobs=2))
