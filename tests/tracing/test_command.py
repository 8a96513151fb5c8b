import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import foldproof
from foldproof.cli import main
from foldproof.tracing.interpreter import Interpreter

LEAKY = """\
import sys
import pandas as pd
from sklearn.linear_model import LogisticRegression
df = pd.read_csv(sys.argv[-1])
df["age"] -= df.age.mean()
train, test = df[:600], df[600:]
model = LogisticRegression().fit(train[["age"]], train.event)
print("accuracy", model.score(test[["age"]], test.event))
"""


def test_json_and_the_audit_page(folder, capfd):
    (folder / "analysis.py").write_text(LEAKY)
    arguments = [
        "trace",
        "analysis.py",
        "--format",
        "json",
        "--out",
        "audit",
        "--",
        "-x",
        "cohort.csv",
    ]
    done = CliRunner().invoke(main, arguments)
    assert done.exit_code == 1
    (finding,) = json.loads(done.stdout)["findings"]
    assert finding["location"] == {"file": "analysis.py", "line": 5}
    assert capfd.readouterr().err.count("accuracy") == 1
    assert "analysis.py:7" in (folder / "audit" / "audit.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.py"], "no such script"),
        (["broken.ipynb"], "not a Jupyter notebook"),
        (["analysis.py", "--python", "absent/python"], "no Python interpreter"),
        (["analysis.py", "--map-path", "/content"], "OLD=NEW"),
        (["analysis.py", "--map-path", "/content=absent"], "nothing here"),
        (["analysis.py", "--timeout", "0"], "time limit"),
    ],
)
def test_bad_input(folder, arguments, message):
    (folder / "analysis.py").write_text(LEAKY)
    (folder / "broken.ipynb").write_text("{")
    done = CliRunner().invoke(main, ["trace", *arguments])
    assert done.exit_code == 2
    assert message in done.stderr


@pytest.mark.slow
def test_a_process_for_each_run(traced):
    with Interpreter(forks=False) as spawning:
        result = traced(LEAKY, imports="", interpreter=spawning, args=["cohort.csv"])
    assert result.errors == [("preprocessing-not-nested", 5)]


@pytest.mark.slow
def test_an_old_environment_without_foldproof(folder):
    if sys.version_info >= (3, 12):
        pytest.skip("pandas 1.5 has no wheels for this Python")
    subprocess.run([sys.executable, "-m", "venv", "old"], check=True)
    python = folder / "old" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    pins = ["scikit-learn==1.3.2", "pandas==1.5.3", "numpy==1.26.4"]
    subprocess.run([python, "-m", "pip", "install", "--quiet", *pins], check=True)
    (folder / "analysis.py").write_text(LEAKY)
    result = foldproof.trace("analysis.py", ["cohort.csv"], python=python)
    assert [finding.location.line for finding in result.findings] == [5]
    assert result.record.provenance.versions["pandas"] == "1.5.3"
