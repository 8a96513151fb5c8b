"""The prediction columns of a file, checked and gathered into models."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import expit

from foldproof.api.evaluation.outcomes import categories, numbers
from foldproof.data.columns import drop_missing_words
from foldproof.data.labels import match
from foldproof.data.table import Table, setting
from foldproof.errors import InputError, Problem
from foldproof.record.record import Target
from foldproof.text import listed

Scale = Literal["risk", "percent", "logit", "score"]
# How far probabilities that were rounded for saving may sum from one, for each class.
ROUNDING = 0.0051


@dataclass
class Outputs:
    """One model's predictions for every row of the file; NaN where there is none."""

    predicted: np.ndarray | None = None
    probabilities: np.ndarray | None = None

    @property
    def missing(self) -> np.ndarray:
        given = self.predicted if self.probabilities is None else self.probabilities.sum(axis=1)
        assert given is not None
        return np.isnan(given)


def sum_to_one(table: Table, columns: Sequence[str], scale: Scale) -> bool:
    """Whether the columns look like one or more models' probabilities of several classes."""
    with suppress(InputError):
        total = sum(_risks(table, name, scale) for name in columns)
        whole = np.abs(total - np.maximum(np.round(total), 1)) <= ROUNDING * len(columns)
        return len(columns) > 2 and bool(whole.sum() > np.isfinite(total).sum() / 2)
    return False


def read_models(
    table: Table, columns: Sequence[str], target: Target, scale: Scale, *, in_order: bool
) -> dict[str, Outputs]:
    """`in_order` lets probabilities follow the classes' order where their names do not match."""
    if scale != "risk" and target.kind != "binary" and (scale != "percent" or not target.classes):
        message = f"--scale {scale} does not apply to a {target.kind} outcome"
        raise InputError(Problem(message, "leave it out", table.file))
    if not target.classes:
        values = _each(columns, lambda name: numbers(table, name))
        return {name: Outputs(predicted) for name, predicted in values.items()}
    labels = {name: _labels(table, name, target) for name in columns if scale == "risk"}
    models = {name: Outputs(codes) for name, codes in labels.items() if codes is not None}
    risks = _each([c for c in columns if c not in models], lambda c: _risks(table, c, scale))
    blocks = _named_blocks(list(risks), target.classes)
    if target.kind == "binary":
        # A pair such as p_no and p_yes is one model.
        for first, second in (blocks or {}).values():
            if np.nanmax(np.abs(risks[first] + risks[second] - 1), initial=0) <= 2 * ROUNDING:
                del risks[first]
        models |= {name: Outputs(None, np.column_stack([1 - r, r])) for name, r in risks.items()}
        return {name: models[name] for name in columns if name in models}
    if blocks is None:
        blocks = _blocks_in_order(table, list(risks), target.classes, in_order)
    place = {name: columns.index(name) for name in models}
    for model, names in blocks.items():
        # A model's classes may be given beside its probabilities, as in pred, pred_low, pred_high.
        model = f"{model}_probabilities" if model in models else model
        models[model] = _from_probabilities(table, names, [risks[name] for name in names])
        place[model] = columns.index(names[0])
    return {name: models[name] for name in sorted(models, key=place.__getitem__)}


def _each(columns: Sequence[str], read: Callable[[str], np.ndarray]) -> dict[str, np.ndarray]:
    found, problems = {}, list[Problem]()
    for name in columns:
        try:
            found[name] = read(name)
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*problems)
    return found


def _labels(table: Table, name: str, target: Target) -> np.ndarray | None:
    """Class codes, if the column holds predicted classes and not risks."""
    drop_missing_words(table, name, list(target.classes))
    values = table.frame[name]
    if not 0 < values.nunique() <= 4 * len(target.classes):
        return None
    # Among several classes, a column of zeros and ones is one class's probability.
    if target.kind != "binary" and values.dtype.kind == "f" and values.max() <= 1:
        return None
    codes = categories(table, name, target.classes).cat.codes.to_numpy()
    if codes.max() < len(target.classes):
        return np.where(codes < 0, np.nan, codes)
    return None


def _risks(table: Table, name: str, scale: Scale) -> np.ndarray:
    texts = table.frame[name]
    if texts.dtype == "str" and texts.dropna().str.endswith("%").all() and texts.count():
        bare = replace(table, frame=texts.str.rstrip("% ").to_frame())
        values, scale = numbers(bare, name), "percent"
    else:
        values = numbers(table, name)
    if scale == "logit":
        return expit(values)
    if scale == "score":
        return pd.Series(values).rank().to_numpy() / (len(values) + 1)
    top = 100 if scale == "percent" else 1
    if (outside := (values < -1e-9) | (values > top + 1e-9)).any():
        remedy = (
            "give --scale percent, --scale logit for a linear predictor, or --scale score for a"
            f" marker that only ranks; list any code for missing in {setting('missing')}"
        )
        message = f"column {name!r} has a value outside 0 to {top}, so it is not a {scale}"
        raise InputError(table.problem(outside, message, remedy))
    return np.clip(values / top, 0, 1)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())


def _named_blocks(columns: list[str], classes: Sequence[str]) -> dict[str, list[str]] | None:
    """Each model's columns in class order, from names that end in a class: rf_low, rf_high."""
    found: dict[str, dict[int, str]] = {}
    endings = [_words(label) for label in classes]
    for column in columns:
        words = _words(column)
        fitting = [i for i, end in enumerate(endings) if end and words[-len(end) :] == end]
        if (level := match([column], list(classes))[0]) >= 0:
            model = ""
        elif fitting:
            level = max(fitting, key=lambda i: len(endings[i]))
            model = "_".join(words[: -len(endings[level])])
        else:
            return None
        if found.setdefault(model or "model", {}).setdefault(level, column) != column:
            return None
    if any(len(block) < len(classes) for block in found.values()):
        return None
    return {model: [block[i] for i in sorted(block)] for model, block in found.items()}


def _blocks_in_order(
    table: Table, columns: list[str], classes: Sequence[str], allowed: bool
) -> dict[str, list[str]]:
    size = len(classes)
    if not allowed or len(columns) % size:
        message = (
            f"the outcome has {size} classes ({listed(classes, 8)}), and the risk columns"
            f" ({listed(columns, 8)}) cannot be matched to them"
        )
        remedy = (
            "give a column for each class, with a name that ends in the class or in the order of"
            f" --classes; list any code for a missing outcome in {setting('missing')}"
        )
        raise InputError(Problem(message, remedy, table.file))
    blocks = [columns[start : start + size] for start in range(0, len(columns), size)]
    return {"model" if len(blocks) == 1 else f"model_{i}": b for i, b in enumerate(blocks, 1)}


def _from_probabilities(table: Table, names: list[str], risks: list[np.ndarray]) -> Outputs:
    probabilities = np.column_stack(risks)
    total = probabilities.sum(axis=1)
    if (wrong := np.abs(total - 1) > ROUNDING * len(names)).any():
        message = f"the probabilities in {listed(names)} do not sum to 1"
        remedy = "give a column for every class, and list in --classes any that no row has"
        raise InputError(table.problem(wrong, message, remedy))
    return Outputs(probabilities.argmax(axis=1).astype(float), probabilities)
