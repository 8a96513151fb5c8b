"""The child-nutrition protocol at a reduced size, in plain scikit-learn, Keras, shap and lime.

    python nhanes.py children.csv who_nhanes.csv predictors.txt OUT

The z-scores come ready-made from WHO's software. Each fold is imputed once for all models, and
the search's out-of-fold predictions also train the stack.
"""

import sys
import warnings
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import shap
from assess import draw_bars, draw_panels, measures, with_intervals
from joblib import Parallel, delayed
from lime.lime_tabular import LimeTabularExplainer
from scipy import stats
from scipy.special import softmax
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ParameterGrid, RepeatedStratifiedKFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight
from xgboost import XGBClassifier

FOLDS = RepeatedStratifiedKFold(n_splits=3, n_repeats=1, random_state=42)
RESAMPLES, SHAP_ROWS, LIME_CASES, LIME_SEEDS = 200, 40, 8, 20
MEMBERS = ["mlr", "svc", "rf"]
GRIDS = {
    "mlr": {"C": [0.5, 1.0, 3.0]},
    "svc": {"C": [0.1, 0.5, 1.0]},
    "rf": {"n_estimators": [200, 400], "max_depth": [5, 12, None], "min_samples_leaf": [1, 2]},
    "xgboost": {"max_depth": [3, 5], "learning_rate": [0.03, 0.05]},
}


def fit_model(name, settings, X, y):
    # At the default tolerance, rounding in the input moves a risk by up to 0.02.
    linear = dict(class_weight="balanced", tol=1e-8, max_iter=5000, random_state=42, **settings)
    if name == "mlr":
        regression = LogisticRegression(solver="newton-cholesky", **linear)
        return make_pipeline(StandardScaler(), regression).fit(X, y)
    if name == "svc":
        pipeline = make_pipeline(StandardScaler(), LinearSVC(**linear))
        return CalibratedClassifierCV(pipeline, cv=FOLDS).fit(X, y)
    if name == "rf":
        forest = RandomForestClassifier(class_weight="balanced_subsample", random_state=42)
        return forest.set_params(**settings).fit(X, y)
    fixed = {"n_estimators": 400, "subsample": 0.8, "colsample_bytree": 0.8, "random_state": 42}
    booster = XGBClassifier(**fixed, **settings, n_jobs=1)
    return booster.fit(X, y, sample_weight=compute_sample_weight("balanced", y))


def fit_predict(name, settings, X_train, X_test, y_train, keep=False):
    model = fit_model(name, settings, X_train, y_train)
    return model.predict_proba(X_test), model if keep else None


def impute(X_train, X_test, method="chained"):
    # A column that is complete in training needs an equation only if a test row lacks it.
    new_gaps = np.isnan(X_test).any(axis=0) & ~np.isnan(X_train).any(axis=0)
    imputer = {
        "median": SimpleImputer(strategy="median"),
        "knn": make_pipeline(StandardScaler(), KNNImputer()),
        "chained": IterativeImputer(max_iter=10, tol=0, skip_complete=not new_gaps.any()),
    }[method]
    with warnings.catch_warnings(action="ignore"):
        return imputer.fit_transform(X_train), imputer.transform(X_test)


def masking_error(X, method):
    hidden = (np.random.default_rng(0).random(X.shape) < 0.1) & ~np.isnan(X)
    masked = np.where(hidden, np.nan, X)
    filled = impute(masked, masked[:1], method)[0]
    if method == "knn":
        filled = filled * np.nanstd(masked, axis=0) + np.nanmean(masked, axis=0)
    errors = np.where(hidden, filled - X, np.nan)
    return np.nanmean(np.sqrt(np.nanmean(errors**2, axis=0)) / np.nanstd(X, axis=0))


def fit_meta(features, y):
    """Gives the network's weights: predicting with NumPy spares each worker TensorFlow."""
    import keras

    keras.utils.set_random_seed(42)
    layers = [keras.layers.Dense(width, "relu") for width in (64, 32, 16)]
    network = keras.Sequential([keras.Input((12,)), *layers, keras.layers.Dense(4, "softmax")])
    network.compile("adam", "sparse_categorical_crossentropy")
    weights = compute_sample_weight("balanced", y)
    train, valid = train_test_split(np.arange(len(y)), test_size=0.2, stratify=y, random_state=42)
    network.fit(
        features[train],
        y[train],
        sample_weight=weights[train],
        validation_data=(features[valid], y[valid], weights[valid]),
        epochs=60,
        batch_size=32,
        callbacks=[keras.callbacks.EarlyStopping(patience=7, restore_best_weights=True)],
        verbose=0,
    )
    return network.get_weights()


def apply_meta(weights, values):
    for kernel, bias in zip(weights[:-2:2], weights[1:-2:2], strict=True):
        values = np.maximum(values @ kernel + bias, 0)
    return softmax(values @ weights[-2] + weights[-1], axis=1)


def stack_of(models, weights):
    return lambda X: apply_meta(weights, np.hstack([model.predict_proba(X) for model in models]))


