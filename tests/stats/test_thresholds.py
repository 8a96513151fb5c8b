import numpy as np
from sklearn import metrics as sk

from foldproof.stats.thresholds import choose_threshold


def test_thresholds_match_a_search_of_scikit_learns_curves(simulate):
    outcome, _, probabilities = simulate(digits=1)
    risk = probabilities[:, 1]
    false, true, cuts = sk.roc_curve(outcome, risk, drop_intermediate=False)
    assert choose_threshold(outcome, risk, "youden") == cuts[np.argmax(true - false)]
    assert choose_threshold(outcome, risk, "sensitivity", 0.9) == cuts[true >= 0.9].max()
    precision, recall, cuts = sk.precision_recall_curve(outcome, risk)
    f1 = 2 * precision * recall / (precision + recall + 1e-300)
    assert choose_threshold(outcome, risk, "f1") == cuts[f1.argmax()]
