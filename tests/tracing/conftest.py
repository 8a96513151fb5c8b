import json
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from foldproof.audit.judge import judge
from foldproof.tracing.interpreter import Interpreter
from foldproof.tracing.producer import trace_script
from foldproof.tracing.runs import Options
from foldproof.tracing.script import read_script

CASES = Path(__file__).parents[2] / "audits" / "cases" / "scripts"
MARK = "  # <- here"
# One of each mechanism. The rest run with the slow tests.
REPRESENTATIVE = {
    *("scale-then-split", "fill-by-class", "t-test-screen", "upsample-by-hand", "merged-rates"),
    *("test-filled-by-its-own-mean", "youden-on-test", "keep-the-best-model", "stack-in-a-frame"),
    *("visits-in-plain-folds", "unsorted-slices", "dropped-after-renumbering", "apparent-only"),
    *("statistics-for-a-table", "exclusions-and-fixed-bands", "folds-by-hand", "three-way-split"),
    *("models-side-by-side", "optimism-bootstrap", "lagged-outcomes", "smote-on-train"),
    *("blend-scored-by-hand", "metrics-that-use-outcomes-twice"),
}
IMPORTS = """\
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
"""


@dataclass
class Case:
    name: str
    # Any one of them is right. A clean script has none.
    rules: list[str]
    options: dict[str, str]
    source: str
    lines: set[int]


def read_cases():
    for file in sorted(CASES.glob("*.txt")):
        preamble, *sections = file.read_text().split("\n=== ")
        for section in sections:
            head, _, body = section.partition("\n")
            name, label = head.split()[:2]
            text = f"{preamble}\n{body}\n"
            lines = {n for n, line in enumerate(text.split("\n"), 1) if MARK in line}
            rules = [] if label == "clean" else label.split("|")
            options = dict(re.findall(r"--(\w+) (\w+)", head))
            yield Case(name, rules, options, text.replace(MARK, ""), lines)


def pytest_generate_tests(metafunc):
    if "script_case" in metafunc.fixturenames:
        cases = [
            pytest.param(c, id=c.name, marks=() if c.name in REPRESENTATIVE else pytest.mark.slow)
            for c in read_cases()
        ]
        metafunc.parametrize("script_case", cases)


@pytest.fixture(scope="session")
def tables():
    """A row for each of 900 simulated patients, and four visits for each of the first 225."""
    draw, n = np.random.default_rng(5), 900
    table = pd.DataFrame({"patient_id": 10_000 + draw.permutation(n)})
    table["site"] = draw.choice([*"ABCDE"], n)
    table["district"] = [f"d{number}" for number in draw.integers(40, size=n)]
    table["admitted"] = np.datetime64("2018-01-01") + draw.integers(2000, size=n)
    table["sex"] = draw.choice(["F", "M"], n)
    table["age"] = draw.integers(30, 90, n)
    measures = {"weight": (80, 15), "height": (1.7, 0.09), "sbp": (130, 18)}
    for name, (mean, spread) in {**measures, "glucose": (5.6, 1.4), "chol": (5.2, 1)}.items():
        table[name] = draw.normal(mean, spread, n).round(2)
    logit = table.age / 18 + table.sbp / 25 + table.glucose / 2 - 12.7
    table["event"] = (draw.logistic(size=n) < logit).astype(int)
    table[["glucose", "chol"]] = table[["glucose", "chol"]].where(draw.random((n, 2)) > 0.2)
    genes = pd.DataFrame(draw.normal(size=(n, 20)).round(3)).add_prefix("g")
    cohort = table.join(genes)
    visits = cohort.take(np.repeat(np.arange(225), 4))
    visits[["weight", "sbp"]] += draw.normal(0, 2, (n, 2)).round(1)
    return {"cohort.csv": cohort.to_csv(index=False), "visits.csv": visits.to_csv(index=False)}


@pytest.fixture
def folder(tables, tmp_path, monkeypatch):
    for name, text in tables.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def interpreter():
    """Shared, so that the libraries are imported once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        shared = Interpreter()
    with shared:
        yield shared


@dataclass
class Traced:
    record: object
    audit: object

    @property
    def errors(self):
        found = (f for f in self.audit.findings if f.severity == "error" and not f.waived)
        return [(finding.rule, finding.location.line) for finding in found]

    @property
    def doubts(self):
        return " ".join({rule.reason for rule in self.audit.rules if rule.status == "unverified"})

    def step(self, kind):
        return next(step for step in self.record.steps.values() if step.kind == kind)


@pytest.fixture
def traced(folder, interpreter):
    """Traces source text, which gets four lines of imports before it, or a notebook's cells."""

    def run(source, *, imports=IMPORTS, interpreter=interpreter, **options):
        if isinstance(source, list):
            kinds = ["markdown" if text.startswith("# ") else "code" for text in source]
            cells = [{"cell_type": k, "source": s} for k, s in zip(kinds, source, strict=True)]
            path, text = Path("analysis.ipynb"), json.dumps({"cells": cells, "nbformat": 4})
        else:
            path, text = Path("analysis.py"), imports + textwrap.dedent(source).lstrip("\n")
        path.write_text(text)
        record = trace_script(read_script(path), Options(**options), interpreter)
        return Traced(record, judge(record))

    return run


@pytest.fixture
def clean_ending():
    """The end of an honest script, once `df` has been read."""
    return textwrap.dedent("""
        train, test = train_test_split(df, random_state=0)
        model = LogisticRegression().fit(train[["age", "sbp"]], train.event)
        print(model.score(test[["age", "sbp"]], test.event))
    """)
