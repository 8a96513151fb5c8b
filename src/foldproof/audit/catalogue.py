"""Every module in `rules/` is a rule, named after its file and documented by its docstring."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from foldproof.audit import rules
from foldproof.audit.flow import Flow
from foldproof.audit.verdict import About, Verdict
from foldproof.record.record import Record


@dataclass(frozen=True)
class Rule:
    name: str
    # The docstring's first line, and the rest of it in Markdown.
    summary: str
    manual: str
    about: About
    check: Callable[[Record, Flow], Verdict]


def _load(module_name: str) -> Rule:
    module = import_module(f"{rules.__name__}.{module_name}")
    summary, _, manual = (module.__doc__ or "").partition("\n")
    return Rule(module_name.replace("_", "-"), summary, manual.strip(), module.ABOUT, module.check)


RULES = {rule.name: rule for rule in (_load(m.name) for m in pkgutil.iter_modules(rules.__path__))}
