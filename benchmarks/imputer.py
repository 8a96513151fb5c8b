"""ChainedImputer against IterativeImputer, on a training fold's worth of the NHANES predictors.

Usage: python benchmarks/imputer.py [FOLDER holding children.csv and predictors.txt]
Without the survey it uses generated rows of the same shape, and says so.
"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from threadpoolctl import threadpool_limits

from foldproof import ChainedImputer

ROWS = 6_252
SURVEY = Path(__file__).resolve().parents[2] / "shared/data/nhanes"


def load(folder):
    if folder.exists():
        children = pd.read_csv(folder / "children.csv")
        children = children[children["age_months"] < 60].sample(ROWS, random_state=0)
        return "NHANES", children[(folder / "predictors.txt").read_text().split()].to_numpy(float)
    random = np.random.default_rng(0)
    X = random.normal(size=(ROWS, 8)) @ random.normal(size=(8, 78)) + random.normal(size=(ROWS, 78))
    return "generated", np.where(random.random(X.shape) < random.uniform(0, 0.4, 78), np.nan, X)


def timed(imputer, X):
    start = time.perf_counter()
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        filled = imputer.fit_transform(X)
    return filled, time.perf_counter() - start


def main():
    name, X = load(Path(sys.argv[1]) if len(sys.argv) > 1 else SURVEY)
    ours, our_time = timed(ChainedImputer(max_iter=10, tol=0), X)
    theirs, their_time = timed(IterativeImputer(max_iter=10, tol=0, skip_complete=True), X)
    difference = np.abs(ours - theirs).max()
    print("| Data | ChainedImputer, s | IterativeImputer, s | Ratio | Largest difference |")
    print("|---|---|---|---|---|")
    print(
        f"| {name}, {len(X):,} × {X.shape[1]} | {our_time:.2f} | {their_time:.1f}"
        f" | {their_time / our_time:.0f}× | {difference:.0e} |"
    )
    assert difference < 1e-6


if __name__ == "__main__":
    main()
