"""Drafts a spec from a data file."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from foldproof.data.drafting.draft import Stated
from foldproof.data.drafting.guessing import draft_study
from foldproof.data.drafting.writing import left_out, spec_text
from foldproof.data.fingerprint import fingerprint
from foldproof.data.loading import load_cohort
from foldproof.data.reading import options, read_table
from foldproof.errors import InputError, Problem, suggest
from foldproof.spec.data import OutcomeKind
from foldproof.spec.loading import load_protocol
from foldproof.text import counted


@dataclass(frozen=True)
class Drafted:
    """The spec that was written, and what was guessed in it."""

    path: Path
    reading: str
    predictors: tuple[str, ...]
    guesses: tuple[str, ...]
    left_out: tuple[str, ...]

    def __str__(self) -> str:
        return "\n".join(
            [
                f"read: {self.reading}",
                *(f"guess: {guess}" for guess in self.guesses),
                *(f"left out: {line}" for line in self.left_out),
                f"wrote {self.path}, with {counted(len(self.predictors), 'predictor')}",
            ]
        )


def init(
    data: str | Path,
    *,
    outcome: str,
    out: str | Path | None = None,
    kind: OutcomeKind | None = None,
    positive: object = None,
    classes: Iterable[object] = (),
    id: str | None = None,
    group: str | None = None,
    time: str | None = None,
    centre: str | None = None,
    after: Iterable[str] = (),
    leave_out: Iterable[str] = (),
    nominal: Iterable[str] = (),
    predictors: Iterable[str] = (),
    read: Mapping[str, Any] | None = None,
) -> Drafted:
    """Write a spec that runs as it is. Whatever is not given is guessed, and the guess stated.

    `after` names columns known only after the moment of prediction, and `predictors` columns to
    keep although they look like an id or a time. `read` holds the keys of the spec's `data.read`.
    The spec goes to `out`, or to the data file's name with `.yaml`, and never over another file.
    """
    if not isinstance(data, str | os.PathLike):
        raise InputError(Problem("a spec has to name a file", "save the table and give its path"))
    if kind not in (None, *get_args(OutcomeKind)):
        raise InputError(
            Problem(f"kind cannot be {kind!r}", suggest(kind or "", get_args(OutcomeKind)))
        )
    source = Path(data).expanduser()
    stem = Path(source.name.removesuffix(".gz")).stem
    path = Path(out).expanduser() if out else Path(f"{stem}.yaml")
    if os.path.lexists(path):
        raise InputError(Problem("this file already exists", "name a new one in --out", str(path)))
    table = read_table(source, options(read))
    stated = Stated(
        outcome,
        kind,
        None if positive is None else str(positive),
        _names(classes),
        id,
        group,
        time,
        centre,
        *map(_names, (after, leave_out, nominal, predictors)),
    )
    draft = draft_study(table, stated)
    text = spec_text(draft, _seen_from(path, source), table.reading, fingerprint(table.frame))
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    try:
        load_cohort(load_protocol(path), table)
    except InputError as error:
        path.unlink()
        problems = (
            p if p.file != str(path) else Problem(p.message, p.remedy) for p in error.problems
        )
        raise InputError(*problems) from None
    return Drafted(
        path,
        table.description,
        tuple(draft.predictors),
        tuple(draft.guesses.values()),
        tuple(left_out(draft)),
    )


def _names(given: Iterable[object]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(map(str, given))


def _seen_from(spec: Path, data: Path) -> str:
    """A relative path where the two are near enough to be moved together."""
    folder, data = spec.parent.resolve(), data.parent.resolve() / data.name
    near = data.is_relative_to(folder) or (
        len(folder.parts) > 2 and data.is_relative_to(folder.parent)
    )
    return Path(os.path.relpath(data, folder) if near else data).as_posix()
