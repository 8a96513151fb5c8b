"""Each study, audit and report included, against its baseline in plain libraries.

    python benchmarks/studies.py SHARED [obesity] [nhanes]

SHARED holds data/obesity, data/nhanes and reference/who_nhanes.csv. Both sides use two cores.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import yaml

HERE = Path(__file__).resolve().parent
SPECS = HERE.parent / "specs"
KEY = ["predictor_set", "model", "sample", "subset", "metric"]
SEEDED = {"settings": {"random_state": 42}}


def obesity(shared):
    """The published study at full size, with the baseline's seeds."""
    data = shared / "data/obesity/obesity.csv"
    return (
        {"models": {"rf": SEEDED, "xgboost": dict(SEEDED)}},
        [data],
        ["rf", "xgboost", "svm", "lr"],
    )


def nhanes(shared):
    """About a fifth of the study, with every predictor a number, as IterativeImputer needs."""
    files = ["data/nhanes/children.csv", "reference/who_nhanes.csv", "data/nhanes/predictors.txt"]
    names = (shared / files[2]).read_text().split()
    imputer = {
        "method": "chained",
        "settings": {"tol": 0, "bounded": False},
        "compare": ["median", "knn", "chained"],
    }
    changes = {
        "data": {"columns": {name: {"type": "number", "levels": None} for name in names}},
        "preprocessing": [{"kind": "impute"} | imputer],
        "models": {
            "mlr": {"settings": {"solver": "newton-cholesky", "tol": 1e-8}},
            "svc": {"settings": {"tol": 1e-8}, "calibrate": {"seed": 42}},
        },
        "tuning": {"folds": 3, "repeats": 1},
        "metrics": {"resamples": 200},
        "explain": {"shap": {"rows": 40}, "lime": {"cases": 8}},
    }
    return changes, [shared / file for file in files], ["mlr", "svc", "rf", "xgboost", "voting"]


def seconds(*command):
    start = time.perf_counter()
    subprocess.run([sys.executable, *map(str, command)], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure(study, shared, folder):
    changes, files, common = study(shared)
    spec, name = folder / "study.yaml", study.__name__
    spec.write_text(yaml.safe_dump({"extends": str(SPECS / f"{name}.yaml")} | changes))
    run = ["-m", "foldproof", "run", spec, "--data", files[0], "--jobs=2", f"--out={folder}/ours"]
    ours, again = seconds(*run), seconds(*run)
    plain = seconds(HERE / "baselines" / f"{name}.py", *files, folder / "plain")
    mine = pd.read_csv(folder / "ours/metrics.csv")
    both = mine[mine["class"].isna()].merge(pd.read_csv(folder / "plain/metrics.csv"), on=KEY)
    both = both[both.model.isin(common)].assign(gap=lambda t: (t.estimate_x - t.estimate_y).abs())
    gaps = both.groupby(["model", "sample"]).gap.max()
    print(f"| {name} | {plain:.0f} s | {ours:.0f} s | {plain / ours:.1f}× | {again:.1f} s |")
    return gaps.rename(f"{name}: largest difference in {len(both)} figures")


def main(shared, *names):
    print("| Study | Baseline | foldproof | Ratio | Second run |\n|---|---|---|---|---|")
    gaps = []
    for study in (obesity, nhanes):
        if not names or study.__name__ in names:
            with tempfile.TemporaryDirectory() as folder:
                gaps.append(measure(study, Path(shared).resolve(), Path(folder)))
    for table in gaps:
        print(f"\n{table.name}\n{table.to_string()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
