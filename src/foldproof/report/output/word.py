"""A document as an editable Word file, with real headings, tables, captions and links."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from io import BytesIO
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shape import InlineShape
from docx.shared import Emu, Mm, Pt, RGBColor

from foldproof.report.document import Block, Cell, Code, Document, Figure, Heading, Paragraph, Table
from foldproof.report.figures.cache import Picture
from foldproof.report.wording import printable

TEXT_WIDTH, TALLEST_FIGURE = Mm(170), Mm(215)
INK, GREY = "1D232A", "59626E"
TONES = {"good": "0B6B4F", "warn": "8A5500", "bad": "A32014", "quiet": GREY}
# Font, points, bold, colour, and points of space before and after.
STYLES = {
    "Normal": ("Times New Roman", 11, False, INK, 0, 6),
    "Title": ("Times New Roman", 20, True, INK, 0, 6),
    "Heading 1": ("Arial", 13, True, INK, 16, 6),
    "Heading 2": ("Arial", 10.5, True, INK, 10, 3),
    "Caption": ("Arial", 9, False, INK, 8, 4),
    "Header": ("Arial", 9, True, TONES["bad"], 0, 0),
    "Aside": ("Arial", 9, False, INK, 0, 5),
    "Cell": ("Arial", 8, False, INK, 1.5, 1.5),
    "WideCell": ("Arial", 7, False, INK, 1.5, 1.5),
    "Note": ("Arial", 8, False, GREY, 3, 10),
    "Code": ("Courier New", 8, False, INK, 3, 8),
}


def to_docx(document: Document, pictures: Mapping[str, Picture]) -> bytes:
    file = _blank_file(document)
    writer = _Writer(document, file, pictures)
    writer.add(_paragraph(_run(document.title), "Title"))
    writer.add(_paragraph(_run(f"{document.kind}. {document.byline}"), "Note"))
    for section in document.sections:
        title = writer.anchor(section.id, _run(section.title))
        writer.add(_paragraph(title, "Heading1", "<w:pageBreakBefore/>" * section.appendix))
        for block in section.blocks:
            writer.block(block)
    saved, undated = BytesIO(), BytesIO()
    file.save(saved)
    # The archive's own timestamps would make each copy of one report differ.
    with ZipFile(saved) as source, ZipFile(undated, "w") as target:
        for name in source.namelist():
            method = ZIP_STORED if name.endswith(".png") else ZIP_DEFLATED
            content = source.read(name)
            if name == "word/document.xml":
                content = content.replace(b"<w:body>", f"<w:body>{''.join(writer.body)}".encode())
            target.writestr(ZipInfo(name), content, method)
    return undated.getvalue()


def _blank_file(document: Document) -> Any:
    file: Any = docx.Document()
    for name, (font, size, bold, colour, before, after) in STYLES.items():
        if name not in file.styles:
            file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style = file.styles[name]
        for inherited in style.element.xpath(".//w:rFonts | .//w:pBdr"):
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size, style.font.bold = font, Pt(size), bold
        style.font.color.rgb = RGBColor.from_string(colour)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing = 1.1 if name == "Normal" else 1.0
    page = file.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    header, footer = page.header.paragraphs[0], page.footer.paragraphs[0]
    header.text = document.stamp
    footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r/></w:fldSimple>'))
    header.alignment = footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    about = file.core_properties
    about.title, about.author, about.comments = printable(document.title)[:255], "", ""
    about.created = about.modified = datetime(2000, 1, 1)
    return file


# python-docx takes seconds to fill long tables cell by cell, so the body is written as XML.
def _run(text: str, bold: bool = False, colour: str = "", small: bool = False) -> str:
    look = "<w:b/>" * bold + f'<w:color w:val="{colour}"/>' * bool(colour)
    look += '<w:sz w:val="14"/>' * small
    lines = escape(printable(text)).split("\n")
    words = "<w:br/>".join(f'<w:t xml:space="preserve">{line}</w:t>' for line in lines)
    return f"<w:r><w:rPr>{look}</w:rPr>{words}</w:r>"


def _paragraph(runs: str, style: str = "Normal", layout: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{layout}</w:pPr>{runs}</w:p>'


def _border(side: str, size: int, colour: str = INK, space: int = 0) -> str:
    return f'<w:{side} w:val="single" w:sz="{size}" w:space="{space}" w:color="{colour}"/>'


def _length(table: Table, cell: Cell) -> float:
    lengths = (len(cell.text), 0.8 * len(cell.detail))
    return sum(lengths) + 6 if table.beside(cell) else max(lengths)


def _widths(table: Table, rows: list[list[Cell]]) -> list[int]:
    """In twips. Numbers get the room that they need, and words share the rest."""

    def room(index: int, name: str) -> float:
        longest = max((_length(table, row[index]) for row in rows), default=0)
        word = max(map(len, name.split()), default=1)
        return 3 + max(min(12, word), min(18 if table.wide else 30, longest), 1)

    needs: Sequence[float] = table.widths or [room(*column) for column in enumerate(table.header)]
    return [int(TEXT_WIDTH.twips * need / sum(needs)) for need in needs]


class _Writer:
    def __init__(self, document: Document, file: Any, pictures: Mapping[str, Picture]) -> None:
        self.document, self.file, self.pictures = document, file, pictures
        # Word's bookmark names are short, with no hyphens.
        self.marks = {target: index for index, target in enumerate(document.labels)}
        self.body: list[str] = []

    def add(self, xml: str) -> None:
        self.body.append(xml)

    def anchor(self, target: str, runs: str) -> str:
        mark = self.marks[target]
        start = f'<w:bookmarkStart w:id="{mark}" w:name="_Ref{mark}"/>'
        return f'{start}{runs}<w:bookmarkEnd w:id="{mark}"/>'

    def links(self, ids: Sequence[str], small: bool = False) -> str:
        return _run(", ", small=small).join(
            f'<w:hyperlink w:anchor="_Ref{self.marks[target]}">'
            f"{_run(label, colour='0B5C94', small=small)}</w:hyperlink>"
            for target, label in self.document.links(ids)
        )

    def caption(self, block: Table | Figure) -> str:
        label = _run(f"{self.document.labels[block.id]}. ", bold=True)
        return self.anchor(block.id, label) + _run(block.caption)

    def block(self, block: Block) -> None:
        match block:
            case Heading():
                self.add(_paragraph(self.anchor(block.id, _run(block.title)), "Heading2"))
            case Code():
                self.add(_paragraph(_run(block.text), "Code"))
            case Paragraph():
                self.paragraph(block)
            case Figure():
                self.figure(block)
            case Table():
                self.table(block)

    def paragraph(self, block: Paragraph) -> None:
        colour = TONES.get(block.tone, "")
        runs = _run(f"{block.lead} ", True, colour) if block.lead else ""
        if links := self.links(block.see):
            runs += _run(block.text.removesuffix(".") + " (") + links + _run(").")
        else:
            runs += _run(block.text)
        runs += "".join(_run(f"\n{k}: ", colour=GREY) + _run(v) for k, v in block.details)
        edge = (
            f'<w:keepLines/><w:pBdr>{_border("left", 18, colour, 6)}</w:pBdr><w:ind w:left="160"/>'
        )
        self.add(_paragraph(runs, "Aside", edge) if colour else _paragraph(runs))

    def figure(self, block: Figure) -> None:
        inline = self.file.part.new_pic_inline(BytesIO(self.pictures[block.id].png), TEXT_WIDTH)
        shape = InlineShape(inline)
        if shape.height > TALLEST_FIGURE:
            shape.width = Emu(shape.width * TALLEST_FIGURE // shape.height)
            shape.height = TALLEST_FIGURE
        inline.docPr.id = len(self.body)
        inline.docPr.set("descr", printable(block.caption))
        drawing = f"<w:r><w:drawing>{inline.xml}</w:drawing></w:r>"
        self.add(_paragraph(drawing, layout="<w:keepNext/>"))
        self.add(_paragraph(self.caption(block) + _run(f" {block.note}", colour=GREY), "Caption"))

    def table(self, block: Table) -> None:
        body = block.body()
        widths = _widths(block, [row for row in body if not isinstance(row, str)])
        style = "WideCell" if block.wide else "Cell"

        def line(cells: Sequence[str], keep: bool, look: str = "", repeat: bool = False) -> str:
            parts = []
            for index, runs in enumerate(cells):
                layout = "<w:keepNext/>" * keep + '<w:jc w:val="right"/>' * (index >= block.words)
                width = widths[index] if len(cells) == len(widths) else sum(widths)
                size = f'<w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{look}</w:tcPr>'
                parts.append(f"<w:tc>{size}{_paragraph(runs, style, layout)}</w:tc>")
            flags = "<w:cantSplit/>" + "<w:tblHeader/>" * repeat
            return f"<w:tr><w:trPr>{flags}</w:trPr>{''.join(parts)}</w:tr>"

        # A zero-width space lets a long name break at its underscores.
        header = [name.replace("_", "_\u200b") if block.wide else name for name in block.header]
        ruled = f'<w:tcBorders>{_border("bottom", 6)}</w:tcBorders><w:vAlign w:val="bottom"/>'
        lines = [line([_run(name, bold=True) for name in header], True, ruled, True)]
        for row in body:
            if isinstance(row, str):
                lines.append(line([_run(row, True)], True, f'<w:gridSpan w:val="{len(widths)}"/>'))
            else:
                lines.append(
                    line([self.cell(cell, block.beside(cell)) for cell in row], block.short)
                )
        borders = _border("top", 10) + _border("bottom", 10) + _border("insideH", 2, "DFE3E8")
        margins = "".join(f'<w:{side} w:w="50" w:type="dxa"/>' for side in ("left", "right"))
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        self.add(
            _paragraph(self.caption(block), "Caption", "<w:keepNext/>")
            + f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
            + f'<w:tblBorders>{borders}</w:tblBorders><w:tblLayout w:type="fixed"/>'
            + f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
            + f"{''.join(lines)}</w:tbl>"
            + _paragraph(_run(block.note), "Note")
        )

    def cell(self, cell: Cell, beside: bool) -> str:
        if beside:
            return _run(cell.text) + _run(f" ({cell.detail})", colour=GREY)
        parts = [
            cell.text and _run(cell.text, bool(cell.tone), TONES.get(cell.tone, "")),
            cell.detail and _run(cell.detail, colour=GREY, small=True),
            self.links(cell.see, small=True),
        ]
        return "<w:r><w:br/></w:r>".join(filter(None, parts))
