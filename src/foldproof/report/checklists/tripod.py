"""TRIPOD+AI: each item's status, from the record and the authors' answers."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from foldproof.errors import Problem, suggest
from foldproof.record.record import Record
from foldproof.report.checklists.evidence import Evidence, gather
from foldproof.report.checklists.items import Item, items
from foldproof.report.document import Block, Cell, Document, Paragraph, Row, Table, Tone
from foldproof.report.view import View
from foldproof.report.wording import joined
from foldproof.spec.study import Protocol
from foldproof.text import listed

TONES: dict[str, Tone] = {
    "from-run": "good",
    "from-spec": "good",
    "author-supplied": "good",
    "partial": "warn",
    "missing": "bad",
    "not-applicable": "quiet",
}
OPEN = ("partial", "missing")


@dataclass(frozen=True)
class Entry:
    item: Item
    evidence: Evidence

    @property
    def of_abstract(self) -> bool:
        return self.item in items("tripod_ai_abstracts")

    @property
    def key(self) -> str:
        return f"report.answers.{self.item.id}"


def _all_items() -> list[Item]:
    return items("tripod_ai") + items("tripod_ai_abstracts")


def entries(view: View) -> list[Entry]:
    found = gather(view)
    report = view.spec.report if view.spec else None
    result = []
    for item in _all_items():
        evidence = found.get(item.id, Evidence())
        if not report and item.applies_to == "D":
            evidence = Evidence("not-applicable", "No model was developed here.")
        elif report and item.id in report.not_applicable:
            evidence = Evidence("not-applicable", report.not_applicable[item.id])
        elif report and item.id in report.answers:
            answer = report.answers[item.id].strip()
            known = "" if evidence.status == "not-applicable" else evidence.text
            text = "\n".join(filter(None, (answer, known)))
            evidence = replace(evidence, status="author-supplied", text=text, needs="")
        result.append(Entry(item, evidence))
    return result


def unmet(record: Record) -> list[str]:
    """The required items that are missing or partial."""
    required = record.protocol.spec.report.require if record.protocol else []
    if not required:
        return []
    return [
        entry.item.id
        for entry in entries(View(record))
        if entry.item.id in required and entry.evidence.status in OPEN
    ]


def answer_problems(protocol: Protocol) -> list[Problem]:
    report, known = protocol.spec.report, [item.id for item in _all_items()]
    named = [
        *((f"report.answers.{name}", name) for name in report.answers),
        *((f"report.not_applicable.{name}", name) for name in report.not_applicable),
        *((f"report.require.{index}", name) for index, name in enumerate(report.require)),
    ]
    problems = [
        protocol.problem(key, f"TRIPOD+AI has no item {name!r}", suggest(name, known))
        for key, name in named
        if name not in known
    ]
    return problems + [
        protocol.problem(
            f"report.not_applicable.{name}",
            f"item {name} is both answered and called not applicable",
            "keep one of the two",
        )
        for name in report.not_applicable
        if name in report.answers
    ]


def as_json(view: View, found: list[Entry], document: Document) -> dict[str, Any]:
    def plain(entry: Entry) -> dict[str, Any]:
        item, evidence = entry.item, entry.evidence
        links = document.links(evidence.see) or document.links(["tripod"])
        return {
            "id": item.id,
            "status": evidence.status,
            "section": item.section,
            "topic": item.topic,
            "item": item.paraphrase,
            "text": evidence.text,
            "evidence": [f"report.html#{target}" for target, _ in links if evidence.text],
            "needs": evidence.needs,
            "key": entry.key if view.spec else None,
        }

    return {
        "version": 1,
        "checklist": "TRIPOD+AI",
        "quick": view.record.provenance.quick,
        "simulated": view.record.provenance.simulated,
        "items": [plain(entry) for entry in found if not entry.of_abstract],
        "abstract_items": [plain(entry) for entry in found if entry.of_abstract],
    }


def tally(found: list[Entry]) -> str:
    counts = Counter(entry.evidence.status for entry in found if not entry.of_abstract)
    done = counts.total() - counts["partial"] - counts["missing"] - counts["not-applicable"]
    parts = [f"{done} are complete", f"{counts['partial']} partial", f"{counts['missing']} missing"]
    parts += [f"{counts['not-applicable']} not applicable"] * bool(counts["not-applicable"])
    return f"Of the {counts.total()} TRIPOD+AI items, {listed(parts)}."


def blocks(view: View, found: list[Entry]) -> Iterator[Block]:
    yield Paragraph(
        joined(
            tally(found),
            "The items are paraphrased from the TRIPOD+AI statement",
            "An item that needs an author is never marked complete without one",
        )
    )
    for of_abstract, name in ((False, "tripod-items"), (True, "tripod-abstract")):
        rows: list[Row] = []
        for entry in found:
            item, evidence = entry.item, entry.evidence
            if entry.of_abstract != of_abstract:
                continue
            rows += [item.section] * (item.section not in rows)
            todo = f"Still to say: {evidence.needs}" * bool(evidence.needs)
            if evidence.status in OPEN:
                todo = joined(todo, f"Fill {entry.key}" if view.spec else "For the authors")
            status = Cell(evidence.status, tone=TONES[evidence.status])
            answer = Cell(evidence.text, todo, see=evidence.see)
            rows.append([item.id, Cell(item.topic, item.paraphrase), status, answer])
        caption = "TRIPOD+AI for abstracts." if of_abstract else "TRIPOD+AI."
        header = ["Item", "Topic", "Status", "Report"]
        yield Table(name, caption, header, rows, "", 4, (7, 26, 15, 52), supplementary=True)
