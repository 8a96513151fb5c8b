"""Decides what a drafted spec says."""

from dataclasses import replace

import pandas as pd

from foldproof.data.columns import CATEGORIES, as_text, infer_type, read_column
from foldproof.data.drafting import design
from foldproof.data.drafting.contract import contract_of, missing_codes
from foldproof.data.drafting.draft import Draft, Stated
from foldproof.data.drafting.outcome import guess_outcome
from foldproof.data.labels import among, factorize, natural_order
from foldproof.data.table import Table
from foldproof.errors import InputError, Problem
from foldproof.spec.data import Column, ColumnType
from foldproof.text import listed

MOST_CODES = 10
MOST_CODED_CLASSES = 7
LATER_SHARE = 0.2
FEWEST_ROWS = 10


def draft_study(table: Table, stated: Stated) -> Draft:
    stated = _with_headers(table, stated)
    values, columns, left_out = _typed(table, stated)
    outcome, guess = guess_outcome(values[stated.outcome], stated, table.file)
    if values[stated.outcome].count() < FEWEST_ROWS:
        message = f"fewer than {FEWEST_ROWS} rows have an outcome"
        raise InputError(Problem(message, "check that the file is whole", table.file))
    draft = Draft(outcome, values, columns, stated.id, stated.group, stated.time, stated.centre)
    draft.left_out = left_out | dict.fromkeys(stated.leave_out, "as asked")
    draft.guesses = {"outcome": guess} if guess else {}
    for name in stated.after:
        _measured_after(draft, name, "known only after the moment of prediction")
    for role, guess_role in (
        ("centre", design.guess_centre),
        ("id", design.guess_id),
        ("group", design.guess_group),
        ("time", design.guess_time),
    ):
        if getattr(draft, role) is None:
            guess_role(draft, [name for name in draft.predictors if name not in stated.predictors])
    for name in draft.predictors:
        if name not in stated.predictors:
            _leave_out_if_unfit(draft, name)
    if not draft.predictors:
        message = "no column can be a predictor; each is an id, a time, a constant or free text"
        remedy = "check the separator, or name a column in --predictor"
        raise InputError(Problem(message, remedy, table.file))
    if stated.time:
        _set_later_rows_aside(draft, stated.time)
    _state_column_guesses(draft)
    return draft


def _with_headers(table: Table, stated: Stated) -> Stated:
    """The stated columns as the file spells them."""
    problems: list[Problem] = []

    def find(name: str) -> str:
        try:
            return table.find(name)
        except InputError as error:
            problems.extend(error.problems)
            return name

    found = {}
    for role in ("outcome", "id", "group", "time", "centre"):
        if (name := getattr(stated, role)) is not None:
            found[role] = find(name)
    several = ("after", "leave_out", "nominal", "predictors")
    lists = {role: tuple(map(find, getattr(stated, role))) for role in several}
    others = [name for role, name in found.items() if role != "outcome"]
    if found["outcome"] in (*others, *lists["after"], *lists["leave_out"], *lists["predictors"]):
        problems.append(Problem("the outcome is given a second role", "name it only in --outcome"))
    if problems:
        raise InputError(*problems)
    return replace(stated, **found, **lists)  # type: ignore[arg-type]


def _typed(
    table: Table, stated: Stated
) -> tuple[dict[str, pd.Series], dict[str, Column], dict[str, str]]:
    values, columns, left_out, problems = {}, {}, {}, []
    for name in table.frame:
        is_name = design.named_like_id(name) or name in (stated.id, stated.group, stated.centre)
        codes = [] if is_name else missing_codes(table, name)
        kind = _type(table, name, stated, codes)
        if is_name and kind == "number" and table.frame[name].dtype == "str":
            kind = "text"
        try:
            values[name], _ = read_column(table, name, Column(type=kind, missing=codes))
        except InputError as error:
            needed = kind != "date" or name in (stated.outcome, stated.time)
            if needed and name not in (*stated.leave_out, *stated.after):
                problems += [_with_flags(problem, name, stated) for problem in error.problems]
                continue
            values[name], kind = as_text(table.frame[name]), "text"
            left_out[name] = "dates that need --date-format to be read"
        if kind in CATEGORIES:
            kind = "binary" if values[name].nunique() == 2 else "nominal"
        columns[name] = contract_of(values[name], kind, codes, table.titles.get(name))
    if problems:
        raise InputError(*problems)
    return values, columns, left_out


