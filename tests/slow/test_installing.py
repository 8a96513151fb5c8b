import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow


def call(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


@pytest.mark.parametrize("version", ["3.11", "3.13"])
def test_the_wheel_and_a_git_url_run_the_quickstart(root, tmp_path, version):
    python = shutil.which(f"python{version}")
    if not python or subprocess.run([python, "-V"], capture_output=True).returncode:
        pytest.skip(f"needs python{version} on PATH")
    call(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, root)
    call(python, "-m", "venv", tmp_path / "env")
    programs = tmp_path / "env" / "bin"
    for number, source in enumerate([next(tmp_path.glob("*.whl")), f"git+{root.as_uri()}"]):
        folder = tmp_path / f"example{number}"
        call(programs / "pip", "install", "-q", source)
        call(programs / "foldproof", "example", folder)
        call(programs / "foldproof", "run", "specs/quickstart.yaml", cwd=folder)
        assert (folder / "runs" / "quickstart" / "report.html").exists()
        call(programs / "pip", "uninstall", "-q", "-y", "foldproof")
