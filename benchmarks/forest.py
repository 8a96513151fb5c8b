"""The expectile forest against scikit-learn's random forest: time and memory.

Both get the same trees, depth, columns per split and threads. Each is measured in a fresh process,
after a small fit that loads or compiles its code. Memory is the rise in peak resident size.
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from resource import RUSAGE_SELF, getrusage

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from foldproof import ExpectileForestClassifier

# Rows, trees and threads.
CASES = [(2_000, 300, 1), (2_000, 300, 2), (100_000, 16, 1), (100_000, 16, 2)]
COLUMNS = 30
CLASSES = 7


def make_rows(rows, seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, COLUMNS))
    score = X[:, :5].sum(axis=1) + random.normal(size=rows)
    return X, np.digitize(score, np.quantile(score, np.arange(1, CLASSES) / CLASSES))


def peak_megabytes():
    return getrusage(RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(ours, rows, trees, threads):
    shared = {"max_depth": 20, "max_features": "sqrt", "n_jobs": threads, "random_state": 0}
    forest = ExpectileForestClassifier(0.7, **shared) if ours else RandomForestClassifier(**shared)
    (X, y), (new, truth) = make_rows(rows, 0), make_rows(rows, 1)
    forest.set_params(n_estimators=2).fit(X[:100], y[:100]).predict(X[:100])
    before = peak_megabytes()
    fitting = seconds(lambda: forest.set_params(n_estimators=trees).fit(X, y))
    predicting = min(seconds(lambda: forest.predict(new)) for _ in range(3))
    error = np.abs(forest.predict(new) - truth).mean()
    return fitting, predicting, peak_megabytes() - before, error


def in_fresh_process(*arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, *arguments).result()


def main():
    # Compiling takes memory of its own, so fill numba's cache first.
    in_fresh_process(True, 200, 2, 1)
    print("| Rows | Trees | Threads | Fit, s | Ratio | Predict, s | Ratio | Memory, MB | MAE |")
    print("|---|---|---|---|---|---|---|---|---|")
    for rows, trees, threads in CASES:
        ours, theirs = (in_fresh_process(side, rows, trees, threads) for side in (True, False))
        # The two are different models, so they can only be asked to be about as accurate.
        assert ours[3] < 1.1 * theirs[3]
        print(
            f"| {rows:,} | {trees} | {threads}"
            f" | {ours[0]:.2f} / {theirs[0]:.2f} | {theirs[0] / ours[0]:.1f}×"
            f" | {ours[1]:.3f} / {theirs[1]:.3f} | {theirs[1] / ours[1]:.1f}×"
            f" | {ours[2]:.0f} / {theirs[2]:.0f} | {ours[3]:.2f} / {theirs[3]:.2f} |"
        )
    print("\nEach pair is the expectile forest / RandomForestClassifier.")


if __name__ == "__main__":
    main()
