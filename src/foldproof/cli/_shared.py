"""Options and endings that several commands have in common."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

if TYPE_CHECKING:
    from foldproof.record.findings import Audit

PATH = click.Path(path_type=Path)

format_option = click.option(
    "--format",
    "format",
    type=click.Choice(["text", "json", "sarif", "junit", "markdown"]),
    default="text",
    show_default=True,
    help="What to write to standard output.",
)
fail_on_option = click.option(
    "--fail-on",
    type=click.Choice(["error", "warning"]),
    default="error",
    show_default=True,
    help="The least severe finding that fails the gate.",
)
allow_import_option = click.option(
    "--allow-import",
    metavar="PACKAGE",
    multiple=True,
    help="Let the spec name estimators from this package, whose code then runs.",
)
data_option = click.option("--data", type=PATH, help="The data file, in place of the spec's.")
simulate_option = click.option(
    "--simulate", is_flag=True, help="Use generated rows in place of the real data."
)


@contextmanager
def output_to_stderr() -> Iterator[None]:
    """Standard output holds the verdict alone, whatever an estimator or a C library prints."""
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def finish(audit: "Audit", format: str, closing: str = "") -> NoReturn:
    from foldproof.report.formats import render

    click.echo(render(audit, format).rstrip("\n"))
    if closing:
        click.echo(closing, err=True)
    raise SystemExit(audit.exit_code)
