"""An invented cohort of any size, and the time and memory of a command on it."""

import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import psutil
import pyarrow as pa
from pyarrow import csv
from scipy.special import expit

SPEC = """\
title: An invented cohort
data: {file: cohort.csv, id: id}
outcome: {column: event, kind: binary, classes: [0, 1]}
predictors:
  primary: {columns: all}
splits:
  cv: {kind: folds, folds: 5}
preprocessing: [{kind: impute}, {kind: scale}]
models:
  logistic: {kind: regression}
"""


def write_cohort(folder, rows, columns):
    """Writes cohort.csv, study.yaml and risks.csv. A fifth of the columns are yes or no."""
    random = np.random.default_rng(0)
    X = random.normal(size=(columns, rows)).round(3)
    X[4::5] = X[4::5] > 0.5
    risk = expit(0.4 * X[:8].sum(axis=0) - 2)
    event = (random.random(rows) < risk).astype(int)
    X[::7][random.random(X[::7].shape) < 0.1] = np.nan
    table = {f"x{j}": pa.array(values, from_pandas=True) for j, values in enumerate(X)}
    csv.write_csv(pa.table({"id": np.arange(rows), **table, "event": event}), folder / "cohort.csv")
    csv.write_csv(pa.table({"event": event, "risk": risk}), folder / "risks.csv")
    (folder / "study.yaml").write_text(SPEC)


def measure(arguments, folder, environment=None):
    """The seconds and peak gigabytes of Python with these arguments."""
    start, peak = time.perf_counter(), 0
    words = [sys.executable, *arguments]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(words, cwd=folder, env=environment, **quiet)
    while True:
        with suppress(psutil.Error):
            sizes = [p.memory_info() for p in (process, *process.children(recursive=True))]
            mapped = [getattr(size, "shared", 0) for size in sizes]
            peak = max(peak, sum(size.rss for size in sizes) - sum(mapped) + max(mapped))
        with suppress(psutil.TimeoutExpired):
            status = process.wait(0.1)
            break
    if status not in (0, 1):
        raise SystemExit(f"{arguments} exited {status}")
    return time.perf_counter() - start, peak / 1e9
