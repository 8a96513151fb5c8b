import json
from dataclasses import replace

from foldproof.record.findings import Finding
from foldproof.record.steps import Location
from foldproof.report.checklists import probast, tripod
from foldproof.report.checklists.items import items
from foldproof.report.view import View

COMPLETE = ("from-run", "from-spec", "author-supplied")


def statuses(record):
    return {entry.item.id: entry.evidence.status for entry in tripod.entries(View(record))}


def test_every_item_is_listed(ordinal_run):
    checklist = json.loads((ordinal_run.folder / "checklist.json").read_text())
    assert (len(checklist["items"]), len(checklist["abstract_items"])) == (52, 13)
    assert len(items("probast_ai")) == 34
    filled = [item for item in checklist["items"] if item["status"] in (*COMPLETE, "partial")]
    assert len(filled) >= 25
    assert all(item["text"] and item["evidence"] for item in filled)


def test_an_authors_item_never_ticks_itself(ordinal_run, with_report):
    found = statuses(with_report(ordinal_run.record, answers={}))
    for item in items("tripod_ai") + items("tripod_ai_abstracts"):
        if item.evidence_source == "author":
            assert found[item.id] in ("missing", "partial"), item.id
    assert statuses(ordinal_run.record)["17"] == "author-supplied"
    assert "report.answers.18b" in (ordinal_run.folder / "report.html").read_text("utf-8")


def test_an_item_is_not_filled_without_its_evidence(ordinal_run, binary_run):
    assert statuses(ordinal_run.record)["5b"] == "from-spec"
    assert statuses(binary_run.record)["5b"] == "missing"
    assert statuses(ordinal_run.record)["23b"] == "not-applicable"
    assert statuses(binary_run.record)["23b"] == "from-run"


def test_required_items_must_be_complete(ordinal_run, with_report):
    required = ["5a", "17", "19", "20a", "26"]
    record = with_report(ordinal_run.record, require=required, not_applicable={"19": "No one"})
    assert tripod.unmet(record) == ["5a", "26"]


def test_answers_to_unknown_items_are_problems(ordinal_run, with_report):
    keys = {"answers": {"18z": "x", "19": "x"}, "not_applicable": {"19": "y"}, "require": ["99"]}
    problems = tripod.answer_problems(with_report(ordinal_run.record, **keys).protocol)
    assert ["'18z'" in problems[0].message, "'99'" in problems[1].message] == [True, True]
    assert "both" in problems[2].message
    assert tripod.answer_problems(ordinal_run.record.protocol) == []


def test_a_waiver_does_not_mend_a_probast_answer(ordinal_run):
    view, audit = View(ordinal_run.record), ordinal_run.audit
    clean = probast.suggestions(view, audit)
    assert clean["E4.5"][0] == "Probably yes"
    assert not {"D1.1", "E3.1"} & set(clean)
    leak = Finding("row-overlap", "error", "rows overlap", "", Location("s", 1), waived=True)
    assert probast.suggestions(view, replace(audit, findings=[leak]))["E4.5"][0] == "No"
