"""A document as one HTML page that needs no script and no other file."""

from base64 import b64encode
from collections.abc import Mapping
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from foldproof.report.document import Document
from foldproof.report.figures.cache import Picture
from foldproof.report.wording import printable


@cache
def templates() -> Environment:
    return Environment(
        loader=PackageLoader("foldproof.report.output", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def to_html(document: Document, pictures: Mapping[str, Picture]) -> str:
    # As images, the figures keep their ids and styles to themselves.
    images = {name: b64encode(picture.svg).decode() for name, picture in pictures.items()}
    return printable(templates().get_template("page.html").render(doc=document, images=images))
