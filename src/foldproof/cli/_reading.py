"""The flags that settle how a data file is read."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

_FLAGS: dict[str, dict[str, Any]] = {
    "separator": {"metavar": "CHAR", "help": "The character between fields, or `tab`."},
    "decimal": {"type": click.Choice([".", ","]), "help": "The decimal mark."},
    "encoding": {"metavar": "NAME", "help": "The text's encoding, such as cp1250."},
    "header_line": {"type": click.IntRange(min=1), "help": "The line of the column names."},
    "sheet": {"metavar": "NAME", "help": "The sheet of a workbook."},
    "missing": {"metavar": "TEXT", "multiple": True, "help": "A code for missing. Repeatable."},
    "date_format": {"metavar": "FORMAT", "help": "How dates are written, such as %d/%m/%Y."},
}


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Hands the command `read`: the flags that were given, as the keys of `data.read`."""

    @wraps(command)
    def gather(**given: Any) -> Any:
        read = {key: value for key in _FLAGS if (value := given.pop(key))}
        if read.get("separator") in ("tab", "\\t"):
            read["separator"] = "\t"
        return command(**given, read=read)

    decorated: Callable[..., Any] = gather
    for key, settings in reversed(_FLAGS.items()):
        decorated = click.option(f"--{key.replace('_', '-')}", **settings)(decorated)
    return decorated
