"""Dates written as text."""

import re
from datetime import datetime

import pandas as pd

_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d.*)?")
_DAYS = [
    *(s.join(order) for s in "/.-" for order in (("%d", "%m", "%Y"), ("%m", "%d", "%Y"))),
    *(s.join(("%Y", "%m", "%d")) for s in "/.-"),
    *(s.join(("%d", month, "%Y")) for s in (" ", "-", "/", "") for month in ("%b", "%B")),
    *(f"{month} {rest}" for month in ("%b", "%B") for rest in ("%d, %Y", "%d %Y", "%Y")),
    *("%b-%Y", "%m/%Y", "%a, %d %b %Y", "%A, %B %d, %Y", "%A, %d %B %Y"),
]
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", ":%H:%M:%S")
_SHAPE = re.compile(
    r"(\d{1,4}([/.-])\d{1,2}\2\d{2,4}|\d{1,2}/\d{4}|(\w+, )?(\d{1,2}[ /-]?)?"
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ /-]?(\d{1,2},? )?\d{2,4})"
    r"([T :]\d.*)?",
    re.IGNORECASE,
)


def looks_like_date(text: str) -> bool:
    return len(text) < 60 and bool(_SHAPE.fullmatch(text))


def formats_for(text: str, stated: str | None) -> list[str]:
    """The formats that can read one text. A stated format is the only one, ISO dates aside."""
    if stated and _reads(text, stated):
        return [stated]
    if _ISO.fullmatch(text):
        return ["ISO8601"]
    if stated or not looks_like_date(text):
        return []
    return [day + clock for day in _DAYS for clock in _CLOCKS if _reads(text, day + clock)]


def _reads(text: str, form: str) -> bool:
    try:
        datetime.strptime(text, form)
    except (ValueError, re.error):
        return False
    return True


def parse(texts: pd.Series, form: str) -> pd.Series:
    """NaT where a text does not fit. Times with an offset become UTC."""
    dates = pd.to_datetime(texts, format=form, errors="coerce", utc=True)
    return dates.dt.tz_localize(None).dt.as_unit("us")


def readings(texts: pd.Series, stated: str | None) -> dict[str, pd.Series]:
    """Each different way of reading every text as a date, by its format."""
    found: dict[str, pd.Series] = {}
    for form in formats_for(texts.loc[texts.first_valid_index()], stated):
        dates = parse(texts, form)
        if dates.count() == texts.count() and not any(map(dates.equals, found.values())):
            found[form] = dates
    return found
