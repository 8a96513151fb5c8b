"""What each measure means, and why a figure may have no estimate or interval."""

from collections.abc import Iterator

from foldproof.report.document import Block, Row, Table
from foldproof.report.sections.modelling import thresholds
from foldproof.report.view import View, metric_label
from foldproof.report.wording import capital, joined
from foldproof.stats.metrics import describe
from foldproof.text import listed


def definitions(view: View) -> Iterator[Block]:
    names = view.table("metrics")["metric"].unique()
    # One threshold's definitions serve for all.
    first = [name for name in names if name.partition("@")[2] in ("", *thresholds(view)[:1])]
    rows: list[Row] = [[metric_label(name), describe(name).definition] for name in first]
    caption = "Definitions. Every measure, for every model and subset, is in metrics.csv."
    header = ["Measure", "Definition"]
    yield Table("definitions", caption, header, rows, "", 2, (1, 3), supplementary=True)
    rows = []
    notes = view.table("metric_notes")
    # These counts differ from figure to figure, and would give each a line of its own.
    alike = (
        notes["note"]
        .astype("str")
        .str.replace(r"[\d,]+ of [\d,]+ resamples", "some resamples", regex=True)
    )
    alike = alike.str.replace(r"[\d,]+ of the rows", "some rows", regex=True)
    for note, part in notes.groupby(alike, sort=False):
        scope = {
            "Measures": [metric_label(name) for name in part["metric"].unique() if name],
            "Models": map(view.model, part["model"].unique()),
            "Samples": map(view.sample, part["sample"].unique()),
            "Subsets": [name for name in part["subset"].unique() if name != "all"],
            "Classes": filter(None, part["class"].unique()),
        }
        applies = [f"{k}: {text}" for k, v in scope.items() if (text := listed(v, most=4))]
        rows.append([capital(view.text(note)), joined(*applies)])
    if rows:
        caption = "Notes on figures that have no estimate or no ordinary interval."
        header = ["Note", "Applies to"]
        yield Table("metric-notes", caption, header, rows, "", 2, (2, 3), supplementary=True)
