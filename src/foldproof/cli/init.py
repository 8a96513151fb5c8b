import shlex
from pathlib import Path
from typing import Any

import click

from foldproof.cli._reading import reading_options
from foldproof.cli._shared import PATH


def _column(*names: str, help: str, multiple: bool = False) -> Any:
    help += " Repeatable." if multiple else ""
    return click.option(*names, metavar="COL", multiple=multiple, help=help)


@click.command()
@click.argument("data", type=PATH)
@click.option("--outcome", metavar="COL", required=True, help="The column to predict.")
@click.option("--out", type=PATH, help="The spec to write.  [default: DATA's name with .yaml]")
@click.option(
    "--kind",
    type=click.Choice(["binary", "multiclass", "ordinal", "continuous"]),
    help="The kind of outcome.",
)
@click.option("--positive", metavar="CLASS", help="The class that is the event.")
@click.option("--classes", metavar="A,B,C", help="The outcome's classes, lowest first.")
@_column("--id", help="A column that is unique to each row.")
@_column("--group", help="A column shared by the rows of one patient or household.")
@_column("--time", help="A date or a wave. The latest fifth of the rows is set aside.")
@_column("--centre", help="The centre. Each is left out in turn.")
@_column("--after", multiple=True, help="A column known only after the moment of prediction.")
@_column("--leave-out", multiple=True, help="A column that is not a predictor.")
@_column("--nominal", multiple=True, help="A column whose values are categories.")
@_column("--predictor", "predictors", multiple=True, help="A predictor, whatever it looks like.")
@reading_options
def command(data: Path, classes: str | None, **given: Any) -> None:
    """Draft a spec that runs as it is.

    Whatever is not given is guessed, and each guess is stated. No file is overwritten.
    """
    from foldproof.api.drafting import init

    drafted = init(data, classes=classes.split(",") if classes else (), **given)
    click.echo(drafted)
    click.echo("next: take out any predictor that is not known at the moment of prediction, then")
    click.echo(f"  foldproof run {shlex.quote(str(drafted.path))}")
