"""Applies a run's frozen pipeline to new rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldproof.api.folder import verdict
from foldproof.data.loading import load_new_rows
from foldproof.data.reading import options
from foldproof.data.table import Table
from foldproof.errors import InputError, Problem, suggest
from foldproof.models.catalogue import accepts_missing
from foldproof.probes.contracts.declaration import Promise, promises
from foldproof.probes.contracts.declared import check_declared
from foldproof.probes.contracts.files import DataFile
from foldproof.record.observations import Contract
from foldproof.record.record import Record
from foldproof.record.storage import load_record
from foldproof.report.output.spreadsheet import inert
from foldproof.runner.explaining import profile_table
from foldproof.runner.frames import as_codes
from foldproof.runner.frozen import Frozen, load_model
from foldproof.runner.imports import import_problems
from foldproof.spec.reporting import Lime
from foldproof.spec.study import Protocol, Spec

MOST_PROFILES = 1_000


@dataclass
class Predicted:
    # A row for each input row: its id or number, and the model's output.
    table: pd.DataFrame
    # The page of individual profiles, when they were asked for.
    profiles: Path | None = None

    def to_csv(self) -> str:
        text = self.table.select_dtypes(exclude="number").map(inert, na_action="ignore")
        safe = self.table.assign(**text).rename(columns=inert)
        return safe.to_csv(index=False, lineterminator="\n")


def predict(
    folder: str | Path,
    data: str | Path | pd.DataFrame,
    *,
    model: str | None = None,
    predictor_set: str | None = None,
    profiles: bool = False,
    allow_import: Sequence[str] = (),
    read: dict[str, Any] | None = None,
) -> Predicted:
    """Predict new rows with a model fitted on all development rows: the first, unless named.

    The models are pickles, and loading one runs code: use only run folders that you trust.
    """
    private = Path(folder) / "private"
    record = load_record(private / "record")
    if record.producer != "run" or record.protocol is None:
        raise InputError(Problem("no model was fitted here", "name a run's folder", str(folder)))
    protocol, spec = record.protocol, record.protocol.spec
    model = _named(model, list(spec.models), "model")
    predictor_set = _named(predictor_set, list(spec.predictors), "predictor set")
    if problems := list(import_problems(protocol, allow_import)):
        raise InputError(*problems)
    frozen = load_model(private / "models", predictor_set, model)
    if read:
        missing = [*spec.data.read.missing, *read.get("missing", ())]
        reading = options(spec.data.read.model_dump() | read | {"missing": missing})
        source = spec.data.model_copy(update={"read": reading})
        protocol = replace(protocol, spec=spec.model_copy(update={"data": source}))
    schema = frozen.builder.schema
    rows = load_new_rows(
        protocol,
        Path(data) if isinstance(data, str) else data,
        frozen.columns,
        schema.types,
        schema.levels,
    )
    if problems := _contract_problems(protocol, frozen, rows) + _gap_problems(
        spec, model, frozen, rows
    ):
        raise InputError(*problems)
    X = as_codes(rows.frame, list(frozen.columns))
    result = Predicted(_output(record, frozen, rows, X))
    if profiles:
        result.profiles = _write_profiles(
            record, frozen, model, X, private / "predictions" / Path(rows.file).stem
        )
    return result


def _named(name: str | None, known: list[str], what: str) -> str:
    if name is not None and name not in known:
        raise InputError(Problem(f"the run has no {what} called {name!r}", suggest(name, known)))
    return name or known[0]


def _contract_problems(protocol: Protocol, frozen: Frozen, rows: Table) -> list[Problem]:
    """Ranges and levels bind each new row. Missing shares and unique ids describe a whole study."""
    listed = {
        p.name: replace(p, max_missing=None, unique=False)
        for p in promises(protocol.spec)
        if p.name in rows.frame
    }
    for name in frozen.columns:
        if levels := frozen.levels.get(name):
            listed[name] = replace(listed.get(name, Promise(name, "")), levels=levels)
    contract = Contract(checks=0)
    check_declared(list(listed.values()), DataFile(rows.frame, rows.lines, None), contract)
    remedy = "correct those rows or leave them out: the model was not developed for such values"
    return [Problem(breach.message, remedy, rows.file) for breach in contract.breaches]


def _gap_problems(spec: Spec, model: str, frozen: Frozen, rows: Table) -> list[Problem]:
    kinds = [spec.models[name].kind for name in spec.models[model].members or [model]]
    if spec.imputation or all(kind == "import" or accepts_missing(kind) for kind in kinds):
        return []
    remedy = "fill it in, or add an `impute` step to the spec and run again"
    gaps = {name: rows.frame[name].isna().to_numpy() for name in frozen.columns}
    return [rows.problem(g, f"{name} is missing", remedy) for name, g in gaps.items() if g.any()]


def _output(record: Record, frozen: Frozen, rows: Table, X: pd.DataFrame) -> pd.DataFrame:
    assert record.protocol is not None
    made, classes = frozen.predict(X), frozen.builder.schema.target.classes
    table = pd.DataFrame({"row": np.arange(1, len(X) + 1)})
    if (name := record.protocol.spec.data.id) in rows.frame:
        table[name] = rows.frame[name]
    if made.probabilities is not None and len(classes) == 2:
        table["risk"] = made.probabilities[:, 1]
    elif made.probabilities is not None:
        table[[f"probability_{name}" for name in classes]] = made.probabilities
    if not np.isnan(made.predicted).all():
        table["predicted"] = (
            np.take(classes, made.predicted.astype(int)) if classes else made.predicted
        )
    stamps = ["quick"] * record.provenance.quick + ["simulated"] * record.provenance.simulated
    stamps += ["audit not passed"] * (not verdict(record, record.fail_on).passed)
    return table.assign(run=", ".join(stamps)) if stamps else table


def _write_profiles(record: Record, frozen: Frozen, model: str, X: pd.DataFrame, to: Path) -> Path:
    from foldproof.report.writing import write_profiles

    assert record.protocol is not None
    if len(X) > MOST_PROFILES:
        message = f"profiles are drawn for at most {MOST_PROFILES:,} rows"
        raise InputError(Problem(message, "give fewer rows, or leave out --profiles"))
    if frozen.complete(X).isna().any(axis=None) or frozen.reference.isna().any(axis=None):
        raise InputError(Problem("profiles need complete rows", "add an `impute` step to the spec"))
    spec = record.protocol.spec
    lime = (spec.explain and spec.explain.lime) or Lime(seeds=5, samples=2000)
    record.tables["profiles"] = profile_table(frozen, X, None, lime, spec.seed).assign(model=model)
    write_profiles(record, to)
    return to / "profiles.html"
