"""The checklists' items. The wording is a paraphrase: authors should read the originals."""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Item:
    id: str
    section: str
    topic: str
    # D for development, E for evaluation, or both.
    applies_to: str
    paraphrase: str
    # Who can supply the answer: run, spec or author.
    evidence_source: str


@cache
def items(checklist: str) -> list[Item]:
    text = files("foldproof.report.checklists").joinpath(f"{checklist}.csv").read_text("utf-8")
    return [Item(**row) for row in csv.DictReader(text.splitlines())]
