import json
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
