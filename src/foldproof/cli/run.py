from pathlib import Path
from typing import Any

import click

from foldproof.cli import _shared


@click.command("run")
@click.argument("spec", type=_shared.PATH)
@_shared.data_option
@click.option("--out", type=_shared.PATH, help="The run's folder.  [default: runs/SPEC]")
@click.option(
    "--jobs", type=click.IntRange(1, 1024), help="Worker processes.  [default: all cores]"
)
@click.option("--quick", is_flag=True, help="Shrink repeats, trees and resamples.")
@_shared.simulate_option
@click.option(
    "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster; data travels to it."
)
@_shared.allow_import_option
@_shared.fail_on_option
@_shared.format_option
def command(spec: Path, format: str, **options: Any) -> None:
    """Run a study, audit it, and write its report."""
    from foldproof.api.studies import run
    from foldproof.report.formats.figures import figures_text

    with _shared.output_to_stderr():
        result = run(spec, progress=True, **options)
    assert result.folder is not None
    page = result.folder / ("report.html" if result.passed else "audit.html")
    # Figures that failed the audit are not put before the reader.
    shown = format == "text" and result.passed
    figures = f"\n{figures_text(result.record)}\n\n" if shown else ""
    _shared.finish(result.audit, format, f"{figures}Wrote {page}")
