"""The order of rows in time, and the rows of a later sample."""

import re

import numpy as np
import pandas as pd

from foldproof.data import dates
from foldproof.data.columns import as_numbers
from foldproof.data.labels import among, factorize, match, natural_order, spread
from foldproof.errors import InputError, suggest
from foldproof.spec.data import ColumnType
from foldproof.spec.splits import Later
from foldproof.spec.study import Protocol


class Clock:
    """A time column of dates, numbers, ordered levels, or texts such as 2001-2002 and wave 3."""

    def __init__(self, protocol: Protocol, values: pd.Series, kind: ColumnType) -> None:
        self.protocol, self.values = protocol, values
        self.order: list[str] | None = None
        if kind == "date":
            self.times = _days(values)
        elif kind != "ordinal" and (numbers := as_numbers(values)) is not None:
            self.times = numbers
        else:
            codes, labels = factorize(values)
            self.order = self._ordered(labels)
            self.times = spread(codes, match(labels, self.order), np.nan)

    def _ordered(self, labels: list[str]) -> list[str]:
        column = self.protocol.spec.data.columns.get(str(self.values.name))
        levels = column.levels if column and column.type == "ordinal" else None
        if levels and min(match(labels, levels), default=0) >= 0:
            return levels
        if not orders_itself(labels):
            message = f"data.time: the values of {self.values.name!r} have no plain order"
            remedy = "give the column `type: ordinal` and list all its `levels`, earliest first"
            raise InputError(self.protocol.problem("data.time", message, remedy))
        return natural_order(labels)

    def later(self, key: str, split: Later) -> np.ndarray:
        if split.start is not None:
            return self.times >= self._time(f"{key}.start", split.start)
        for value in split.values or ():
            self._time(f"{key}.values", value)
        return among(self.values, split.values or ())

    def _time(self, key: str, text: str) -> float:
        if self.order is not None:
            if (at := match([text], self.order)[0]) >= 0:
                return at
            remedy = suggest(text, self.order)
        elif self.values.dtype.kind == "M":
            forms = dates.formats_for(text, self.protocol.spec.data.read.date_format)
            form = forms[0] if len(forms) == 1 else "ISO8601"
            if not np.isnan(day := _days(dates.parse(pd.Series([text]), form))[0]):
                return day
            remedy = "write a date, such as 2024-01-31"
        elif (number := as_numbers(pd.Series([text]))) is not None:
            return number[0]
        else:
            remedy = "write a number, as the column does; day counts are not read as dates"
        message = f"{key}: {text!r} is not a time in column {self.values.name!r}"
        raise InputError(self.protocol.problem(key, message, remedy))


def _days(values: pd.Series) -> np.ndarray:
    return (values.to_numpy() - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")


def orders_itself(labels: list[str]) -> bool:
    """True for one wording round one number, or round numbers that start with the year."""
    numbers = [re.findall(r"\d+", label) for label in labels]
    if len({re.sub(r"\d+", "0", label.casefold()) for label in labels}) > 1:
        return False
    return all(len(found) == 1 or (found and len(found[0]) == 4) for found in numbers)
