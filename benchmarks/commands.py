"""Every command and public function, on a small and a large table, as a user would start it.

    python benchmarks/commands.py

Each time includes starting Python and importing. The first row has an empty numba cache.
"""

import os
import tempfile
from pathlib import Path

from measuring import measure, write_cohort

SIZES = [(500, 10), (60_000, 120)]
LOAD = """\
import foldproof, pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
table = pd.read_csv("cohort.csv")
X, y = table.filter(like="x"), table.event
model = make_pipeline(SimpleImputer(), LogisticRegression())
"""
FOREST = "foldproof.ExpectileForestClassifier(n_estimators=50, n_jobs=2).fit(X.fillna(0), y)"
CALLS = {
    "ExpectileForestClassifier, first use": FOREST,
    "ExpectileForestClassifier": FOREST,
    "ChainedImputer": "foldproof.ChainedImputer().fit_transform(X)",
    "audit_pipeline": "foldproof.audit_pipeline(model, X, y, cv=5)",
}
COMMANDS = {
    "--help": "--help",
    "rules": "rules",
    "example": "example bundled",
    "claims": "claims bundled/audits/obesity/claims.yaml",
    "init": "init cohort.csv --outcome event --out draft.yaml",
    "contract": "contract study.yaml --as pandera",
    "lock": "lock study.yaml",
    "check": "check study.yaml",
    "run": "run study.yaml --out run",
    "run, nothing changed": "run study.yaml --out run",
    "report": "report run",
    "predict": "predict run cohort.csv",
    "evaluate": "evaluate risks.csv --outcome event --risk risk --out evaluated",
    "compare": "compare run run",
    "trace": "trace analysis.py",
}


def times(folder):
    (folder / "analysis.py").write_text(LOAD + "print(cross_val_score(model, X, y))\n")
    cold = os.environ | {"NUMBA_CACHE_DIR": str(folder / "numba")}
    for name, call in CALLS.items():
        yield name, measure(["-c", LOAD + call], folder, cold)[0]
    for name, command in COMMANDS.items():
        yield name, measure(["-m", "foldproof", *command.split()], folder)[0]


def main():
    columns = []
    for rows, width in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            write_cohort(Path(folder), rows, width)
            columns.append(dict(times(Path(folder))))
    print("| | " + " | ".join(f"{rows:,} × {width}" for rows, width in SIZES) + " |\n|---|---|---|")
    for name in columns[0]:
        print(f"| `{name}` | " + " | ".join(f"{column[name]:.1f} s" for column in columns) + " |")


if __name__ == "__main__":
    main()
