"""Two runs side by side: what a leak, or any change of protocol, was worth."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldproof.errors import InputError, Problem, suggest
from foldproof.record.tables import INTERVAL, KEY, SHARED
from foldproof.report.formats.as_json import VERSION, dump
from foldproof.report.formats.figures import interval, main_metrics, number
from foldproof.report.formats.grid import escaped, grid

PAIRED = (*KEY, "subset")
SIDES = ("first", "second")
FINDING = ("rule", "severity", "waived", "message", "waiver_reason")
NOUNS = {"predictor_set": "predictor set", "model": "model", "sample": "sample"}


@dataclass(frozen=True)
class _Run:
    name: str
    audit: dict[str, Any]
    metrics: pd.DataFrame


@dataclass(repr=False)
class Comparison:
    first: str
    second: str
    # A row for each pair of figures. `difference` is the second run's less the first's.
    metrics: pd.DataFrame
    # The rules that ended differently, and the findings that only one run has.
    rules: pd.DataFrame
    findings: pd.DataFrame
    warnings: list[str]
    notes: list[str]
    # The metrics that text shows.
    shown: list[str]

    def render(self, format: str = "text") -> str:
        if format == "json":
            parts = {k: v for k, v in vars(self).items() if k != "shown"}
            tables = {k: v.to_dict("records") for k, v in parts.items() if hasattr(v, "to_dict")}
            return dump({"version": VERSION} | parts | tables)
        markdown = format == "markdown"
        blocks = [f"warning: {text}" for text in self.warnings]
        blocks += [f"first: {self.first}", f"second: {self.second}"]
        blocks += [f"note: {text}" for text in self.notes]
        blocks = [("\n\n" if markdown else "\n").join(escaped(b, markdown) for b in blocks)]
        for title, rows in (*self._figures(), *self._verdicts()):
            blocks += [escaped(title, markdown), *([grid(rows, markdown)] if rows else [])]
        return "\n\n".join(blocks)

    def __repr__(self) -> str:
        return self.render()

    def _figures(self) -> Iterator[tuple[str, list[list[str]]]]:
        table = self.metrics[
            (self.metrics["class"] == "") & self.metrics["metric"].isin(self.shown)
        ]
        table = table[(table["subset_first"] == "all") | (table["subset_second"] == "all")]
        names = {"predictor_set": "set", "sample": "sample", "subset": "rows"}
        for _, part in table.groupby([f"{n}_{side}" for n in names for side in SIDES], sort=False):
            head = part.iloc[0]
            title = ", ".join(f"{word} {_both(head, name)}" for name, word in names.items())
            sizes = " against ".join(dict.fromkeys(f"{head[f'n_{s}']:,.0f}" for s in SIDES))
            rows = [["metric", "model", *SIDES, "difference"]]
            for metric in self.shown:
                for _, row in part[part["metric"] == metric].iterrows():
                    sides = [interval(*(row[f"{c}_{side}"] for c in INTERVAL)) for side in SIDES]
                    rows.append(
                        [metric, _both(row, "model"), *sides, number(row["difference"], "+")]
                    )
            yield f"{title} (n = {sizes.replace('nan', 'withheld')}):", rows

    def _verdicts(self) -> Iterator[tuple[str, list[list[str]]]]:
        if len(self.rules):
            yield "Rules that ended differently:", [["rule", *SIDES], *self.rules.values.tolist()]
        for side, part in self.findings.groupby("run"):
            rows = [["rule", "severity", "finding"]]
            for f in part.itertuples():
                rows.append([f.rule, ("waived " if f.waived else "") + f.severity, f.message])
                if f.waived:
                    rows.append(["", "", f"reason for the waiver: {f.waiver_reason}"])
            yield f"Findings and waivers in the {side} run only:", rows
        if self.rules.empty and self.findings.empty:
            yield "Both runs have the same rule results, findings and waivers.", []


def _both(row: pd.Series, column: str) -> str:
    return " against ".join(dict.fromkeys(row[f"{column}_{side}"] for side in SIDES))


def compare(first: str | Path, second: str | Path, *, metric: Sequence[str] = ()) -> Comparison:
    """Reads only each folder's metrics.csv and audit.json. `metric` chooses what text shows."""
    runs = _load(first), _load(second)
    notes = [f"{run.name} has no metrics: no model ran" for run in runs if run.metrics.empty]
    metrics = _paired(runs, notes)
    known = list(metrics.loc[metrics["class"] == "", "metric"].unique())
    chosen = [metric] if isinstance(metric, str) else list(metric)
    if unknown := [name for name in chosen if name not in known]:
        message = "the runs share no overall metric called {!r}"
        raise InputError(*(Problem(message.format(n), suggest(n, known)) for n in unknown))
    marks = {"quick": "is a quick run", "simulated": "used simulated data"}
    warnings = [
        f"{run.name} {words}, so its figures are not the study's"
        for run in runs
        for key, words in marks.items()
        if run.audit.get(key)
    ]
    return Comparison(
        *(runs[0].name, runs[1].name, metrics, _rules(runs), _findings(runs)),
        *(warnings, notes, chosen or main_metrics(known)),
    )


