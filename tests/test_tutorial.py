"""Follows docs/tutorial.md: its commands, its edits to the spec, and the output that it quotes."""

import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from foldproof.cli import main

SPEC = Path("diabetes.yaml")


def execute(line, run_options):
    program, *arguments = shlex.split(line, comments=True)
    if program == "python":
        exec(arguments[1], {})
        return ""
    assert program == "foldproof"
    result = CliRunner().invoke(main, arguments + run_options * (arguments[0] == "run"))
    stated = re.search(r"# exits with (\d)", line)
    assert result.exit_code == (int(stated[1]) if stated else 0), result.output
    return result.output


def edit(diff):
    before, after = (
        "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] != other)
        for other in "+-"
    )
    assert SPEC.read_text().count(before) == 1, before
    SPEC.write_text(SPEC.read_text().replace(before, after))


@pytest.mark.parametrize("options", [["--quick"], pytest.param([], marks=pytest.mark.slow)])
def test_the_tutorial_works_as_written(options, root, tmp_path, monkeypatch):
    page = (root / "docs" / "tutorial.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    output = ""
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        if kind == "sh":
            for line in block.splitlines():
                output = execute(line, [*options, "--jobs", "1"])
        elif kind == "text":
            assert [line for line in block.splitlines() if line not in output] == [], output
        elif kind == "diff":
            edit(block)
        else:
            assert kind == "yaml"
            SPEC.write_text(f"{SPEC.read_text()}\n{block}")

    items = json.loads(Path("results/checklist.json").read_text("utf-8"))["items"]
    statuses = {item["id"]: item["status"] for item in items}
    assert {statuses[name] for name in ("3a", "17", "18a", "26")} == {"author-supplied"}
    assert (statuses["4"], statuses["8b"]) == ("from-spec", "not-applicable")
    report = Path("results/report.html").read_text("utf-8")
    for text in ("Deviation from the protocol", "The study had no funding.", "Knots: bmi at"):
        assert text in report
    assert Path("results/report.docx").is_file()
    high, low = pd.read_csv("risks.csv")["risk"]
    assert low < 0.1 < 0.5 < high
