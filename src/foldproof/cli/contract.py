from typing import Any

import click


@click.command("contract")
@click.argument("spec")
@click.option(
    "--as",
    "form",
    type=click.Choice(["pandera", "expectations"]),
    required=True,
    help="A pandera schema (YAML), or a Great Expectations suite (JSON).",
)
@click.option("--out", metavar="FILE", help="Write to this new file, not to standard output.")
def command(spec: str, form: Any, out: str | None) -> None:
    """Export a spec's data contract for pandera or Great Expectations."""
    from foldproof.api.contracts import export_contract

    text = export_contract(spec, form, out=out)
    if out:
        click.echo(f"wrote {out}", err=True)
    else:
        click.echo(text, nl=False)
