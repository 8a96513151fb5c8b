"""The metric and calibration bootstraps against loops over scikit-learn and statsmodels.

Both sides use the same resamples and one thread. The loops run the first few resamples, and their
time is scaled to the full number; foldproof runs them all, drawing included.
"""

import time
from functools import partial

import numpy as np
import statsmodels.api as sm
from scipy.special import logit, softmax
from sklearn import metrics as sk
from threadpoolctl import threadpool_limits

from foldproof.stats.bootstrap import Resampling, resample
from foldproof.stats.metrics import METRICS
from foldproof.stats.scored import Scored

RESAMPLES, LOOPED = 1000, 40
OVERALL = ("accuracy", "balanced_accuracy", "macro_precision", "macro_recall", "macro_f1")
OVERALL += ("macro_auc", "macro_ap")
BY_CLASS = ("precision", "recall", "f1", "auc", "ap")
CALIBRATION = ("calibration_intercept", "calibration_slope")
CASES = [(500, 2), (2_000, 4), (20_000, 2), (20_000, 4)]


def predictions(rows, classes):
    generator = np.random.default_rng(0)
    logits = generator.normal(size=(rows, classes)) * 1.5 - np.arange(classes)
    outcome = (logits + generator.gumbel(size=logits.shape)).argmax(axis=1)
    return outcome, logits.argmax(axis=1), softmax(1.2 * logits, axis=1)


def metric_loop(outcome, predicted, probabilities):
    """One call for precision, recall and F1, and averages from the classes' own figures."""
    precision, recall, f1, _ = sk.precision_recall_fscore_support(outcome, predicted)
    auc = [sk.roc_auc_score(outcome == k, p) for k, p in enumerate(probabilities.T)]
    ap = [sk.average_precision_score(outcome == k, p) for k, p in enumerate(probabilities.T)]
    by_class = np.array([precision, recall, f1, auc, ap])
    return [sk.accuracy_score(outcome, predicted), recall.mean(), *by_class.mean(axis=1)] + list(
        by_class.T.ravel()
    )


def calibration_loop(outcome, predicted, probabilities):
    found = []
    for k, risk in enumerate(probabilities.T):
        y, x = (outcome == k).astype(float), logit(risk)
        found.append(sm.Logit(y, np.ones(len(y)), offset=x).fit(disp=0).params[0])
        found.append(sm.Logit(y, sm.add_constant(x)).fit(disp=0).params[1])
    return found


def ours(arrays, overall, by_class, seed):
    def of_class(name, level, draws):
        return METRICS[name].compute(draws.against_rest(level))

    rows, classes = arrays[2].shape
    keys = [(name, None) for name in overall]
    keys += [(name, level) for level in range(classes) for name in by_class]
    scored = Scored.of("binary" if classes == 2 else "multiclass", *arrays)
    statistics = {key: partial(of_class, *key) for key in keys}
    values = resample(scored, np.arange(rows), Resampling(rows, RESAMPLES, seed), statistics)
    return np.array(list(values.values())).T[1:]


def theirs(arrays, loop, seed):
    generator, rows = np.random.default_rng(seed), len(arrays[0])
    draws = (generator.integers(rows, size=rows) for _ in range(LOOPED))
    return np.array([loop(*(array[drawn] for array in arrays)) for drawn in draws])


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def main():
    print(f"| {RESAMPLES:,} resamples | Rows | Classes | Loop (s) | foldproof (s) | Ratio | Gap |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    contests = [
        ("Metrics, against scikit-learn", metric_loop, OVERALL, BY_CLASS),
        ("Calibration, against statsmodels", calibration_loop, (), CALIBRATION),
    ]
    # A seed for each contest, so that neither reuses the other's draws.
    for seed, (title, loop, overall, by_class) in enumerate(contests):
        for rows, classes in CASES:
            arrays = predictions(rows, classes)
            loop(*arrays)
            expected, slow = timed(theirs, arrays, loop, 10 * seed + classes)
            found, fast = timed(ours, arrays, overall, by_class, 10 * seed + classes)
            gap = np.abs(found[:LOOPED] - expected).max()
            assert gap < 1e-6, f"the results differ by {gap}"
            slow *= RESAMPLES / LOOPED
            cells = [title, f"{rows:,}", classes, f"{slow:.1f}", f"{fast:.3f}"]
            print("|", " | ".join(map(str, [*cells, f"{slow / fast:.0f}×", f"{gap:.0e}"])), "|")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
