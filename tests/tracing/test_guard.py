"""Replays run on altered data. Whatever the script writes must be as its first run left it."""

import ctypes
import socket
import sqlite3
import sys

import pandas as pd
import pytest

READ = 'df = pd.read_csv("cohort.csv")\n'


def has_landlock():
    return sys.platform == "linux" and ctypes.CDLL(None).syscall(444, None, 0, 1) > 0


def replayed(result):
    return any(replay.status == "held" for replay in result.record.replays)


def test_every_write_goes_to_scratch(traced, folder, tmp_path_factory, clean_ending):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    original = pd.read_csv("cohort.csv")
    for name in ("log.txt", "old.txt", "moved.txt"):
        (folder / name).write_text("before\n")
    with sqlite3.connect("study.db") as database:
        database.execute("create table runs (total)")
    database.close()
    writes = f"""
import os, pathlib, shutil, sqlite3, tempfile
import pyarrow as pa, pyarrow.parquet as pq, xgboost
os.mkdir("out")
df.to_csv({str(elsewhere / "copy.csv")!r}, index=False)
df.to_parquet("out/frame.parquet")
pq.write_table(pa.Table.from_pandas(df), "table.parquet")
df.to_feather("frame.feather")
np.save("ages.npy", df.age)
df.age.to_numpy().tofile("ages.bin")
xgboost.train({{}}, xgboost.DMatrix(df[["age"]], df.event), 2).save_model("model.json")
print("ran", file=open("log.txt", "a"))
pathlib.Path("total.txt").write_text(str(df.age.sum()))
os.remove("old.txt")
os.rename("moved.txt", "out/moved.txt")
shutil.copy("total.txt", "out")
with tempfile.TemporaryDirectory() as temporary:
    df.to_csv(temporary + "/df.csv")
with sqlite3.connect("study.db") as database:
    database.execute("insert into runs values (?)", [int(df.age.sum())])
    df.to_sql("cohort", database)
assert len(database.execute("select * from runs").fetchall()) == 1
assert pq.read_table("table.parquet").to_pandas().age.sum() == df.age.sum()
df.head().to_csv("cohort.csv")
"""
    result = traced(READ + writes + clean_ending)
    assert (result.audit.exit_code, result.doubts) == (0, "")
    assert replayed(result)
    copies = [pd.read_csv(elsewhere / "copy.csv"), pd.read_feather("frame.feather")]
    for copy in [*copies, *map(pd.read_parquet, ["out/frame.parquet", "table.parquet"])]:
        pd.testing.assert_frame_equal(copy, original)
    assert (folder / "ages.bin").read_bytes() == original.age.to_numpy().tobytes()
    assert (folder / "log.txt").read_text() == "before\nran\n"
    assert (folder / "out" / "total.txt").read_text() == str(original.age.sum())
    assert (folder / "out" / "moved.txt").read_text() == "before\n"
    with sqlite3.connect("study.db") as database:
        assert database.execute("select * from runs").fetchall() == [(original.age.sum(),)]
    database.close()


def test_only_the_first_run_may_connect(traced, clean_ending):
    with socket.create_server(("127.0.0.1", 0)) as server:
        send = f"import socket\nsocket.create_connection({server.getsockname()}).close()\n"
        result = traced(READ + send + clean_ending)
        server.setblocking(False)
        server.accept()[0].close()
        with pytest.raises(BlockingIOError):
            server.accept()
    assert result.audit.exit_code == 3
    assert "needs a connection at analysis.py:7" in result.doubts


def test_only_the_first_run_may_start_a_process(traced, folder, clean_ending):
    result = traced(READ + "import os\nos.system('echo ran >> log.txt')\n" + clean_ending)
    assert (folder / "log.txt").read_text().split() == ["ran"]
    assert "needs a new process" in result.doubts


@pytest.mark.skipif(not has_landlock(), reason="needs Linux with Landlock")
def test_the_kernel_refuses_what_python_cannot_see(traced, folder, clean_ending):
    native = """
import ctypes, os
libc = ctypes.CDLL(None)
file = libc.open(b"native.txt", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644)
libc.write(file, b"ran", 3)
assert (file < 0) == (libc.socket(2, 1, 0) < 0)
"""
    result = traced(READ + native + clean_ending)
    assert result.audit.exit_code == 0
    assert replayed(result)
    assert (folder / "native.txt").read_text() == "ran"