def _load(folder: str | Path) -> _Run:
    file = Path(folder) / "audit.json"
    try:
        audit = json.loads(file.read_bytes())
        if audit["version"] != VERSION:
            raise InputError(
                Problem("this audit has a newer format", "upgrade foldproof", str(file))
            )
        audit["rules"] = {rule["rule"]: str(rule["status"]) for rule in audit["rules"]}
        audit["findings"] = [
            (*(f[key] for key in FINDING[:-1]), f.get(FINDING[-1], "")) for f in audit["findings"]
        ]
        file = file.with_name("metrics.csv")
        metrics = pd.DataFrame(columns=SHARED["metrics"])
        if file.exists():
            # A model or a class may be called NA.
            metrics = pd.read_csv(file, dtype=str, keep_default_na=False)[list(SHARED["metrics"])]
        for column in (*INTERVAL, "n"):
            metrics[column] = metrics[column].replace("", np.nan).astype(float)
    except (OSError, ValueError, LookupError, TypeError):
        message = f"{file.name} is {'not as a run wrote it' if file.is_file() else 'missing'}"
        remedy = "name the folder that `run` or `evaluate` wrote"
        raise InputError(Problem(message, remedy, str(folder))) from None
    return _Run(str(folder), audit, metrics)


def _paired(runs: tuple[_Run, _Run], notes: list[str]) -> pd.DataFrame:
    sides = [
        run.metrics.rename(columns=lambda c, s=side: c if c in ("class", "metric") else f"{c}_{s}")
        for run, side in zip(runs, SIDES, strict=True)
    ]
    table, on = sides[0], ["class", "metric"]
    for column in PAIRED:
        names = [f"{column}_{side}" for side in SIDES]
        pairs = pd.DataFrame(_pairs(runs, column, notes), columns=names, dtype=str)
        table = table.astype({names[0]: str}).merge(pairs, on=names[0])
        on.append(names[1])
    table = table.merge(sides[1].astype(dict.fromkeys(on, str)), on=on)
    if table.empty and not any(run.metrics.empty for run in runs):
        notes.append("the runs have no figure in common")
    columns = [f"{column}_{side}" for column in PAIRED for side in SIDES] + ["class", "metric"]
    columns += [f"{column}_{side}" for side in SIDES for column in (*INTERVAL, "n")]
    return table[columns].assign(difference=table["estimate_second"] - table["estimate_first"])


def _pairs(runs: tuple[_Run, _Run], column: str, notes: list[str]) -> list[tuple[str, str]]:
    """Equal names, and then each name that one run lacks beside the nearest that it has."""
    sizes = [run.metrics.groupby(column, sort=False)["n"].max().fillna(0) for run in runs]
    if sizes[0].empty or sizes[1].empty:
        return []
    pairs = [(name, name) for name in sizes[0].index if name in sizes[1]]
    for own, other in ((0, 1), (1, 0)):
        for name in sizes[own].index:
            if any(name == pair[own] for pair in pairs):
                continue
            match = _nearest(column, name, sizes[own], sizes[other])
            if match is not None:
                pairs.append((name, match) if own == 0 else (match, name))
            if column in NOUNS:
                beside = "is left out" if match is None else f"stands beside its {match}"
                notes.append(f"{runs[other].name} has no {NOUNS[column]} {name}, which {beside}")
    return pairs


def _nearest(column: str, name: str, own: pd.Series, other: pd.Series) -> str | None:
    if column == "subset":
        # A run that left the generated rows out has only real ones.
        return "all" if name == "real" and "synthetic" not in other else None
    if column == "model":
        return other.index[0] if len(own) == len(other) == 1 else None
    return (other - own[name]).abs().idxmin() if column == "sample" else other.index[0]


def _rules(runs: tuple[_Run, _Run]) -> pd.DataFrame:
    ours, theirs = (run.audit["rules"] for run in runs)
    rows = [(rule, ours.get(rule, "absent"), theirs.get(rule, "absent")) for rule in ours | theirs]
    return pd.DataFrame([row for row in rows if row[1] != row[2]], columns=["rule", *SIDES])


def _findings(runs: tuple[_Run, _Run]) -> pd.DataFrame:
    ours, theirs = (run.audit["findings"] for run in runs)
    rows = [("first", *finding) for finding in ours if finding not in theirs]
    rows += [("second", *finding) for finding in theirs if finding not in ours]
    return pd.DataFrame(rows, columns=["run", *FINDING])
