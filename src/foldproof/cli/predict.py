from pathlib import Path
from typing import Any

import click

from foldproof.cli import _shared
from foldproof.cli._reading import reading_options
from foldproof.errors import InputError, Problem


@click.command("predict")
@click.argument("folder", type=_shared.PATH)
@click.argument("data", type=_shared.PATH)
@click.option("--model", help="The model's name in the spec.  [default: the first]")
@click.option("--set", "predictor_set", help="The predictor set.  [default: the first]")
@click.option("--out", type=_shared.PATH, help="A new CSV file.  [default: standard output]")
@click.option("--profiles", is_flag=True, help="Also explain each row, under the run's private/.")
@_shared.allow_import_option
@reading_options
def command(folder: Path, data: Path, out: Path | None, **options: Any) -> None:
    """Apply a run's frozen model to new rows.

    Models are stored as pickles, so use only run folders that you trust.
    """
    from foldproof.api.prediction import predict

    if out and out.exists():
        raise InputError(Problem("this file exists already", "name a new one", str(out)))
    with _shared.output_to_stderr():
        result = predict(folder, data, **options)
    if out:
        out.write_text(result.to_csv(), encoding="utf-8")
    else:
        click.echo(result.to_csv(), nl=False)
    for written in filter(None, (out, result.profiles)):
        click.echo(f"Wrote {written}", err=True)
