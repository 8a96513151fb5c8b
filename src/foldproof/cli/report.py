from pathlib import Path

import click

from foldproof.cli import _shared


@click.command("report")
@click.argument("folder", type=_shared.PATH)
def command(folder: Path) -> None:
    """Render a run's report again from its record."""
    from foldproof.api.folder import render

    result = render(folder)
    page = folder / "report.html"
    _shared.finish(
        result.audit, "text", f"Wrote {page if page.exists() else folder / 'audit.html'}"
    )
