"""Writes a draft as a short, commented spec."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from foldproof.data.drafting.design import lies_within
from foldproof.data.drafting.draft import Draft
from foldproof.data.labels import number_label
from foldproof.spec.data import Column, Reading

WIDTH = 100
# Above this many predictors, plain numbers are not listed one by one.
MOST_LISTED = 1000
MOST_CHAINED_CELLS = 500_000
THRESHOLDS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
HEADLINES = {
    "multiclass": ["macro_auc", "log_loss", "brier"],
    "ordinal": ["macro_auc", "log_loss", "ordinal_mae"],
    "continuous": ["rmse", "r2", "calibration_slope"],
}
_PLAIN = re.compile(r"[^\W\d][\w./()%+-]*( [\w./()%+-]+)*|0|-?[1-9]\d{0,14}")


def spec_text(draft: Draft, file: str, reading: Reading, fingerprint: str) -> str:
    sections = (
        [
            "# Drafted by `foldproof init`. Check each guess, then run it with `foldproof run`.",
            f"title: {_yaml(f'Prediction of {draft.outcome.column}')}",
            "seed: 1",
        ],
        _data(draft, file, reading, fingerprint),
        _outcome(draft),
        _predictors(draft),
        _splits(draft),
        _imputation(draft),
        _models(draft),
        _metrics(draft),
    )
    return "\n\n".join(filter(None, map("\n".join, sections))) + "\n"


def _yaml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_yaml, value)) + "]"
    if not isinstance(value, str):
        return number_label(float(value))
    if _PLAIN.fullmatch(value) and value.lower() not in ("true", "false", "null"):
        return value
    if value.isprintable() and "\\" in value:
        return "'" + value.replace("'", "''") + "'"
    return json.dumps(value, ensure_ascii=not value.isprintable())


def _comment(text: str, indent: int) -> list[str]:
    lead = " " * indent + "# "
    text = "".join(c if c.isprintable() else " " for c in text)
    return textwrap.wrap(text, WIDTH, initial_indent=lead, subsequent_indent=lead)


def _guess(draft: Draft, key: str, indent: int) -> list[str]:
    return _comment(f"Guess: {draft.guesses[key]}.", indent) if key in draft.guesses else []


def _list(key: str, names: Iterable[str], indent: int) -> Iterator[str]:
    items, lead = list(map(_yaml, names)), " " * indent
    if len(whole := f"{lead}{key}: [{', '.join(items)}]") <= WIDTH:
        yield whole
        return
    yield f"{lead}{key}: ["
    line = f"{lead} "
    for item in items:
        if line.strip() and len(line) + len(item) + 2 > WIDTH:
            yield line
            line = f"{lead} "
        line += f" {item},"
    yield from (line, f"{lead}]")


def _data(draft: Draft, file: str, reading: Reading, fingerprint: str) -> Iterator[str]:
    yield from ("data:", f"  file: {_yaml(file)}")
    yield "  # The audit fails if the file's values change. Remove this line while they still may."
    yield f"  fingerprint: {fingerprint}"
    if stated := reading.model_dump(exclude_defaults=True):
        yield f"  read: {_yaml(stated)}"
    for role in ("id", "group", "time"):
        if name := getattr(draft, role):
            yield from (*_guess(draft, role, 2), f"  {role}: {_yaml(name)}")
    for name, recipe in draft.derived.items():
        yield from ("  derived:", f"    {_yaml(name)}: {_yaml(recipe.model_dump())}")
    yield "  # The contract. Ranges are round numbers beyond the values seen: make them plausible."
    yield from (*_guess(draft, "missing", 2), *_guess(draft, "numbers", 2))
    predictors = set(draft.predictors)
    lines = []
    for name, column in draft.columns.items():
        if name in predictors and len(predictors) > MOST_LISTED:
            shown = column.type != "number" or bool(column.missing)
        else:
            shown = name not in draft.left_out or column.measured == "after_prediction"
        if name not in predictors:
            column = _without_limits(column, keep_levels=name == draft.time)
        if name == draft.outcome.column and not (column.missing or column.type == "number"):
            continue
        if shown:
            lines.append(f"    {_yaml(name)}: {_yaml(column.model_dump(exclude_defaults=True))}")
    yield from ("  columns:", *lines) if lines else ()


def _without_limits(column: Column, keep_levels: bool) -> Column:
    """New rows bring new ids, centres and times; and an id is no level to print."""
    if keep_levels or column.type in ("number", "date", "text"):
        return column.model_copy(update={"min": None, "max": None})
    return column.model_copy(update={"type": "nominal", "levels": None})


def _outcome(draft: Draft) -> Iterator[str]:
    outcome = draft.outcome
    yield from ("outcome:", f"  column: {_yaml(outcome.column)}", *_guess(draft, "outcome", 2))
    yield f"  kind: {outcome.kind}"
    if outcome.kind == "binary":
        yield f"  classes: {_yaml(outcome.classes)} # the event comes last"
    elif outcome.classes:
        yield from _list("classes", outcome.classes, 2)


def _predictors(draft: Draft) -> Iterator[str]:
    yield from ("predictors:", "  primary:")
    advice = (
        "Only you know when each was measured. Take out any that is not known at the moment of"
        " prediction, and give it `measured: after_prediction` above."
    )
    yield from _comment(advice, 4)
    if len(draft.predictors) > MOST_LISTED:
        yield "    columns: all"
        yield from _list("drop", draft.left_out, 4) if draft.left_out else ()
    else:
        yield from _list("columns", draft.predictors, 4)
    for line in left_out(draft):
        yield from _comment(f"Left out: {line}.", 4)


def left_out(draft: Draft) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in draft.left_out.items():
        by_reason.setdefault(reason, []).append(name)
    return [f"{', '.join(names)} ({reason})" for reason, names in by_reason.items()]


def _rows(draft: Draft) -> int:
    return int(draft.values[draft.outcome.column].count())


def _splits(draft: Draft) -> Iterator[str]:
    repeats = 5 if _rows(draft) < 2000 else 2
    folds = min(5, max(draft.values[draft.group].nunique(), 2)) if draft.group else 5
    yield from ("splits:", f"  cv: {{kind: folds, folds: {folds}, repeats: {repeats}}} # shuffled")
    if draft.centre and draft.group and not _groups_stay_in_a_centre(draft):
        yield from _comment(f"No centre is left out: one {draft.group} can be in several.", 2)
    elif draft.centre:
        yield from _guess(draft, "centre", 2)
        yield f"  centres: {_yaml({'kind': 'centres', 'column': draft.centre})}"
    if draft.later:
        yield from _guess(draft, "later", 2)
        yield f"  later: {_yaml({'kind': 'later', 'start': draft.later})}"


def _groups_stay_in_a_centre(draft: Draft) -> bool:
    return lies_within(draft.values[draft.group or ""], draft.values[draft.centre or ""])


def _imputation(draft: Draft) -> Iterator[str]:
    predictors = draft.predictors
    if any(draft.values[name].hasnans for name in predictors):
        small = len(predictors) <= 100 and _rows(draft) * len(predictors) <= MOST_CHAINED_CELLS
        yield "preprocessing: # fitted inside each training fold, without the outcome"
        yield f"  - {{kind: impute, method: {'chained' if small else 'median'}}}"


def _models(draft: Draft) -> Iterator[str]:
    terms = sum(len(draft.columns[name].levels or "..") - 1 for name in draft.predictors)
    outcome = draft.values[draft.outcome.column]
    cases = outcome.count() if outcome.dtype.kind == "f" else outcome.value_counts().min()
    yield "models: # no class weights or resampling, which would distort the risks"
    if cases < 5 * terms:
        yield f"  regression: # penalised: there are too few cases for {terms:,} free terms"
        yield "    kind: penalised"
        yield "    preprocessing: [{kind: scale}]"
        yield f"    grid: {{{'alpha' if outcome.dtype.kind == 'f' else 'C'}: [0.01, 0.1, 1]}}"
    else:
        yield "  regression: {kind: regression}"
    yield "  boosted:"
    yield "    kind: xgboost"
    yield "    settings: {learning_rate: 0.05}"
    yield "    grid: {max_depth: [2, 4], n_estimators: [50, 150]}"
    rank_by = "rmse" if draft.outcome.kind == "continuous" else "log_loss"
    yield f"\ntuning: {{folds: 3, rank_by: [{rank_by}]}} # inside each training fold"


def _metrics(draft: Draft) -> Iterator[str]:
    yield "metrics:"
    if draft.outcome.kind != "binary":
        yield f"  headline: {_yaml(HEADLINES[draft.outcome.kind])}"
        return
    outcome = draft.values[draft.outcome.column].dropna()
    rate = (outcome == draft.outcome.classes[1]).mean()
    middle = min(range(1, len(THRESHOLDS) - 1), key=lambda i: abs(THRESHOLDS[i] - rate))
    advice = (
        "No threshold is assumed: the report draws the whole decision curve. These risks lie round"
        " the event rate; put in their place those at which you would act."
    )
    yield from _comment(advice, 2)
    yield f"  thresholds: {_yaml(list(THRESHOLDS[middle - 1 : middle + 2]))}"
    yield f"  headline: [auc, calibration_slope, oe_ratio, net_benefit@{THRESHOLDS[middle]}]"
