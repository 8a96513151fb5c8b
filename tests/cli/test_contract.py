import pytest
from click.testing import CliRunner

from foldproof.cli import main

FILES = {"pandera": "pandera.yaml", "expectations": "expectations.json"}


def contract(*arguments):
    return CliRunner().invoke(main, ["contract", *map(str, arguments)])


@pytest.mark.parametrize("form", FILES)
@pytest.mark.parametrize("study", ["obesity", "ensanut", "nhanes"])
def test_the_shipped_contracts_are_current(root, study, form):
    result = contract(root / "specs" / f"{study}.yaml", "--as", form)
    assert result.stdout == (root / "audits" / study / FILES[form]).read_text(encoding="utf-8")


def test_no_other_file_is_overwritten(root, tmp_path):
    spec, out = root / "specs/quickstart.yaml", tmp_path / "new" / "schema.yaml"
    assert contract(spec, "--as", "pandera", "--out", out).exit_code == 0
    refused = contract(spec, "--as", "expectations", "--out", out)
    assert refused.exit_code == 2 and "this file exists" in refused.stderr
    assert out.read_text().startswith("schema_type")
