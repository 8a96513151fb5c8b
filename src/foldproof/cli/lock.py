"""foldproof lock"""

import click


@click.command("lock")
@click.argument("spec")
@click.option("--data", metavar="FILE", help="The data file, in place of the spec's.")
@click.option("--replace", is_flag=True, help="Overwrite a lock of a different protocol.")
def command(spec: str, data: str | None, replace: bool) -> None:
    """Freeze a protocol and its data's fingerprint.

    The lock is written beside SPEC; commit it. A later change fails the gate until the spec states
    it under `deviations`.
    """
    from foldproof.api.locking import lock

    click.echo(f"{spec} is locked in {lock(spec, data=data, replace=replace)}")
