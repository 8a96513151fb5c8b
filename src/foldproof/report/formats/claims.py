"""The verdicts on a paper's claims: each claim's two, and then the audit in the same format."""

import json
from typing import TYPE_CHECKING

from foldproof.report.formats import render
from foldproof.report.formats.as_json import dump
from foldproof.report.formats.as_markdown import escape
from foldproof.report.formats.phrases import one_line

if TYPE_CHECKING:
    from foldproof.claims.judge import ClaimsResult


def render_claims(result: "ClaimsResult", format: str = "text") -> str:
    audit, table = render(result.audit, format), result.table
    if format == "json":
        return dump(json.loads(audit) | {"claims": table.to_dict("records")})
    columns = {"claim": "Claim", "printed": "Printed", "consistency": "Consistency"}
    if (table["reproduction"] != "not run").any():
        columns |= {"shown": "Observed", "reproduction": "Reproduction"}
    if format == "markdown":
        header = ["Where", *columns.values()]
        body = table[["where", *columns]].map(escape).to_numpy().tolist()
        lines = ("| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *body))
        return "\n".join([audit, "", "### Claims", "", *lines])
    if format != "text":
        return audit
    blocks = []
    for where, part in table.groupby("where", sort=False):
        rows = [[str(where), *list(columns.values())[1:]]]
        rows += [
            [f"  {claim}", *rest] for claim, *rest in part[list(columns)].map(one_line).to_numpy()
        ]
        rows[0][0] = one_line(rows[0][0])
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        blocks.append("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
    return "\n\n".join([*blocks, audit])
