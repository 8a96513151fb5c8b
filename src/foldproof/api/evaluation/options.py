"""What `evaluate` was asked for, checked before any work."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError

from foldproof.api.evaluation.risks import Scale
from foldproof.data.table import Table
from foldproof.errors import InputError, Problem
from foldproof.spec.base import Label, Resamples, Section, Seed, Share
from foldproof.spec.data import OutcomeKind, Reading


def _several(value: Any) -> list:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


Labels = Annotated[list[Label], BeforeValidator(_several)]


class Options(Section):
    outcome: Label
    risk: Annotated[Labels, Field(min_length=1)]
    kind: OutcomeKind | None
    classes: Labels
    positive: Label | None
    scale: Scale
    group: Label | None
    subgroup: Labels
    centre: Label | None
    threshold: Annotated[list[Share], BeforeValidator(_several)]
    resamples: Resamples
    seed: Seed
    read: Reading
    fail_on: Literal["error", "warning"]


def checked(given: Mapping[str, Any]) -> Options:
    try:
        return Options(**{name: given[name] for name in Options.model_fields})
    except ValidationError as error:
        problems = [
            Problem(
                ".".join(key for key in fault["loc"] if isinstance(key, str)) + f": {fault['msg']}",
                "write 10% as 0.1" if fault["loc"][0] == "threshold" else "correct that option",
            )
            for fault in error.errors()
        ]
        raise InputError(*problems) from None


def with_column_names(table: Table, options: Options) -> Options:
    """The options, with each column spelled as the file spells it."""
    problems: list[Problem] = []

    def find(name: str | None) -> str | None:
        try:
            return name and table.find(name)
        except InputError as error:
            problems.extend(error.problems)
            return name

    names: dict[str, Any] = {k: find(getattr(options, k)) for k in ("outcome", "group", "centre")}
    names |= {k: list(dict.fromkeys(map(find, getattr(options, k)))) for k in ("risk", "subgroup")}
    if names["outcome"] in names["risk"]:
        message = f"column {names['outcome']!r} is both the outcome and a prediction"
        problems.append(Problem(message, "check --outcome and --risk", table.file))
    if problems:
        raise InputError(*problems)
    return options.model_copy(update=names)


def as_command(file: str, options: Options) -> str:
    """The command that repeats the work."""
    words = ["foldproof", "evaluate", file]
    given = options.model_dump(exclude={"read"})
    for name, value in (given | options.read.model_dump()).items():
        values = [] if value is None else _several(value)
        words += [word for item in values for word in (f"--{name.replace('_', '-')}", str(item))]
    return shlex.join(words)
