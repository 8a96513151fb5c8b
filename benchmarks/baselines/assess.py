"""Figures of merit, intervals and plots for both baselines, from scikit-learn and statsmodels."""

import warnings

import numpy as np
import pandas as pd
import statsmodels.api as sm
from matplotlib.figure import Figure
from scipy.special import logit
from sklearn.calibration import calibration_curve
from sklearn.metrics import (
    ConfusionMatrixDisplay,
    average_precision_score,
    confusion_matrix,
    precision_recall_curve,
    roc_auc_score,
    roc_curve,
)


def measures(y, predicted, risks, classes):
    """One confusion matrix gives every label metric, so it is counted once."""
    counts = confusion_matrix(y, predicted, labels=range(classes))
    right = np.diag(counts)
    present = counts.sum(axis=1) > 0
    recall = right / np.maximum(counts.sum(axis=1), 1)
    precision = right / np.maximum(counts.sum(axis=0), 1)
    f1 = 2 * right / np.maximum(counts.sum(axis=0) + counts.sum(axis=1), 1)
    found = {
        "accuracy": right.sum() / len(y),
        "balanced_accuracy": recall[present].mean(),
        "macro_precision": precision[present].mean(),
        "macro_f1": f1[present].mean(),
        "ordinal_mae": np.abs(y - predicted).mean(),
    }
    by_class = {"precision": precision, "recall": recall, "f1": f1}
    if risks is not None:
        is_class = np.eye(classes)[y][:, present]
        by_class["auc"] = roc_auc_score(is_class, risks[:, present], average=None)
        by_class["ap"] = average_precision_score(is_class, risks[:, present], average=None)
        found |= {"macro_auc": by_class["auc"].mean(), "macro_ap": by_class["ap"].mean()}
    return found | {f"{name} {k}": v for name, row in by_class.items() for k, v in enumerate(row)}


def calibration(y, risks):
    found = {}
    for k, scores in enumerate(logit(np.clip(risks, 1e-6, 1 - 1e-6)).T):
        event, ones = (y == k).astype(float), np.ones(len(y))
        if event.any():
            large = sm.GLM(event, ones, sm.families.Binomial(), offset=scores).fit()
            slope = sm.GLM(event, np.column_stack([ones, scores]), sm.families.Binomial()).fit()
            found |= {f"intercept {k}": large.params[0], f"slope {k}": slope.params[1]}
    return found


def with_intervals(key, y, predicted, risks, classes, resamples, calibrated=False):
    def measure(rows):
        chosen = None if risks is None else risks[rows]
        found = measures(y[rows], predicted[rows], chosen, classes)
        return found | calibration(y[rows], chosen) if calibrated else found

    random = np.random.default_rng(0)
    with warnings.catch_warnings(action="ignore"):
        estimate = pd.Series(measure(np.arange(len(y))))
        draws = pd.DataFrame(
            measure(random.integers(len(y), size=len(y))) for _ in range(resamples)
        )
    table = {"estimate": estimate, "low": draws.quantile(0.025), "high": draws.quantile(0.975)}
    return pd.DataFrame(table).rename_axis("metric").reset_index().assign(**key)


def draw_panels(path, kind, y, outputs):
    """A panel for each model. `outputs` holds labels for confusion matrices, else risks."""
    figure = Figure(figsize=(9, 6))
    for axes, (name, output) in zip(figure.subplots(2, 3).flat, outputs.items(), strict=False):
        axes.set_title(str(name))
        if kind == "confusion":
            ConfusionMatrixDisplay.from_predictions(y, output, ax=axes, colorbar=False)
            continue
        for k, risk in enumerate(output.T):
            if kind == "roc":
                axes.plot(*roc_curve(y == k, risk)[:2])
            elif kind == "precision-recall":
                axes.plot(*precision_recall_curve(y == k, risk)[1::-1])
            else:
                axes.plot(*calibration_curve(y == k, risk, n_bins=10, strategy="quantile")[::-1])
    figure.savefig(path, dpi=300)


def draw_bars(path, values):
    figure = Figure(figsize=(6, 6))
    values.sort_values().tail(20).plot.barh(ax=figure.subplots())
    figure.savefig(path, dpi=300)