def workflow(X, y, X_test, chosen, parallel):
    """Tunes unless settings are `chosen`. Gives test risks, the settings and what explains them."""
    folds = list(FOLDS.split(X, y))
    pairs = [(X[train], X[test]) for train, test in folds] + [(X, X_test)]
    *filled, whole = parallel(delayed(impute)(*pair) for pair in pairs)
    if chosen is None:
        tried = [(name, settings) for name in GRIDS for settings in ParameterGrid(GRIDS[name])]
    else:
        tried = [(name, chosen[name]) for name in MEMBERS]
    jobs = [(t, f) for t in range(len(tried)) for f in range(len(folds))]
    fits = parallel(delayed(fit_predict)(*tried[t], *filled[f], y[folds[f][0]]) for t, f in jobs)
    out_of_fold, ranks = np.zeros((len(tried), len(y), 4)), np.zeros((len(tried), 3))
    for (t, f), (risks, _) in zip(jobs, fits, strict=True):
        out_of_fold[t, folds[f][1]] = risks
        found = measures(y[folds[f][1]], risks.argmax(axis=1), risks, 4)
        ranks[t] += [found["macro_f1"], found["macro_ap"], found["macro_auc"]]
    best = {
        name: max(
            (t for t in range(len(tried)) if tried[t][0] == name), key=lambda t: tuple(ranks[t])
        )
        for name in dict(tried)
    }
    chosen = chosen or {name: tried[t][1] for name, t in best.items()}
    weights, *fits = parallel(
        [
            delayed(fit_meta)(np.hstack([out_of_fold[best[name]] for name in MEMBERS]), y),
            *(delayed(fit_predict)(name, chosen[name], *whole, y, True) for name in GRIDS),
        ]
    )
    risks = {name: fit[0] for name, fit in zip(GRIDS, fits, strict=True)}
    risks["voting"] = np.mean([risks[name] for name in MEMBERS], axis=0)
    risks["stack"] = apply_meta(weights, np.hstack([risks[name] for name in MEMBERS]))
    return risks, chosen, ([fit[1] for fit in fits[:3]], weights, *whole), filled


def compare_imputers(X, y, chained, parallel):
    folds, methods = list(FOLDS.split(X, y)), ["median", "knn", "chained"]
    errors = parallel(delayed(masking_error)(X, method) for method in methods)
    others = parallel(delayed(impute)(X[a], X[b], m) for m in methods[:2] for a, b in folds)
    pairs = list(zip(others + chained, folds * 3, strict=True))
    fits = parallel(delayed(fit_predict)("mlr", {}, *sides, y[a]) for sides, (a, _) in pairs)
    scores = [
        measures(y[b], r.argmax(1), r, 4) for (r, _), (_, (_, b)) in zip(fits, pairs, strict=True)
    ]
    return (
        pd.DataFrame(scores).groupby(np.repeat(methods, 3), sort=False).mean().assign(nrmse=errors)
    )


def shap_values(models, weights, background, rows):
    explainer = shap.PermutationExplainer(stack_of(models, weights), background, seed=42)
    return explainer(rows, silent=True).values


def lime_stability(models, weights, reference, case):
    predict, tops = stack_of(models, weights), []
    label = int(predict(case[None]).argmax())
    for seed in range(LIME_SEEDS):
        explainer = LimeTabularExplainer(reference, random_state=seed)
        found = explainer.explain_instance(case, predict, [label], num_features=15)
        tops.append({column for column, _ in found.as_map()[label][:10]})
    return np.mean([len(a & b) / len(a | b) for a, b in combinations(tops, 2)])


def main(children, scores, predictors, out, parallel):
    names = Path(predictors).read_text().split()
    table = pd.read_csv(children).merge(pd.read_csv(scores)[["seqn", "zwfl"]])
    table = table[(table.age_months < 60) & (table.zwfl.abs() <= 5)]
    z, X = table.zwfl.to_numpy(), table[names].to_numpy(float)
    y = (z >= -2).astype(int) + (z > 2) + (z > 3)
    later = np.flatnonzero(table.wave >= "2015")
    development = np.flatnonzero(table.wave < "2015")
    train, holdout = train_test_split(
        development, test_size=0.2, stratify=y[development], random_state=42
    )
    tests = {n: stats.kruskal(*(g.dropna() for _, g in table[n].groupby(y))).pvalue for n in names}
    table[names].groupby(y).median().T.assign(p=tests).to_csv(out / "descriptive.csv")

    chosen, jobs = None, []
    for predictor_set, columns in (("primary", X), ("no_anthropometry", X[:, 2:])):
        for sample, (a, b) in (("holdout", (train, holdout)), ("later", (development, later))):
            risks, chosen, fitted, filled = workflow(columns[a], y[a], columns[b], chosen, parallel)
            key = {"predictor_set": predictor_set, "sample": sample, "subset": "all"}
            jobs += [(key | {"model": m}, y[b], r.argmax(axis=1), r) for m, r in risks.items()]
            if (predictor_set, sample) == ("primary", "holdout"):
                compare_imputers(X[a], y[a], filled, parallel).to_csv(out / "imputers.csv")
                labels = {model: values.argmax(axis=1) for model, values in risks.items()}
                draw_panels(out / "confusion.png", "confusion", y[b], labels)
                for kind in ("roc", "precision-recall", "calibration"):
                    draw_panels(out / f"{kind}.png", kind, y[b], risks)
            elif predictor_set == "primary":
                models, weights, reference, completed = fitted
    tables = parallel(delayed(with_intervals)(*job, 4, RESAMPLES, True) for job in jobs)
    pd.concat(tables).to_csv(out / "metrics.csv", index=False)

    by_class = pd.DataFrame(completed).groupby(y[later])
    halves = np.array_split(by_class.sample(SHAP_ROWS // 4, random_state=0).to_numpy(), 2)
    background = shap.sample(reference, 100, random_state=42)
    values = parallel(delayed(shap_values)(models, weights, background, half) for half in halves)
    draw_bars(out / "shap.png", pd.Series(np.abs(np.vstack(values)).mean(axis=(0, 2)), names))
    cases = by_class.sample(LIME_CASES // 4, random_state=0).to_numpy()
    print(parallel(delayed(lime_stability)(models, weights, reference, case) for case in cases))


if __name__ == "__main__":
    Path(sys.argv[4]).mkdir(parents=True, exist_ok=True)
    main(*sys.argv[1:4], Path(sys.argv[4]), Parallel(n_jobs=2))
