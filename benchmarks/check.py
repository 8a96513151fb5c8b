"""`foldproof check` against deepchecks' train-test suite and icu-leakage-check, at 100,000 x 50.

    python benchmarks/check.py FOLDER

The peers get environments of their own under FOLDER, built on first use. Each tool starts a new
process and reads the same file, in which a copy of the outcome is planted; each must name it.
deepchecks asks a host for its latest version unless told not to; icu-leakage-check opens no
connection.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

ROWS, COLUMNS = 100_000, 50
PEERS = {
    "deepchecks": "deepchecks==0.19.1 numpy==1.26.4 pandas==2.2.3 scikit-learn==1.5.2"
    " scipy==1.13.1 category-encoders==2.6.4 plotly==5.24.1 setuptools==80.10.2",
    "icu": "icu-leakage-check==0.1.0",
}
OFFLINE = {"DISABLE_LATEST_VERSION_CHECK": "True", "DISABLE_DEEPCHECKS_ANONYMOUS_TELEMETRY": "True"}

SPEC = """
title: Benchmark
data: {file: data.csv, group: patient}
outcome: {column: event, kind: binary, classes: [0, 1]}
predictors: {primary: {columns: all}}
splits: {holdout: {kind: holdout}}
preprocessing: [{kind: impute}, {kind: scale}]
models: {logistic: {kind: regression}}
"""
READ = """
import pandas as pd
table = pd.read_csv("data.csv")
held = table.patient % 5 == 0
"""
DEEPCHECKS = f"""{READ}
from deepchecks.tabular import Dataset
from deepchecks.tabular.suites import train_test_validation
flags = [name for name in table if name.startswith("flag")]
sides = [
    Dataset(table[side].drop(columns="patient"), label="event", cat_features=flags)
    for side in (~held, held)
]
result = train_test_validation().run(*sides, with_display=False)
print([c.details for check in result.get_not_passed_checks() for c in check.conditions_results])
"""
ICU = f"""{READ}
from icu_leakage_check import LeakageAudit
split = held.map({{True: "test", False: "train"}})
audit = LeakageAudit(table, label="event", split=split, patient_id="patient")
print(audit.run(checks=[
    "entity_overlap", "duplicate_records", "single_feature_dominance", "missingness_proxy",
    "synthetic_samples",
]).to_dict())
"""
# What icu-leakage-check also does, without the property tests, the contract or the sample size.
SCANS = """
from foldproof.data.loading import load_cohort
from foldproof.probes.scans import scan
from foldproof.record.observations import RowFacts
from foldproof.record.record import Record, Target
from foldproof.spec.loading import load_protocol
cohort = load_cohort(load_protocol("spec.yaml"))
facts = RowFacts(len(cohort.table), cohort.groups)
record = Record("check", "", target=Target("event", "binary"), rows=facts)
scan(record, cohort.table[list(cohort.predictors["primary"])], cohort.outcome, cohort.eligible)
assert not record.undecided
print(record.determinations)
"""


def environment(folder, name):
    python = folder / name / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder / name], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *PEERS[name].split()], check=True)
    return python


def write_study(folder):
    generator = np.random.default_rng(0)
    values = generator.normal(size=(ROWS, COLUMNS - 11)).round(3)
    event = (values[:, 0] + values[:, 1] + generator.logistic(size=ROWS) > 2).astype(int)
    values[:, -10:][generator.random((ROWS, 10)) < 0.05] = np.nan
    flags = pd.DataFrame(generator.integers(0, 2, (ROWS, 10))).add_prefix("flag")
    table = pd.DataFrame(values).add_prefix("x").join(flags)
    table["planted"] = (event + generator.normal(0, 0.05, ROWS)).round(3)
    table.assign(patient=np.arange(ROWS) // 2, event=event).to_csv(folder / "data.csv", index=False)
    (folder / "spec.yaml").write_text(SPEC)


def timed(command, folder):
    """Wall and CPU seconds."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, env=os.environ | OFFLINE, capture_output=True, text=True
    )
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    assert "planted" in done.stdout, f"the planted leak was not named:\n{done.stderr[-2_000:]}"
    return wall, sum(after[:2]) - sum(before[:2])


def main(peers):
    commands = {
        "foldproof check": [sys.executable, "-m", "foldproof", "check", "spec.yaml"],
        "foldproof, data scans alone": [sys.executable, "-c", SCANS],
        "icu-leakage-check, shared checks": [environment(peers, "icu"), "-c", ICU],
        "deepchecks, train-test suite": [environment(peers, "deepchecks"), "-c", DEEPCHECKS],
    }
    with tempfile.TemporaryDirectory() as name:
        write_study(Path(name))
        times = {tool: timed(command, name) for tool, command in commands.items()}
    (whole, _), (scans, _), *_ = times.values()
    print("| Tool | Wall, s | CPU, s | Times `check` | Times the scans |\n|---|---|---|---|---|")
    for tool, (wall, cpu) in times.items():
        print(f"| {tool} | {wall:.1f} | {cpu:.1f} | {wall / whole:.1f} | {wall / scans:.1f} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
