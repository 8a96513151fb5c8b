"""However the work is spread or interrupted, the figures are the same."""

import json
import os
import random
import signal
import time

import pytest

import foldproof

pytestmark = pytest.mark.slow


@pytest.fixture
def study(write_study, patients):
    patients["sbp"] = patients.sbp.mask(patients.index % 5 == 0)
    return write_study(
        splits={"cv": {"kind": "folds", "folds": 4, "repeats": 2}},
        preprocessing=[{"kind": "impute", "method": "chained"}, {"kind": "scale"}],
        models={
            "line": {"kind": "penalised", "grid": {"C": [0.1, 1]}},
            "trees": {"kind": "random_forest", "grid": {"max_depth": [2, 4]}},
            "boosted": {"kind": "xgboost"},
            "stack": {"kind": "stack", "members": ["line", "trees"]},
        },
        explain={"model": "trees", "shap": {"method": "tree", "rows": 20}},
    )


@pytest.fixture
def expected(study, tmp_path):
    foldproof.run(study, out=tmp_path / "one", jobs=1)
    return (tmp_path / "one" / "metrics.csv").read_text()


def checkpoints(folder):
    return set(folder.glob("private/checkpoints/*.task"))


def wait_until(condition, process):
    deadline = time.monotonic() + 300
    while not condition() and process.poll() is None:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_two_workers(study, expected, tmp_path):
    foldproof.run(study, out=tmp_path / "two", jobs=2)
    assert (tmp_path / "two" / "metrics.csv").read_text() == expected


def test_a_run_killed_twenty_times(study, expected, tmp_path, start):
    out, chance = tmp_path / "killed", random.Random(0)
    total, finished = len(checkpoints(tmp_path / "one")), {}
    for kill in range(20):
        process = start("foldproof", "run", study, "--out", out, "--jobs", 1 + kill % 2)
        # The kills are spread over the whole run, the last few over the writing of the report.
        due = min(total, total * (kill + 1) // 16)
        wait_until(lambda due=due: len(checkpoints(out)) >= due, process)
        time.sleep(chance.uniform(0, 0.2) if kill < 16 else chance.uniform(2, 8))
        process.send_signal(signal.SIGINT if kill == 5 else signal.SIGKILL)
        assert process.wait() in (0, 130, -signal.SIGKILL, -signal.SIGINT)
        if (out / "report.html").exists():
            assert (out / "report.html").read_text().rstrip().endswith("</html>")
            assert (out / "metrics.csv").read_text() == expected
        for path in checkpoints(out):
            assert finished.setdefault(path, path.stat().st_mtime_ns) == path.stat().st_mtime_ns
    assert start("foldproof", "run", study, "--out", out).wait() == 0
    assert (out / "metrics.csv").read_text() == expected


def test_dask_with_a_lost_worker(study, expected, tmp_path, start):
    pytest.importorskip("distributed")
    file, out = tmp_path / "scheduler.json", tmp_path / "dask"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    scheduler = start("dask", "scheduler", *local, "--port", 0, "--scheduler-file", file)
    wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"), scheduler)
    address = json.loads(file.read_text())["address"]
    workers = [
        start("dask", "worker", address, *local, "--nthreads", 1, "--no-nanny") for _ in "ab"
    ]
    process = start("foldproof", "run", study, "--out", out, "--scheduler", address)
    wait_until(lambda: len(checkpoints(out)) > 60, process)
    assert process.poll() is None
    os.killpg(workers[0].pid, signal.SIGKILL)
    assert process.wait() == 0
    assert (out / "metrics.csv").read_text() == expected
