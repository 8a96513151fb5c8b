"""What `foldproof trace` costs over the bare script. Run: python benchmarks/trace.py [NAME ...]"""

import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from foldproof.tracing.interpreter import Interpreter
from foldproof.tracing.runs import Options, Runs
from foldproof.tracing.script import read_script

START = """\
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
df = pd.read_csv({file!r})
columns = [name for name in df if name.startswith("x")]
"""
END = """\
train, test = train_test_split(df, random_state=0)
fill = train[columns].mean()
model = {model}.fit(train[columns].fillna(fill), train.event)
print("result", model.score(test[columns].fillna(fill), test.event))
"""
WRANGLING = """\
for name in columns:
    df[name] = df[name].map("{:.3f}".format).str.strip().astype(float).clip(-3, 3)
"""
LOOP = """\
total = 0
for i in range(120_000_000):
    if i % 3:
        total += i * i % 7
"""
# Each with its table, the work before the model, and the model.
SCRIPTS = {
    "fitting": (40_000, "", "RandomForestClassifier(100, random_state=0)"),
    "wrangling": (1_100_000, WRANGLING, "LogisticRegression()"),
    "python-loop": (2_000, LOOP, "LogisticRegression()"),
}


def write_script(folder: Path, rows: int, work: str, model: str) -> Path:
    draw = np.random.default_rng(0)
    table = pd.DataFrame(draw.normal(size=(rows, 20)).round(3)).add_prefix("x")
    table["event"] = (table.x0 + table.x1 + 2 * draw.logistic(size=rows) > 0).astype(int)
    table["x2"] = table.x2.mask(draw.random(rows) < 0.1)
    table.to_csv(folder / "table.csv", index=False)
    script = folder / "analysis.py"
    script.write_text(START.format(file=str(folder / "table.csv")) + work + END.format(model=model))
    return script


def timed(*command: str) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True)
    return time.perf_counter() - started, re.findall("result .*", done.stdout + done.stderr)[0]


def observe(script: str) -> None:
    """The first run alone, without the replays or the host's own imports."""
    with TemporaryDirectory() as folder, Interpreter() as interpreter:
        started = time.perf_counter()
        Runs(read_script(Path(script)), Options(), interpreter, Path(folder))
        print("result", time.perf_counter() - started)


def main() -> None:
    print("| Script | Bare (s) | Observed | Whole trace |\n|---|---|---|---|")
    for name in sys.argv[1:] or SCRIPTS:
        with TemporaryDirectory() as folder:
            script = str(write_script(Path(folder), *SCRIPTS[name]))
            bare, expected = timed(script)
            observed = float(timed(__file__, "--observe", script)[1].split()[1])
            whole, result = timed("-m", "foldproof", "trace", script)
        assert result == expected, "the traced script gave another result"
        print(f"| {name} | {bare:.1f} | {observed / bare:.2f}x | {whole / bare:.2f}x |", flush=True)


if __name__ == "__main__":
    observe(sys.argv[2]) if sys.argv[1:2] == ["--observe"] else main()
