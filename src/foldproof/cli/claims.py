from pathlib import Path
from typing import Any

import click

from foldproof.cli import _shared
from foldproof.cli._reading import reading_options


@click.command("claims")
@click.argument("file", type=_shared.PATH)
@click.option("--run", type=_shared.PATH, help="A run's folder, to set beside the printed figures.")
@click.option("--data", type=_shared.PATH, help="The paper's data, for its descriptive tables.")
@_shared.fail_on_option
@_shared.format_option
@reading_options
def command(file: Path, format: str, **options: Any) -> None:
    """Test whether a paper's printed numbers can all be true, and whether they reproduce."""
    from foldproof.api.claims import check_claims, render_claims

    with _shared.output_to_stderr():
        result = check_claims(file, **options)
    click.echo(render_claims(result, format))
    raise SystemExit(result.exit_code)