def _with_flags(problem: Problem, name: str, stated: Stated) -> Problem:
    """There is no spec yet, so a remedy has to be a flag."""
    flag = "--kind" if name == stated.outcome else "--nominal"
    remedy = problem.remedy.replace("give it `type: nominal`", f"say so with {flag}")
    remedy = remedy.replace(f"`data.columns.{name}.missing`", "--missing")
    return replace(problem, remedy=remedy)


def _type(table: Table, name: str, stated: Stated, codes: list[str]) -> ColumnType:
    kind, values = infer_type(table, name), table.frame[name]
    if name in stated.nominal:
        return "nominal"
    if name == stated.outcome and (stated.kind or stated.classes):
        return "number" if stated.kind == "continuous" else "nominal"
    if values.dtype.kind == "f":
        distinct = pd.Series(values.dropna().unique())
        distinct = distinct[~among(distinct, codes)] if codes else distinct
        few = (
            len(distinct) <= min(MOST_CODED_CLASSES, len(values) / 5) and (distinct % 1 == 0).all()
        )
        if len(distinct) == 2 or (name == stated.outcome and few):
            return "nominal"
    return "nominal" if name == stated.outcome and kind in ("date", "text") else kind


def _measured_after(draft: Draft, name: str, reason: str) -> None:
    draft.columns[name] = draft.columns[name].model_copy(update={"measured": "after_prediction"})
    draft.left_out[name] = reason


def _leave_out_if_unfit(draft: Draft, name: str) -> None:
    values, kind = draft.values[name], draft.columns[name].type
    distinct = values.nunique()
    if distinct < 2:
        draft.left_out[name] = "the same in every row" if distinct else "no values"
    elif design.is_identifier(name, values):
        draft.left_out[name] = "an id"
    elif kind in ("text", "date"):
        draft.left_out[name] = "a date" if kind == "date" else "free text, or an id"
    elif design.named_like_follow_up(name) and kind == "number":
        _measured_after(draft, name, "a follow-up time, known only after the moment of prediction")
    elif draft.time and (
        when := design.time_of_copy(
            values, draft.values[draft.outcome.column], draft.values[draft.time]
        )
    ):
        _measured_after(draft, name, f"the outcome itself where {draft.time} is {when}")
    elif (
        draft.centre
        and distinct < values.count() / 5
        and design.lies_within(values, draft.values[draft.centre])
    ):
        draft.left_out[name] = f"a subdivision of {draft.centre}"


def _set_later_rows_aside(draft: Draft, time: str) -> None:
    """The latest fifth or so, unless that would part a patient's rows."""
    values = draft.values[time].dropna()
    codes, labels = factorize(values)
    order = natural_order(labels)
    if len(order) < 2:
        return
    ranks = pd.Series(pd.Index(order).get_indexer(labels)[codes], index=values.index)
    start = max(int(ranks.quantile(1 - LATER_SHARE, interpolation="higher")), 1)
    if draft.group and not design.lies_within(
        draft.values[draft.group][values.index], ranks >= start
    ):
        draft.guesses["time"] = f"no later sample, as it would part the rows of one {draft.group}"
    else:
        draft.later = order[start]
        draft.guesses["later"] = f"rows whose {time} is {draft.later} or later are set aside"


def _state_column_guesses(draft: Draft) -> None:
    if coded := [f"{n} ({', '.join(c.missing)})" for n, c in draft.columns.items() if c.missing]:
        draft.guesses["missing"] = f"these codes mean missing: {listed(coded, 12)}"
    numbers = [name for name in draft.predictors if draft.columns[name].type == "number"]
    if codes := [
        name
        for name in numbers
        if not design.has_fractions(values := draft.values[name]) and values.nunique() <= MOST_CODES
    ]:
        draft.guesses["numbers"] = (
            f"taken as numbers: {listed(codes, 12)}; for categories use --nominal"
        )
