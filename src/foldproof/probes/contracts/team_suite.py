"""Runs a team's own Great Expectations suite."""

import json
import os
from pathlib import Path
from typing import Any

from foldproof.errors import InputError, Problem
from foldproof.probes.contracts.files import DataFile, plain_table
from foldproof.record.observations import Breach, Contract
from foldproof.spec.study import Spec

KEY = "data.expectations"
FIX = "correct the data, or the team's suite"
# Only the rows' positions are read from a result: the rest quotes cells.
RESULT = {"result_format": "COMPLETE", "partial_unexpected_count": 0}


def check_suite(spec: Spec, path: Path, file: DataFile, contract: Contract) -> list[str]:
    """Returns what could not be loaded or run."""
    entries = _read(path)
    if not entries:
        return [f"{path.name} holds no expectations"]
    gx = _library(path)
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = {"globally": False}
    expectations, skipped = [], []
    # One at a time, because loading a whole suite drops what it does not know.
    for entry in entries:
        kind, settings = entry.get("type") or entry.get("expectation_type"), entry.get("kwargs")
        try:
            expectations.append(_load(kind, settings))
        except Exception as error:
            cause = error if isinstance(error, PermissionError) else type(error).__name__
            skipped.append(f"`{kind}` of {path.name} could not be loaded ({cause})")
    wanted = {name for expectation in expectations for name in _columns(expectation)}
    table = plain_table(spec, file.table, wanted)
    for name in sorted(wanted - set(table)):
        contract.checks += 1
        message = f"{path.name}: the data lacks the column {name}"
        contract.breaches.append(file.breach(message, FIX, KEY, name))
    asset = context.data_sources.add_pandas("study").add_dataframe_asset("rows")
    batch = asset.add_batch_definition_whole_dataframe("all").get_batch({"dataframe": table})
    for expectation in expectations:
        if set(_columns(expectation)) <= set(table):
            result = _run(batch, expectation)
            if result is None:
                skipped.append(f"`{expectation.expectation_type}` of {path.name} could not run")
                continue
            contract.checks += 1
            if not result.success:
                contract.breaches.append(_breach(expectation, result, path, file))
    return skipped


def _read(path: Path) -> list[dict[str, Any]]:
    try:
        return [dict(entry) for entry in json.loads(path.read_bytes())["expectations"]]
    except (ValueError, KeyError, TypeError):
        remedy = "name a suite saved as JSON, with its list of `expectations`"
        raise InputError(Problem("this is not an expectation suite", remedy, str(path))) from None


def _library(path: Path) -> Any:
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    try:
        import great_expectations
    except ImportError:
        message = "this suite needs Great Expectations, which is not installed"
        remedy = 'from foldproof\'s folder, run: pip install ".[expectations]"'
        raise InputError(Problem(message, remedy, str(path))) from None
    return great_expectations


def _load(kind: Any, settings: Any) -> Any:
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    if isinstance(settings.get("row_condition"), str) and settings.get("condition_parser") not in (
        "great_expectations",
        "great_expectations__experimental__",
    ):
        raise PermissionError("its row_condition would run as code; use a condition object")
    settings = {key: value for key, value in settings.items() if key != "result_format"}
    return ExpectationConfiguration(type=kind, kwargs=settings).to_domain_obj()


def _columns(expectation: Any) -> list[str]:
    single = [getattr(expectation, key, None) for key in ("column", "column_A", "column_B")]
    return [name for name in single if name]


def _run(batch: Any, expectation: Any) -> Any:
    try:
        result = batch.validate(expectation, result_format=RESULT)
    except Exception:
        return None
    info = result.exception_info or {}
    # A metric that raised is filed under its own id, and the result then reads as a failure.
    raised = info.get("raised_exception") if "raised_exception" in info else bool(info)
    return None if raised or result.success is None else result


def _breach(expectation: Any, result: Any, path: Path, file: DataFile) -> Breach:
    columns = _columns(expectation)
    subject = " with ".join(columns) or "the table"
    message = f"{subject} fails `{expectation.expectation_type}` of {path.name}"
    rows = result.result.get("unexpected_index_list") or ()
    return file.breach(message, FIX, KEY, columns[0] if columns else None, rows)
