"""Every figure of merit, by name. A new metric is one entry in METRICS."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from foldproof.stats import calibration, losses
from foldproof.stats.labels import Confusion, confusion
from foldproof.stats.ranking import ranking
from foldproof.stats.scored import Draws, Scored, classes_present
from foldproof.stats.smoothing import ici

Compute = Callable[[Draws], np.ndarray]
BINARY = ("binary",)
ORDINAL = ("ordinal",)
CLASSES = ("binary", "multiclass", "ordinal")
CONTINUOUS = ("continuous",)
CALIBRATED = ("binary", "continuous")


@dataclass(frozen=True)
class Metric:
    label: str
    definition: str
    compute: Compute
    # The outcome kinds for which it is an overall figure.
    kinds: tuple[str, ...]
    # None where the best value is neither end, as for a calibration slope.
    higher_is_better: bool | None = True
    # The model's output that it reads, for an outcome with classes.
    needs: Literal["labels", "probabilities"] = "probabilities"
    # The scale on which estimates are pooled over centres or imputations. It also gives the range
    # that intervals and printed claims keep to: 0 to 1 for logit, and from 0 for log.
    scale: Literal["identity", "log", "logit"] = "identity"
    # It is also given for each of several classes, against the rest.
    per_class: bool = False


def _of_labels(
    label: str,
    definition: str,
    value: Callable[[Confusion], np.ndarray],
    kinds: tuple[str, ...] = CLASSES,
    **options: Any,
) -> Metric:
    return Metric(
        label,
        definition,
        lambda draws: value(draws.get(confusion)),
        kinds,
        needs="labels",
        **options,
    )


_share = partial(_of_labels, scale="logit")


def _macro(compute: Compute) -> Compute:
    def average(draws: Draws) -> np.ndarray:
        present = draws.scored.prepared(classes_present)
        return np.mean([compute(draws.against_rest(level)) for level in present], axis=0)

    return average


def _auc(draws: Draws) -> np.ndarray:
    return draws.get(ranking).auc


def _ap(draws: Draws) -> np.ndarray:
    return draws.get(ranking).average_precision


def _calibration(logistic: Compute, linear: Compute) -> Compute:
    return lambda draws: linear(draws) if draws.scored.kind == "continuous" else logistic(draws)


# What a two-by-two table gives, whether its labels are the model's or come from a stated risk.
_TWO_BY_TWO: dict[str, tuple[str, str, Callable[[Confusion], np.ndarray]]] = {
    "sensitivity": ("Sensitivity", "The share of events called events.", lambda c: c.recall[1]),
    "specificity": (
        "Specificity",
        "The share of non-events called non-events.",
        lambda c: c.recall[0],
    ),
    "ppv": (
        "Positive predictive value",
        "The share of events among rows called events.",
        lambda c: c.predictive_value[1],
    ),
    "npv": (
        "Negative predictive value",
        "The share of non-events among rows called non-events.",
        lambda c: c.predictive_value[0],
    ),
}
AT_THRESHOLD = (*_TWO_BY_TWO, "net_benefit")

METRICS: dict[str, Metric] = {
    "auc": Metric(
        "AUC",
        "The chance that an event has a higher risk than a non-event; ties count half.",
        _auc,
        BINARY,
        scale="logit",
        per_class=True,
    ),
    "ap": Metric(
        "Average precision",
        "The mean, over events, of the precision at that event's risk.",
        _ap,
        BINARY,
        scale="logit",
        per_class=True,
    ),
    "macro_auc": Metric(
        "Macro-AUC",
        "The mean of each class's AUC against the rest.",
        _macro(_auc),
        CLASSES,
        scale="logit",
    ),
    "macro_ap": Metric(
        "Macro average precision",
        "The mean of each class's average precision against the rest.",
        _macro(_ap),
        CLASSES,
        scale="logit",
    ),
    "brier": Metric(
        "Brier score",
        "The mean squared difference between risk and outcome; overall, for three or more"
        " classes, the sum of the classes' scores.",
        losses.brier,
        CLASSES,
        higher_is_better=False,
        scale="log",
        per_class=True,
    ),
    "log_loss": Metric(
        "Log loss",
        "The mean of minus the natural logarithm of the probability given to the observed class.",
        losses.log_loss,
        CLASSES,
        higher_is_better=False,
        scale="log",
    ),
    "oe_ratio": Metric(
        "O/E ratio",
        "Observed events over the sum of the risks; ideally 1.",
        losses.oe_ratio,
        BINARY,
        higher_is_better=None,
        scale="log",
        per_class=True,
    ),
    "calibration_intercept": Metric(
        "Calibration intercept",
        "Calibration-in-the-large, ideally 0: the intercept of an unpenalised logistic regression"
        f" with the logit of the risk as offset, risks being clipped {calibration.CLIP:g} from 0"
        " and 1. For a continuous outcome, the mean of observed less predicted.",
        _calibration(calibration.intercept, losses.mean_error),
        CALIBRATED,
        higher_is_better=None,
        per_class=True,
    ),
    "calibration_slope": Metric(
        "Calibration slope",
        "Ideally 1: the slope of an unpenalised logistic regression on the logit of the clipped"
        " risk; not estimable under separation. For a continuous outcome, the least-squares slope"
        " of observed on predicted.",
        _calibration(calibration.slope, losses.linear_slope),
        CALIBRATED,
        higher_is_better=None,
        per_class=True,
    ),
    "ici": Metric(
        "ICI",
        "The integrated calibration index: the mean distance between the predictions and a loess"
        " curve (span 0.75, degree 2) of outcome on prediction.",
        lambda draws: draws.get(ici),
        CALIBRATED,
        higher_is_better=False,
        scale="log",
        per_class=True,
    ),
    "accuracy": _share(
        "Accuracy", "The share of rows given the right class.", lambda c: c.accuracy
    ),
    "balanced_accuracy": _share(
        "Balanced accuracy", "The mean of the classes' recalls.", lambda c: c.macro(c.recall)
    ),
    "precision": _share(
        "Precision",
        "The share of rows given the class that belong to it; 0 if none is given it.",
        lambda c: c.precision[1],
        BINARY,
        per_class=True,
    ),
    "recall": _share(
        "Recall",
        "The share of the class's rows that are given it.",
        lambda c: c.recall[1],
        BINARY,
        per_class=True,
    ),
    "f1": _share(
        "F1",
        "The harmonic mean of precision and recall.",
        lambda c: c.f1[1],
        BINARY,
        per_class=True,
    ),
    "macro_precision": _share(
        "Macro-precision", "The mean of the classes' precisions.", lambda c: c.macro(c.precision)
    ),
    "macro_recall": _share(
        "Macro-recall", "The mean of the classes' recalls.", lambda c: c.macro(c.recall)
    ),
    "macro_f1": _share("Macro-F1", "The mean of the classes' F1.", lambda c: c.macro(c.f1)),
    "weighted_precision": _share(
        "Weighted precision",
        "The classes' precisions, weighted by their rows.",
        lambda c: c.weighted(c.precision),
    ),
    "weighted_recall": _share(
        "Weighted recall",
        "The classes' recalls, weighted by their rows; it equals accuracy.",
        lambda c: c.weighted(c.recall),
    ),
    "weighted_f1": _share(
        "Weighted F1", "The classes' F1, weighted by their rows.", lambda c: c.weighted(c.f1)
    ),
    **{
        name: _share(*entry, BINARY, per_class=name == "specificity")
        for name, entry in _TWO_BY_TWO.items()
    },
    "ordinal_mae": _of_labels(
        "Ordinal MAE",
        "The mean number of classes between the observed and the predicted one.",
        lambda c: c.mean_distance,
        ORDINAL,
        higher_is_better=False,
        scale="log",
    ),
    "non_adjacent_errors": _of_labels(
        "Non-adjacent errors",
        "The number of rows predicted two or more classes from the observed one.",
        lambda c: c.non_adjacent,
        ORDINAL,
        higher_is_better=False,
        scale="log",
    ),
    "quadratic_kappa": _of_labels(
        "Quadratic kappa",
        "Cohen's kappa, with errors weighted by the square of their distance.",
        lambda c: c.quadratic_kappa,
        ORDINAL,
    ),
    "rmse": Metric(
        "RMSE",
        "The square root of the mean squared error.",
        losses.rmse,
        CONTINUOUS,
        higher_is_better=False,
        scale="log",
    ),
    "mae": Metric(
        "MAE",
        "The mean absolute error.",
        losses.mae,
        CONTINUOUS,
        higher_is_better=False,
        scale="log",
    ),
    "r2": Metric(
        "R²",
        "One less the squared error as a share of the outcome's variance; it can be negative.",
        losses.r2,
        CONTINUOUS,
    ),
}


def describe(name: str) -> Metric:
    """The metric of that name, such as `auc` or `ppv@0.1`. KeyError if there is none."""
    base, at, text = name.partition("@")
    if not at:
        return METRICS[name]
    try:
        threshold = float(text)
    except ValueError:
        raise KeyError(name) from None
    if base not in AT_THRESHOLD or not 0 < threshold < 1:
        raise KeyError(name)
    if base == "net_benefit":
        value: Callable[[Confusion], np.ndarray] = partial(
            Confusion.net_benefit, threshold=threshold
        )
        definition = "True positives less false positives times the threshold's odds, per row."
        metric = _of_labels("Net benefit", definition, value, BINARY)
    else:
        metric, value = METRICS[base], _TWO_BY_TWO[base][2]
    return replace(
        metric,
        label=f"{metric.label} at {text}",
        definition=f"{metric.definition} A risk of {text} or more is called an event.",
        compute=lambda draws: value(draws.get(confusion, threshold)),
        needs="probabilities",
        per_class=True,
    )


def threshold_names(thresholds: Iterable[float]) -> list[str]:
    return [f"{base}@{float(at)}" for at in dict.fromkeys(thresholds) for base in AT_THRESHOLD]


def available(metric: Metric, scored: Scored) -> bool:
    """Whether the model gives the output that the metric reads."""
    from_predicted = scored.kind == "continuous" or metric.needs == "labels"
    return (scored.predicted if from_predicted else scored.probabilities) is not None


def point_metrics(
    kind: str, outcome: Any, predicted: Any, probabilities: Any, names: Sequence[str] | None = None
) -> dict[str, float]:
    """Overall figures. One that the model's outputs cannot give is left out, or NaN if named."""
    scored = Scored.of(kind, outcome, predicted, probabilities)
    if names is None:
        names = [n for n, m in METRICS.items() if kind in m.kinds and available(m, scored)]
    draws = Draws(scored)
    metrics = {name: describe(name) for name in names}
    if wrong := [name for name, metric in metrics.items() if kind not in metric.kinds]:
        raise ValueError(f"a {kind} outcome has no overall {', '.join(wrong)}")
    return {
        name: float(metric.compute(draws)[0]) if available(metric, scored) else np.nan
        for name, metric in metrics.items()
    }
