import csv
import json
import re
import shutil
from copy import copy
from dataclasses import replace
from html import escape
from xml.etree import ElementTree

import docx
import pytest
from PIL import Image

from foldproof.report import writing
from foldproof.report.document import Figure, Paragraph, Table
from foldproof.report.output.spreadsheet import inert


def shared_files(folder):
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return {f.relative_to(folder): f for f in files if "private" not in f.relative_to(folder).parts}


def test_both_formats_say_the_same(ordinal_run, document_of):
    document = document_of(ordinal_run.record, ordinal_run.audit)
    page = (ordinal_run.folder / "report.html").read_text("utf-8")
    word = docx.Document(ordinal_run.folder / "report.docx")
    prose = "\n".join(paragraph.text for paragraph in word.paragraphs)
    tables = [block for block in document.blocks() if isinstance(block, Table)]
    figures = [block for block in document.blocks() if isinstance(block, Figure)]
    assert len(word.tables) == page.count("<table") == len(tables)
    assert len(word.inline_shapes) == page.count("<img") == len(figures)
    for table, written in zip(tables, word.tables, strict=True):
        assert len(written.rows) == len(table.rows) + 1
    for block in document.blocks():
        if isinstance(block, Paragraph):
            assert block.text.removesuffix(".") in prose


def test_every_link_has_a_target(ordinal_run):
    page = (ordinal_run.folder / "report.html").read_text("utf-8")
    ids = re.findall(r' id="([^"]+)"', page)
    checklist = json.loads((ordinal_run.folder / "checklist.json").read_text())
    links = [link.partition("#")[2] for item in checklist["items"] for link in item["evidence"]]
    assert len(ids) == len(set(ids))
    assert links and set(ids) >= {*links, *re.findall(r'href="#([^"]+)"', page)}


def test_hostile_text_stays_text(ordinal_run, hostile):
    folder = ordinal_run.folder
    for name in ("report.html", "audit.html", "private/profiles.html"):
        page = (folder / name).read_text("utf-8")
        assert escape(hostile["markup"]) in page
        assert "<script" not in page and "<b>low" not in page and "\x0b" not in page
    assert "{{ 7 * 7 }}" in (folder / "report.html").read_text("utf-8")
    drawn = {
        text
        for file in folder.glob("figures/*.svg")
        for text in ElementTree.parse(file).getroot().itertext()
    }
    assert {hostile["markup"], hostile["maths"], *hostile["classes"]} <= drawn
    for file in [folder / "metrics.csv", *folder.glob("tables/*.csv")]:
        for row in csv.reader(file.read_text("utf-8-sig").splitlines(keepends=True)):
            for field in row:
                if field.lstrip().startswith(tuple("=+-@")):
                    float(field)


@pytest.mark.parametrize("text", ["=1+1", " @x", "-2+3", "\t=1", "+1"])
def test_formulas_are_disarmed(text):
    assert inert(text) == "'" + text


def test_no_participants_value_is_shared(ordinal_run):
    assert ordinal_run.record.tables["descriptive"]["max"].max() == pytest.approx(987654.321)
    for name, file in shared_files(ordinal_run.folder).items():
        if name.suffix in (".html", ".csv", ".svg", ".json"):
            assert not re.search("987,?654", file.read_text("utf-8")), name
    swarm = (ordinal_run.folder / "figures" / "shap-beeswarm.svg").read_text("utf-8")
    assert "<image" in swarm and "PathCollection" not in swarm


def test_figures_are_fit_to_submit(binary_run):
    for file in binary_run.folder.glob("figures/*.png"):
        with Image.open(file) as image:
            assert round(image.info["dpi"][0]) == 300 and image.width == 2010
        assert file.with_suffix(".svg").exists()
    assert (binary_run.folder / "figures" / "decision-sites.png").exists()


def test_a_second_report_is_the_same_and_draws_only_what_changed(binary_run, tmp_path):
    drawn = []

    def counting(function, jobs):
        drawn.extend(jobs)
        return map(function, jobs)

    record, audit = copy(binary_run.record), binary_run.audit
    writing.write_report(record, audit, tmp_path, map=counting)
    for name, file in shared_files(tmp_path).items():
        assert file.read_bytes() == (binary_run.folder / name).read_bytes(), name

    drawn.clear()
    record.tables = {name: table for name, table in record.tables.items() if name != "curves"}
    record.tables["splits"] = record.tables["splits"].assign(n=lambda table: 2 * table["n"])
    written = writing.write_report(record, audit, tmp_path, map=counting)
    assert [type(chart).__name__ for chart, _ in drawn] == ["Splits"]
    assert "figures/splits.svg" in written and "figures/decision-sites.svg" not in written


def test_stamps_are_on_everything(binary_run, tmp_path):
    record = copy(binary_run.record)
    record.provenance = replace(record.provenance, quick=True, simulated=True)
    record.tables = {name: table for name, table in record.tables.items() if name != "curves"}
    writing.write_report(record, binary_run.audit, tmp_path)
    writing.write_audit(record, binary_run.audit, tmp_path)
    stamp = "SIMULATED DATA, QUICK RUN"
    for name, file in shared_files(tmp_path).items():
        if name.suffix in (".html", ".csv", ".svg"):
            assert stamp in file.read_text("utf-8"), name
    assert stamp in docx.Document(tmp_path / "report.docx").sections[0].header.paragraphs[0].text
    assert json.loads((tmp_path / "checklist.json").read_text())["simulated"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_pages_load_offline_and_fit_a_phone(ordinal_run):
    playwright = pytest.importorskip("playwright.sync_api")
    requests, messages = [], []
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 375, "height": 700})
        page.on("request", lambda request: requests.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda message: messages.append(message))
        names = ("report.html", "audit.html", "private/profiles.html")
        addresses = [(ordinal_run.folder / name).as_uri() for name in names]
        for address in addresses:
            page.goto(address)
            assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
        browser.close()
    assert requests == addresses and not messages
