"""Reads a claims file into single claims, each with its line."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from foldproof.claims import paper as blocks
from foldproof.claims.claim import (
    COUNTS,
    LABELS,
    PROPORTIONS,
    Claim,
    Claims,
    Group,
    Quantity,
    statement,
)
from foldproof.claims.printed import Printed, read_cell, read_count, read_figure
from foldproof.errors import InputError, Problem, suggest
from foldproof.record.steps import Location
from foldproof.spec.strict_yaml import read_yaml
from foldproof.spec.validation import validate
from foldproof.stats.metrics import METRICS

MOST_CLAIMS = 5_000


def read_claims(path: Path) -> Claims:
    document = read_yaml(path, numbers_as_text=True)
    reader = _Reader(validate(blocks.Paper, document, str(path)), document.places)
    readers: dict[str, Callable[[Any, str], None]] = {
        "performance": reader.performance,
        "rankings": reader.ranking,
        "curves": reader.curve,
        "paired_tests": reader.paired_tests,
        "counts": reader.counts,
        "summaries": reader.summary,
        "importances": reader.importance,
    }
    claims = Claims(str(path), reader.paper, {name: [] for name in readers})
    for name, read in readers.items():
        for number, block in enumerate(getattr(reader.paper, name)):
            reader.group = Group(block)
            with reader.at(f"{name}.{number}"):
                read(block, f"{name}.{number}")
            claims.sections[name].append(reader.group)
    if len(set(reader.paper.classes)) < len(reader.paper.classes):
        reader.problems.append(
            Problem("a class is listed twice", "list each once", *reader.place("classes"))
        )
    if not reader.problems and not 0 < len(claims.of()) <= MOST_CLAIMS:
        remedy = f"give 1 to {MOST_CLAIMS:,} numbers, under `performance`, `counts` or `summaries`"
        reader.problems.append(
            Problem(f"the file has {len(claims.of()):,} claims", remedy, str(path), 1)
        )
    if reader.problems:
        raise InputError(*dict.fromkeys(reader.problems))
    return claims


def _known(name: str, known: Any, what: str) -> str:
    if name not in known:
        remedy = suggest(name, known) if known else "list the outcome's `classes` at the top"
        raise ValueError(f"there is no {what} called {name!r} | {remedy}")
    return name


def _cells(row: blocks.Row, headings: list[str]) -> Iterator[tuple[str, str]]:
    cells = [row] if isinstance(row, str) else row
    if cells and len(cells) != len(headings):
        raise ValueError(
            f"the row has {len(cells)} cells for {len(headings)} headings"
            " | write ~ for an empty cell, and quote a number that holds a comma"
        )
    return ((h, cell) for h, cell in zip(headings, cells, strict=False) if cell is not None)


class _Reader:
    def __init__(self, paper: blocks.Paper, places: dict[str, tuple[str, int]]) -> None:
        self.paper, self.places = paper, places
        self.problems: list[Problem] = []
        self.group = Group(None)
        self.key = ""

    def place(self, key: str) -> tuple[str, int]:
        return self.places[key]

    @contextmanager
    def at(self, key: str) -> Iterator[None]:
        outer, self.key = self.key, key
        try:
            yield
        except ValueError as error:
            message, _, remedy = str(error).partition(" | ")
            self.problems.append(Problem(message, remedy, *self.place(key)))
        self.key = outer

    def each(self, key: str, entries: dict[str, Any], read: Callable[[str, Any], Any]) -> None:
        for name, value in entries.items():
            with self.at(f"{key}.{name}"):
                read(name, value)

    def add(self, label: str, quantity: Quantity, printed: Printed) -> None:
        location = Location(*self.place(self.key))
        self.group.claims.append(Claim(label, self.group.block.where, location, quantity, printed))

    @property
    def rounding(self) -> Any:
        return self.group.block.rounding or self.paper.rounding

    def scope(self, block: blocks.Scored, metric: str, model: str = "") -> Quantity:
        paper = self.paper
        sample, chosen = block.sample or paper.sample, block.predictor_set or paper.predictor_set
        pooled = (block.figures or paper.figures) != "fold_means"
        return Quantity(_known(metric, LABELS, "metric"), model, sample, chosen, pooled=pooled)

    def figure(self, block: blocks.Scored, metric: str, text: str) -> Printed:
        if metric in COUNTS:
            return read_count(text)
        printed = read_figure(text, self.rounding, percent=block.percent and metric in PROPORTIONS)
        if metric in PROPORTIONS and not printed.percent and printed.value > 1.5:
            raise ValueError(f"{metric} is {text}, above 1 | add %, or set `percent: true`")
        if printed.sd and not (block.figures or self.paper.figures):
            raise ValueError(
                f"{text} may be a mean over folds | set `figures: fold_means` or `figures: pooled`"
            )
        return printed

    def label(self, quantity: Quantity, name: str = "") -> str:
        """Names only what sets the claim apart from the file's defaults."""
        usual = (self.paper.sample, self.paper.predictor_set, "")
        scope = [p for p in (quantity.sample, quantity.predictor_set) if p not in usual]
        parts = {"of": quantity.model, "for": quantity.of_class, "in": ", ".join(scope)}
        named = (f"{word} {part}" for word, part in parts.items() if part)
        return " ".join((name or LABELS[quantity.metric], *named))

    def performance(self, block: blocks.Performance, key: str) -> None:
        classes, own = self.paper.classes, block.model or ""

        def one(metric: str, text: str, model: str = own, of_class: str = "") -> None:
            quantity = replace(self.scope(block, metric, model), of_class=of_class)
            by_class = metric == "support" or (metric in METRICS and METRICS[metric].per_class)
            if of_class and not by_class:
                raise ValueError(f"{metric} is no figure of one class | move it to `values`")
            if (
                not of_class
                and metric in ("support", "precision", "recall", "f1")
                and len(classes) != 2
            ):
                raise ValueError(
                    f"{metric} of which class? | list it under `classes`, or write macro_{metric}"
                )
            if metric in ("n", "support"):  # These are the sample's, whichever model is scored.
                quantity = replace(quantity, model="", predictor_set="", pooled=True)
            self.add(self.label(quantity), quantity, self.figure(block, metric, text))

        def of_model(model: str, row: blocks.Row) -> None:
            for metric, text in _cells(row, block.columns):
                one(metric, text, model)

        def of_class(name: str, row: blocks.Row) -> None:
            for metric, text in _cells(row, block.columns):
                one(metric, text, of_class=_known(name, classes, "class"))

        def cells(name: str, row: Any) -> None:
            base = replace(self.scope(block, "n", own), metric="cell", pooled=True)
            for other, text in row.items() if isinstance(row, dict) else _cells(row, classes):
                pair = _known(name, classes, "class"), _known(other, classes, "class")
                label = self.label(base, f"{name} → {other} count")
                self.add(label, replace(base, of_class=pair[0], detail=pair[1]), read_count(text))

        def extreme(side: str) -> Callable[[str, str], None]:
            def read(metric: str, text: str) -> None:
                quantity = replace(self.scope(block, metric), detail=side)
                label = self.label(quantity, f"{LABELS[metric]} of the {side} model")
                self.add(label, quantity, self.figure(block, metric, text))

            return read

        self.each(f"{key}.models", block.models, of_model)
        self.each(f"{key}.classes", block.classes, of_class)
        self.each(f"{key}.values", block.values, one)
        self.each(f"{key}.confusion", block.confusion, cells)
        self.each(f"{key}.lowest", block.lowest, extreme("lowest"))
        self.each(f"{key}.highest", block.highest, extreme("highest"))

    def ranking(self, block: blocks.Ranking, key: str) -> None:
        directed = [name for name, metric in METRICS.items() if metric.higher_is_better is not None]
        quantity = self.scope(block, _known(block.metric, directed, "metric to rank by"))
        text = f"{block.best} is best" if block.best else " > ".join(block.order)
        self.add(
            self.label(quantity, f"Ranking by {LABELS[block.metric]}"), quantity, statement(text)
        )

    def curve(self, block: blocks.Curve, key: str) -> None:
        base, name = self.scope(block, block.metric, block.model), LABELS[block.metric]

        def point(value: str, text: str) -> None:
            label = self.label(base, f"{name} at {block.setting} {value}")
            quantity = replace(base, column=block.setting, detail=value)
            self.add(label, quantity, self.figure(block, block.metric, text))

        shape = statement(", ".join(block.values.values()))
        self.add(self.label(base, f"Curve of {name} over {block.setting}"), base, shape)
        self.each(f"{key}.values", block.values, point)

    def paired_tests(self, block: blocks.PairedTests, key: str) -> None:
        def one(model: str, text: str) -> None:
            quantity = replace(self.scope(block, block.metric, model), detail=block.reference)
            label = self.label(quantity, f"p against {block.reference}, {LABELS[block.metric]}")
            self.add(
                label, replace(quantity, column="p", pooled=False), read_figure(text, self.rounding)
            )

        self.each(f"{key}.p", block.p, one)

    def described(self, block: Any, metric: str, group: str, level: str, printed: Printed) -> None:
        what = f"{block.column} {level}".strip() + (f" in {group}" if group else "")
        quantity = Quantity(metric, of_class=group, detail=level, column=block.column)
        self.add(f"{metric.capitalize() if metric != 'sd' else 'SD'} of {what}", quantity, printed)

    def counts(self, block: blocks.Counts, key: str) -> None:
        groups = block.groups or [""]

        def level(name: str, row: blocks.Row) -> None:
            for group, text in _cells(row, groups):
                for metric, printed in zip(
                    ("count", "share"), read_cell(text, self.rounding), strict=True
                ):
                    if printed:
                        self.described(block, metric, group, name, printed)

        if block.totals:
            with self.at(f"{key}.totals"):
                for group, text in _cells(block.totals, groups):
                    self.described(block, "total", group, "", read_count(text))
        self.each(f"{key}.levels", block.levels, level)
        if block.complete and block.column == self.paper.data.outcome and self.paper.classes:
            with self.at(f"{key}.levels"):
                self.described(block, "classes listed", "", "", read_count(str(len(block.levels))))
        if block.p:
            with self.at(f"{key}.p"):
                self.described(block, "p", "", "", read_figure(block.p, self.rounding))

    def summary(self, block: blocks.Summary, key: str) -> None:
        groups = block.groups or [""]

        def row(metric: str, cells: blocks.Row) -> None:
            for group, text in _cells(cells, groups):
                printed = read_figure(text.replace("%", ""), self.rounding)
                if printed.interval or (printed.sd and metric != "mean"):
                    raise ValueError(
                        f"{text!r} is more than a {metric} | give `min` and `max` rows"
                    )
                self.described(
                    block,
                    metric,
                    group,
                    "",
                    replace(printed, text=text.split("±")[0].strip(), sd=None),
                )
                if printed.sd:
                    self.described(block, "sd", group, "", printed.sd)

        rows = {name: getattr(block, name) for name in ("mean", "median", "min", "max")}
        self.each(key, {name: cells for name, cells in rows.items() if cells}, row)
        self.each(f"{key}.limits", block.limits, lambda name, _: _known(name, groups, "group"))

    def importance(self, block: blocks.Importance, key: str) -> None:
        base = Quantity(block.method, block.model, of_class=block.of_class or "")

        def share(name: str, text: str) -> None:
            label = self.label(base, f"{name}: share of the importance")
            printed = read_figure(text, self.rounding)
            if printed.value > 1.5 and not (printed.percent or block.total):
                raise ValueError(f"the share {text} is above 1 | add %, or give the `total`")
            self.add(label, replace(base, column=name), printed)

        self.each(f"{key}.shares", block.shares, share)
        if block.total:
            with self.at(f"{key}.total"):
                total = replace(base, detail=", ".join(block.shares))
                self.add(
                    self.label(base, "Together: share of the importance"),
                    total,
                    read_figure(block.total, self.rounding),
                )
