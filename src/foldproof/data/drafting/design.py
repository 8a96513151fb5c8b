"""Guesses which columns are the id, the patient, the centre and the time."""

import re

import numpy as np
import pandas as pd

from foldproof.data.drafting.draft import Draft
from foldproof.data.labels import factorize
from foldproof.data.times import orders_itself
from foldproof.spec.data import Column, Extract

FEWEST_GROUPS = 10
MOST_CENTRES = 60
MOST_REPEATS = 100

_NUMBERED = r"(_?(id|no|nr|num|number|code|key|name))?"
_PERSON = re.compile(
    rf"(u?subj(ect)?|patient|participant|person|respondent|individual|household){_NUMBERED}|"
    r"(pat|pt|child|mother|hh|family|cluster)_?(id|no|nr|code)|pid|mrn"
)
_ID = re.compile(
    r"(.*_)?(u?u?id|identifier)|id_.*|seqn|name|unnamed_\d+|"
    r"(case|record|row|sample|study|serial|obs|encounter)_?(id|no|nr|num|number)"
)
_CENTRE = re.compile(
    r"((study|trial)_?)?(cent(er|re|ro)|site|hospital|hosp|clinic|practice|facility|institution|"
    rf"inst|country|region|reg[a-z]?){_NUMBERED}"
)
_PERIOD = re.compile(r"((survey|study|calendar)_?)?(wave|cycle|year|period)|a?visitn?(_?(no|num))?")
_BIRTH = re.compile(r".*(birth|born|dob).*")
_FOLLOW_UP = re.compile(
    r"time|fu_?(time|days|months|years)|len_?fol|los|length_of_stay|"
    r"(follow_?up|survival|surv|os|pfs|dfs)(_?(time|days|months|years))?|(time|days)_to_.*"
)
# An id such as S01_3: whose row it is, then which of their rows.
_SUBJECT_THEN_COUNT = r"^(.+)[_.\-/ ][A-Za-z]{0,5}\d{1,2}$"


def _words(name: str) -> str:
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_").lower()


def named_like_id(name: str) -> bool:
    return bool(_ID.fullmatch(_words(name)) or _PERSON.fullmatch(_words(name)))


def named_like_follow_up(name: str) -> bool:
    return bool(_FOLLOW_UP.fullmatch(_words(name)))


def has_fractions(values: pd.Series) -> bool:
    return values.dtype.kind == "f" and bool((np.floor(array := values.to_numpy()) < array).any())


def is_identifier(name: str, values: pd.Series) -> bool:
    """A column that names rows or people, and measures nothing."""
    if values.dtype.kind == "M" or has_fractions(values):
        return False
    distinct = values.nunique()
    if named_like_id(name):
        return distinct >= min(FEWEST_GROUPS, len(values))
    counts_rows = values.dtype.kind == "f" and values.max() - values.min() == len(values) - 1
    return counts_rows and distinct == len(values) > 2 * FEWEST_GROUPS


def guess_id(draft: Draft, free: list[str]) -> None:
    def is_id(name: str) -> bool:
        values = draft.values[name]
        short = values.dtype == "str" and values.str.len().max() <= 40
        plain = short and not values.str.contains(" .* ").any()
        return (plain or is_identifier(name, values)) and values.nunique() == len(values)

    if found := sorted(filter(is_id, free), key=named_like_id, reverse=True):
        draft.id = found[0]
        draft.guesses["id"] = f"{draft.id} identifies each row; change it with --id"


def guess_group(draft: Draft, free: list[str]) -> None:
    """Of the ids that repeat, the one within which most other columns stay the same."""
    evidence = {}
    for name in free:
        values = draft.values[name]
        is_id = is_identifier(name, values)
        if not (is_id or values.dtype == "str") or not 0 < values.nunique() < values.count():
            continue
        person = is_id and bool(_PERSON.fullmatch(_words(name)))
        size = values.count() / values.nunique()
        others = (draft.values[other] for other in free if other != name)
        settled = sum(lies_within(values, other) and other.nunique() > 1 for other in others)
        # Text is a patient's code if their sex or age goes with it; a diagnosis code is not.
        if person or (size < MOST_REPEATS and (is_id or (settled and size > 1.5))):
            evidence[name] = person, settled
    if evidence:
        draft.group = max(evidence, key=evidence.__getitem__)
    elif draft.id and draft.values[draft.id].dtype == "str":
        _subject_inside_id(draft, draft.id)
    if draft.group:
        groups = draft.values[draft.group].nunique()
        inside = f", taken from {draft.id}," if draft.group in draft.derived else ""
        draft.guesses["group"] = (
            f"{draft.group}{inside} names {groups:,} patients or households, whose rows stay"
            " together; change it with --group"
        )


def _subject_inside_id(draft: Draft, source: str) -> None:
    subjects = draft.values[source].str.extract(_SUBJECT_THEN_COUNT, expand=False)
    sizes = subjects.value_counts()
    if subjects.notna().all() and len(sizes) >= FEWEST_GROUPS and 1 < sizes.max() < MOST_REPEATS:
        draft.group = "subject" if "subject" not in draft.values else f"subject of {source}"
        draft.derived[draft.group] = Extract(kind="extract", of=source, pattern=_SUBJECT_THEN_COUNT)
        draft.values[draft.group] = subjects
        draft.columns[draft.group] = Column(type="text")


def guess_centre(draft: Draft, free: list[str]) -> None:
    for name in free:
        if not _CENTRE.fullmatch(_words(name)):
            continue
        labels = factorize(draft.values[name])[1]
        yes_or_no = {label.lower() for label in labels} in ({"0", "1"}, {"no", "yes"})
        if 2 <= len(labels) <= MOST_CENTRES and not yes_or_no and not draft.values[name].hasnans:
            draft.centre = name
            draft.guesses["centre"] = (
                f"{name} names {len(labels)} centres, each left out in turn;"
                " change it with --centre"
            )
            return


def guess_time(draft: Draft, free: list[str]) -> None:
    def is_time(name: str) -> bool:
        if draft.columns[name].type == "date":
            return not _BIRTH.fullmatch(_words(name))
        return bool(_PERIOD.fullmatch(_words(name))) and draft.values[name].nunique() > 1

    for name in filter(is_time, free):
        values = draft.values[name]
        if values.dtype.kind in "fM" or orders_itself(factorize(values)[1]):
            draft.time = name
            draft.guesses["time"] = f"{name} is the time; --time sets its latest rows aside"
            return


def time_of_copy(values: pd.Series, outcome: pd.Series, time: pd.Series) -> str | None:
    """The time whose outcome a column holds, as is left over when wide data is made long."""
    codes, times = factorize(time)
    if len(times) > MOST_REPEATS or values.nunique() > outcome.nunique() * len(times):
        return None
    for code, label in enumerate(times):
        rows = (codes == code) & values.notna() & outcome.notna()
        held, observed = values[rows], outcome[rows]
        # Rows outside the commonest outcome are what rules out a chance match.
        telling = len(observed) - max(observed.value_counts(), default=0)
        if telling >= FEWEST_GROUPS and (held.to_numpy() == observed.to_numpy()).all():
            return label
    return None


def lies_within(inner: pd.Series, outer: pd.Series) -> bool:
    """Whether rows that share a value of `inner` always share one of `outer`."""
    codes, outer_codes = pd.factorize(inner)[0], pd.factorize(outer)[0]
    seen = np.zeros(codes.max() + 2, dtype=int)
    seen[codes] = outer_codes
    return bool(((seen[codes] == outer_codes) | (codes < 0)).all())
