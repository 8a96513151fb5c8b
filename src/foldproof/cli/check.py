from pathlib import Path
from typing import Any

import click

from foldproof.cli import _shared


@click.command("check")
@click.argument("spec", type=_shared.PATH)
@_shared.data_option
@_shared.simulate_option
@_shared.allow_import_option
@_shared.fail_on_option
@_shared.format_option
def command(spec: Path, format: str, **options: Any) -> None:
    """Audit a protocol and its data, without the full training."""
    from foldproof.api.studies import check

    with _shared.output_to_stderr():
        result = check(spec, **options)
    _shared.finish(result.audit, format)
