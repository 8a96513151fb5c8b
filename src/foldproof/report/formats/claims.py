"""The verdicts on a paper's claims: each claim's two, and then the audit in the same format."""

import json
from typing import TYPE_CHECKING

from foldproof.report.formats import render
from foldproof.report.formats.as_json import dump
from foldproof.report.formats.grid import grid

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
        rows = [["Where", *columns.values()], *table[["where", *columns]].to_numpy()]
        return "\n\n".join([audit, "### Claims", grid(rows, markdown=True)])
    if format != "text":
        return audit
    blocks = [
        grid([[str(where), *list(columns.values())[1:]], *part[list(columns)].to_numpy()], indent=2)
        for where, part in table.groupby("where", sort=False)
    ]
    return "\n\n".join([*blocks, audit])
