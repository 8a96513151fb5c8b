"""Loads a spec and its data, and refuses them with all their problems at once."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from foldproof.audit.waivers import waiver_problems
from foldproof.claims.reading import read_claims
from foldproof.data.loading import load_cohort
from foldproof.errors import InputError, Problem
from foldproof.runner import preflight
from foldproof.runner.imports import import_problems
from foldproof.runner.study import Study
from foldproof.spec.loading import load_protocol
from foldproof.spec.study import Protocol


def open_study(
    spec: str | Path, data: str | Path | pd.DataFrame | None, simulate: bool, allowed: Sequence[str]
) -> Study:
    if simulate and data is not None:
        raise InputError(Problem("--simulate takes the place of --data", "give only one of them"))
    if not isinstance(spec, str | Path) or not isinstance(data, str | Path | pd.DataFrame | None):
        remedy = "give the spec as a path, and the data as a path or a pandas DataFrame"
        raise InputError(Problem("the spec or the data is of a type that is not read", remedy))
    protocol = load_protocol(spec)
    problems = [
        *preflight.spec_problems(protocol),
        *import_problems(protocol, [allowed] if isinstance(allowed, str) else allowed),
        *waiver_problems(protocol),
        *_report_problems(protocol),
    ]
    try:
        cohort = load_cohort(
            protocol, Path(data) if isinstance(data, str) else data, simulate=simulate
        )
    except InputError as error:
        raise InputError(*problems, *error.problems) from None
    study = Study(protocol, cohort)
    if problems := problems + preflight.data_problems(study):
        raise InputError(*problems)
    return study


def _report_problems(protocol: Protocol) -> list[Problem]:
    report, problems = protocol.spec.report, []
    if report.answers or report.not_applicable or report.require:
        from foldproof.report.checklists.tripod import answer_problems

        problems += answer_problems(protocol)
    if report.claims and not protocol.path("report.claims", report.claims).is_file():
        text, remedy = (
            f"there is no file {report.claims!r}",
            "give its path from this spec's folder",
        )
        problems.append(protocol.problem("report.claims", text, remedy))
    elif report.claims:
        try:
            read_claims(protocol.path("report.claims", report.claims))
        except InputError as error:
            problems += error.problems
    return problems
