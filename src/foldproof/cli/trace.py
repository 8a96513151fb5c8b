"""`foldproof trace`"""

from typing import Any

import click

from foldproof.cli._shared import PATH, fail_on_option, finish, format_option


def _pairs(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> Any:
    pairs = [value.partition("=") for value in values]
    if not all(old and new for old, _, new in pairs):
        raise click.BadParameter("write it as OLD=NEW, such as /content/=data")
    return {old: new for old, _, new in pairs}


@click.command("trace")
@click.argument("script", type=PATH)
@click.argument("args", nargs=-1)
@click.option("--group", metavar="COL", help="A source column shared by one patient's rows.")
@click.option("--time", metavar="COL", help="A source column; training rows must come first.")
@click.option(
    "--outcome", metavar="COL", help="The outcome's source column, if it is not inferred."
)
@click.option("--spec", type=PATH, help="A protocol whose predictor rules and waivers apply.")
@click.option("--python", metavar="PATH", help="The interpreter of the script's own environment.")
@click.option(
    "--map-path",
    metavar="OLD=NEW",
    multiple=True,
    callback=_pairs,
    help="Serve a path in the script, such as /content/, from another place.",
)
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=float,
    default=3600,
    show_default=True,
    help="The limit for the script, and again for all its replays.",
)
@click.option("--out", type=PATH, help="A folder for audit.json and audit.html.")
@format_option
@fail_on_option
def command(format: str, **options: Any) -> None:
    """Audit a script or notebook, unchanged. Its own arguments go after `--`.

    This executes the script, and is no sandbox against hostile code.
    """
    from foldproof.api.scripts import trace

    finish(trace(**options).audit, format)
