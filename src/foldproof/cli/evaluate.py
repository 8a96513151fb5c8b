from pathlib import Path
from typing import Any

import click

from foldproof.cli._reading import reading_options
from foldproof.cli._shared import PATH, fail_on_option, finish, format_option

LISTS = ("--risk", "--subgroup", "--threshold", "--classes")


class ListOptions(click.Command):
    """Reads `--risk a b` as `--risk a --risk b`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        expanded: list[str] = []
        for word in args:
            in_list = len(expanded) > 1 and expanded[-2] in LISTS
            is_file = word not in expanded and Path(word).suffix and Path(word).is_file()
            if in_list and not word.startswith("--") and not is_file:
                expanded.append(expanded[-2])
            expanded.append(word)
        return super().parse_args(ctx, expanded)


@click.command(cls=ListOptions)
@click.argument("file", type=PATH)
@click.option("--outcome", metavar="COL", required=True, help="What was observed.")
@click.option(
    "--risk",
    metavar="COL...",
    multiple=True,
    required=True,
    help="What was predicted: a column for each model, or for each class. The first model is"
    " the reference.",
)
@click.option("--out", type=PATH, help="The folder for the report.  [default: runs/FILE]")
@click.option(
    "--kind",
    type=click.Choice(["binary", "multiclass", "ordinal", "continuous"]),
    help="The kind of outcome, where its values leave that open.",
)
@click.option("--classes", metavar="CLASS...", multiple=True, help="Every class, in order.")
@click.option("--positive", metavar="CLASS", help="The event: the class whose risk is given.")
@click.option(
    "--scale",
    type=click.Choice(["risk", "percent", "logit", "score"]),
    default="risk",
    show_default=True,
    help="What the risk columns hold. A score only ranks.",
)
@click.option("--group", metavar="COL", help="Resample whole patients or households.")
@click.option("--subgroup", metavar="COL...", multiple=True, help="Give figures for each level.")
@click.option("--centre", metavar="COL", help="Give figures for each centre, and pool them.")
@click.option(
    "--threshold",
    metavar="RISK...",
    type=float,
    multiple=True,
    help="Give sensitivity, specificity, predictive values and net benefit at these risks.",
)
@click.option("--resamples", default=1000, show_default=True, help="For the intervals.")
@click.option("--seed", default=0, show_default=True, help="For the resamples.")
@reading_options
@format_option
@fail_on_option
def command(file: Path, out: Path | None, format: str, **options: Any) -> None:
    """Assess predictions made anywhere, and write their report."""
    from foldproof.api.evaluation import evaluate
    from foldproof.report.formats.figures import figures_text

    out = out or Path("runs") / (file.name.partition(".")[0] or "predictions")
    result = evaluate(file, out=out, **options)
    if format == "text":
        click.echo(figures_text(result.record) + "\n")
    page = out / ("report.html" if result.passed else "audit.html")
    click.echo(f"wrote {page}\n", err=True)
    finish(result.audit, format)
