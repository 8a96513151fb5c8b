"""The two bundled papers: what cannot hold in them, and nothing else."""

import json

import pytest
from click.testing import CliRunner

import foldproof
from foldproof.cli import main


def test_the_obesity_papers_contradictions(root):
    result = foldproof.check_claims(root / "audits/obesity/claims.yaml")
    messages = "\n".join(finding.message for finding in result.findings)
    for expected in (
        "Weighted recall of erf = 94.4% (Table 4) must be at least 94.6%",
        "Accuracy of erf = 94.6 ± 0.7% (Table 5) can be at most 94.5%",
        "predictions for 2,111 rows",
        "Insufficient_Weight = 96.2% (Table 4) can be at most 94.6%",
        "0.07 (Table 5) must lie between 0.053 and 0.055",
        "96.8% in Table 4 and 94.5% in Section 3.2",
        "Table 2 lists 6 classes",
    ):
        assert expected in messages
    table = result.table
    sound = table[table.claim.str.contains("^Macro|importance|^p against")]
    assert set(sound.consistency) == {"consistent"}
    f1 = table[table.claim.str.startswith("F1") & (table.consistency == "contradicted")]
    assert set(f1.claim) == {"F1 of erf for Insufficient_Weight"}


def test_the_obesity_papers_table_2_against_its_data(root, shared):
    data = shared / "data/obesity/obesity.csv"
    result = foldproof.check_claims(root / "audits/obesity/claims.yaml", data=data)
    messages = "\n".join(finding.message for finding in result.findings)
    for expected in ("25.5% against 74.8%", "42.3% against 83.6%", "66.7% against 30.3%"):
        assert expected in messages
    assert "Gender" not in messages


def test_the_child_nutrition_paper_has_two_contradictions(root):
    arguments = ["claims", str(root / "audits/ensanut/claims.yaml"), "--format", "json"]
    outcome = CliRunner().invoke(main, arguments)
    document = json.loads(outcome.stdout)
    conflicts = [
        [n["printed"].split()[0] for n in f["evidence"]["numbers"]] for f in document["findings"]
    ]
    assert (outcome.exit_code, conflicts) == (1, [["0.849", "0.8484"], ["-1.99"]])
    tests = [claim for claim in document["claims"] if claim["claim"].startswith("P of")]
    assert [claim["consistency"] for claim in tests] == ["consistent"] * 5


@pytest.mark.parametrize("format", ["text", "markdown", "sarif", "junit"])
def test_every_format_tells_a_contradiction(tmp_path, format):
    file = tmp_path / "claims.yaml"
    file.write_text("title: T\ncounts: [{where: T1, column: x, totals: 9, levels: {a: 4, b: 4}}]")
    outcome = CliRunner().invoke(main, ["claims", str(file), "--format", format])
    assert outcome.exit_code == 1
    assert "the counts add up to 8" in outcome.stdout
