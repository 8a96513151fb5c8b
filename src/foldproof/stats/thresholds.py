"""Choosing the risk at or above which a binary model predicts the event."""

import numpy as np


def operating_points(
    outcome: np.ndarray, risk: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each distinct risk, falling, with the true and false positives at or above it."""
    order = np.argsort(-risk)
    falling = risk[order]
    last = np.flatnonzero(np.append(np.diff(falling) != 0, True))
    true = np.cumsum(outcome[order] == 1)[last]
    return falling[last], true, last + 1 - true


def choose_threshold(
    outcome: np.ndarray, risk: np.ndarray, method: str = "youden", target: float = 0.9
) -> float:
    """The highest risk that maximises Youden's index or F1, or reaches the target sensitivity."""
    risks, true, false = operating_points(np.asarray(outcome), np.asarray(risk, dtype=float))
    events, others = true[-1], false[-1]
    merit = {
        "youden": true * others - false * events,
        "f1": true / (true + false + events),
        "sensitivity": true >= target * events - 1e-9,
    }[method]
    return float(risks[np.argmax(merit)])
