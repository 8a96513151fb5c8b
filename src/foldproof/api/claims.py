"""Tests a paper's printed numbers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from foldproof.claims.judge import ClaimsResult, judge_claims
from foldproof.data.reading import options, read_table
from foldproof.record.storage import load_record
from foldproof.report.formats.claims import render_claims
from foldproof.report.view import View

__all__ = ["check_claims", "render_claims"]


def check_claims(
    file: str | Path,
    *,
    run: str | Path | None = None,
    data: str | Path | pd.DataFrame | None = None,
    read: Mapping[str, Any] | None = None,
    fail_on: Literal["error", "warning"] = "error",
) -> ClaimsResult:
    """Whether the numbers can all be true and, with a run's folder, whether they reproduce.

    Descriptive claims are set beside `data`, or else beside the run's descriptive table.
    """
    record = None if run is None else load_record(Path(run) / "private" / "record")
    table = None if data is None else read_table(data, options(read))
    result = judge_claims(file, record, data=table, fail_on=fail_on)
    if record:
        result.summary = result.audit.notes = list(map(View(record).text, result.summary))
    return result
