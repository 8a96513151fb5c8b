import pytest
from click.testing import CliRunner

from foldproof.audit.catalogue import RULES
from foldproof.cli import main


def rules(*words):
    return CliRunner().invoke(main, ["rules", *words])


def test_the_docs_are_current(root):
    written = (root / "docs" / "rules.md").read_text(encoding="utf-8")
    assert written == rules("--markdown").stdout, "foldproof rules --markdown > docs/rules.md"


def test_the_list_names_every_rule():
    assert [line.split()[0] for line in rules().stdout.splitlines()] == list(RULES)


@pytest.mark.parametrize("name", RULES)
def test_each_page_has_a_bad_and_a_good_example(name):
    page = rules(name).stdout
    assert page.index("\nBad:\n\n```") < page.index("\nGood:\n\n```")


def test_an_unknown_rule_suggests_the_nearest():
    result = rules("row_overlap")
    assert result.exit_code == 2
    assert "did you mean 'row-overlap'?" in result.stderr
