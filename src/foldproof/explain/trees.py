"""Exact SHAP values and impurity importance of tree models."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def impurity_importance(estimator: Any) -> np.ndarray | None:
    """Each column's share of the loss that splits removed, or None for a model without trees."""
    return getattr(estimator, "feature_importances_", None)


def tree_shap(estimator: Any, X: ArrayLike) -> np.ndarray:
    """Rows by columns by outputs.

    The outputs are the expectile, for the expectile forest; each class's probability, for a
    random forest; each class's log odds (only the event's, if binary), for XGBoost; or the value.
    """
    import shap

    rows = np.asarray(X, dtype=np.float64)
    model = getattr(estimator, "engine_", estimator)
    if hasattr(estimator, "predict_expectile"):
        model, rows = _on_ranks(estimator.trees_, rows)
    values = shap.TreeExplainer(model).shap_values(rows)
    return np.asarray(values, dtype=np.float64).reshape(*rows.shape, -1)


def _on_ranks(trees: list[Any], rows: np.ndarray) -> tuple[dict[str, Any], np.ndarray]:
    """The expectile forest in shap's format, and the rows, both as ranks among the thresholds.

    shap rounds to single precision, which can move a value across a threshold. Ranks are exact.
    """
    splits = np.concatenate([tree.nodes[tree.splits] for tree in trees])
    cuts = np.zeros(len(splits))
    ranks = np.empty_like(rows)
    for j, column in enumerate(rows.T):
        own = splits["feature"] == j
        # A threshold matters only by which of these rows lie at or under it.
        levels, ranks[:, j] = np.unique(column, return_inverse=True)
        cuts[own] = np.searchsorted(levels, splits["threshold"][own], side="right") - 0.5

    described, start = [], 0
    for tree in trees:
        inner = tree.splits
        left = np.where(inner, tree.nodes["left"].astype(np.int32), -1)
        thresholds = np.zeros(len(inner))
        thresholds[inner] = cuts[start : (start := start + inner.sum())]
        described.append(
            {
                "children_left": left,
                "children_right": np.where(inner, left + 1, -1),
                "children_default": left,
                "features": np.where(inner, tree.nodes["feature"].astype(np.int32), -2),
                "thresholds": thresholds,
                "values": tree.facts["value"][:, None] / len(trees),
                "node_sample_weight": tree.facts["count"].astype(np.float64),
            }
        )
    return {"trees": described}, ranks
