from pathlib import Path

import click

from foldproof.cli import _shared


@click.command("example")
@click.argument("folder", type=_shared.PATH)
def command(folder: Path) -> None:
    """Write out the bundled specs and audits."""
    from foldproof.api.examples import write_examples

    write_examples(folder)
    click.echo(f"Wrote {folder}. Next: foldproof run {folder / 'specs' / 'quickstart.yaml'}")
