import operator
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from foldproof.errors import InputError
from foldproof.runner.execution import environment
from foldproof.runner.execution.session import Session
from foldproof.runner.execution.tasks import Task, TaskError, given


def graph(first=2):
    values = given(np.arange(first, 6))
    total = Task(np.sum, (Task(np.square, (values,), inline=True),))
    return Task(sum, ([total, Task(np.max, (values,)), total],))


def compute(folder, task, **options):
    with Session(folder, **options) as session:
        session.run([task])
        return session.result(task), session.computed


def test_equal_work_is_done_once_and_never_again(tmp_path):
    assert compute(tmp_path, graph()) == (113, 3)
    assert compute(tmp_path, graph()) == (113, 0)


def test_changed_data_or_versions_reuse_nothing(tmp_path, monkeypatch):
    compute(tmp_path, graph())
    assert compute(tmp_path, graph(3)) == (105, 3)
    monkeypatch.setattr(environment, "signature", lambda: "another release")
    assert compute(tmp_path, graph(3)) == (105, 3)
    assert len(list(tmp_path.iterdir())) == 3


def test_the_signature_follows_library_versions(monkeypatch):
    before = environment.signature.__wrapped__()
    monkeypatch.setattr(environment, "versions", lambda: {"numpy": "0"})
    assert environment.signature.__wrapped__() != before


def test_keys_follow_values_not_identity():
    def key(values, levels=("a", "b")):
        return Task(len, (pd.DataFrame({"x": pd.Categorical(values, levels)}),)).key

    assert key(["a", "b"]) == key(["a", "b"])
    assert len({key(["a", "b"]), key(["b", "a"]), key(["a", "b"], ("b", "a"))}) == 3


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-9], lambda b: b"", lambda b: b[:9] + b"x" + b[10:]]
)
def test_a_damaged_checkpoint_is_computed_again(tmp_path, damage):
    compute(tmp_path, graph())
    path = tmp_path / f"{graph().key}.task"
    path.write_bytes(damage(path.read_bytes()))
    assert compute(tmp_path, graph()) == (113, 1)


def test_a_failure_names_its_task_and_keeps_finished_work(tmp_path):
    failing = Task(operator.getitem, (graph(), "x"), "model rf (fold 2)", "models.rf")
    with pytest.raises(TaskError, match=r"model rf \(fold 2\)"):
        compute(tmp_path, failing)
    assert compute(tmp_path, graph()) == (113, 0)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_leaves_no_half_checkpoint(tmp_path):
    (tmp_path / f"{graph().key}.{os.getpid()}.part").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space"):
        compute(tmp_path, graph())
    assert compute(tmp_path, graph()) == (113, 1)


def test_a_lost_worker_is_replaced(tmp_path, monkeypatch):
    (tmp_path / "fatal.py").write_text(
        "import os\n"
        "def once(flag, value):\n"
        "    if not flag.exists():\n"
        "        flag.touch()\n"
        "        os._exit(9)\n"
        "    return value\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    from fatal import once

    assert compute(tmp_path / "c", Task(once, (tmp_path / "died", graph())), jobs=2) == (113, 4)
    assert (tmp_path / "died").exists()


@pytest.mark.parametrize(("patience", "here"), [(60, True), (0, False)])
def test_a_patient_session_starts_workers_only_for_long_work(tmp_path, monkeypatch, patience, here):
    monkeypatch.setattr("foldproof.runner.execution.session.PATIENCE", patience)
    assert (compute(tmp_path, Task(os.getpid), jobs=2, patient=True)[0] == os.getpid()) == here


def test_spread_work_survives_a_lost_worker(tmp_path):
    here = os.getpid()
    with Session(tmp_path, jobs=2) as session:
        assert session.spread(lambda n: -n if os.getpid() == here else os._exit(9), [1]) == [-1]


@pytest.mark.slow
def test_workers_that_keep_dying_end_the_run(tmp_path):
    with pytest.raises(InputError, match="keep dying"):
        compute(tmp_path, Task(os._exit, (9,)), jobs=2)
