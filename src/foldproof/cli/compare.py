from pathlib import Path

import click

from foldproof.cli._shared import PATH


@click.command()
@click.argument("first", type=PATH)
@click.argument("second", type=PATH)
@click.option("--metric", metavar="NAME", multiple=True, help="Show this metric. Repeatable.")
@click.option(
    "--format",
    "format",
    type=click.Choice(["text", "markdown", "json"]),
    default="text",
    show_default=True,
    help="JSON holds every figure, by class and subgroup too.",
)
def command(first: Path, second: Path, metric: tuple[str, ...], format: str) -> None:
    """Set two runs side by side: what a leak was worth."""
    from foldproof.api.comparison import compare

    click.echo(compare(first, second, metric=metric).render(format))
