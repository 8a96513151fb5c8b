"""The rules' manual, from their docstrings."""

from foldproof.audit.catalogue import RULES, Rule
from foldproof.errors import InputError, Problem, suggest

INTRODUCTION = """\
# Rules

<!-- Generated from the rules' docstrings: foldproof rules --markdown > docs/rules.md -->

Each rule ends `passed`, `failed`, `waived`, `not-applicable` or `unverified`, with its reason;
[the CI page](ci.md) says what those mean for the gate, and how to waive a finding.
`foldproof rules RULE` prints a rule's section. `audits/cases/` holds a planted fault and its clean
twin for each. L-numbers are Kapoor and Narayanan's types of leakage.

Evaluation rows are those behind a model's final score. Scored rows that steer a choice or feed a
later model are validation rows, and no fault if the result is then scored on untouched rows.
"""


def rule_list() -> str:
    width = max(map(len, RULES))
    return "\n".join(f"{rule.name:{width}}  {rule.summary}" for rule in RULES.values())


def rule_page(name: str) -> str:
    if name not in RULES:
        raise InputError(Problem(f"there is no rule called {name!r}", suggest(name, RULES)))
    return _section(RULES[name])


def rules_manual() -> str:
    rows = (
        f"| [`{rule.name}`](#{rule.name}) | {rule.summary} | {rule.about.leakage_type} |"
        for rule in RULES.values()
    )
    table = "\n".join(["| Rule | Fails when | Type |", "|---|---|---|", *rows])
    return "\n\n".join([INTRODUCTION.rstrip(), table, *map(_section, RULES.values())])


def _section(rule: Rule) -> str:
    kind = f" ({rule.about.leakage_type})" if rule.about.leakage_type else ""
    return f"## {rule.name}\n\n**{rule.summary}**{kind}\n\n{rule.manual}"
