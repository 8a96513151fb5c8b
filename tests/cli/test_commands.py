import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from foldproof.cli import main


def foldproof(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_help_imports_nothing_heavier_than_click():
    script = (
        "import sys; before = set(sys.modules); from foldproof.cli import main\n"
        "main(['--help'], standalone_mode=False)\n"
        "print(*{m.partition('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert set(done.stdout.splitlines()[-1].split()) == {"click", "foldproof"}


def test_a_missing_file_says_where_to_get_it(root):
    done = foldproof("run", root / "specs" / "obesity.yaml")
    assert done.exit_code == 2 and "UCI Machine Learning Repository" in done.stderr


def test_exit_statuses_and_a_clean_standard_output(write_study):
    spec = write_study(sample_size={"r2": 0.02})
    done = foldproof("check", spec, "--format", "json")
    assert done.exit_code == 0 and json.loads(done.stdout)["version"] == 1
    assert foldproof("check", spec, "--fail-on", "warning").exit_code == 1
    assert foldproof("check", spec, "--simulate", "--data", "x.csv").exit_code == 2


def test_example_never_overwrites(tmp_path):
    assert foldproof("example", tmp_path).exit_code == 0
    (tmp_path / "specs" / "quickstart.yaml").write_text("mine")
    assert foldproof("example", tmp_path).exit_code == 2
    assert (tmp_path / "specs" / "quickstart.yaml").read_text() == "mine"


@pytest.mark.parametrize("study", ["obesity", "ensanut"])
def test_a_bundled_study_runs_on_simulated_rows(root, tmp_path, study):
    spec = root / "specs" / f"{study}.yaml"
    done = foldproof("run", spec, "--quick", "--simulate", "--jobs", 1, "--out", tmp_path)
    page = (tmp_path / "report.html").read_text().lower()
    assert done.exit_code == 0 and "simulated" in page and "quick" in page


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
def test_a_terminated_trace_ends_its_script_and_leaves_no_scratch(tmp_path):
    (tmp_path / "scratch").mkdir()
    (tmp_path / "slow.py").write_text("import time\nprint('started')\ntime.sleep(600)\n")
    command = [sys.executable, "-m", "foldproof", "trace", "slow.py"]
    environment = os.environ | {"TMPDIR": str(tmp_path / "scratch")}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE) as host:
        assert any(b"started" in line for line in host.stderr)
        host.terminate()
        host.communicate(timeout=60)  # The script shares the pipe, so this waits for it too.
    assert host.returncode == 130 and not any((tmp_path / "scratch").iterdir())
