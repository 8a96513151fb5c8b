"""Reads YAML as plain data, keeping the line of every key."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from foldproof.errors import InputError, Problem
from foldproof.text import decode

MOST_BYTES = 1_000_000
MOST_VALUES = 200_000
MOST_DEPTH = 30

# YAML 1.2's scalars, less octal: `no` and `007` are a level and an id, not False and 7.
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"[-+]?(0|[1-9]\d{0,30})")
_FLOAT = re.compile(r"[-+]?((\d+\.\d*|\.\d+)([eE][-+]?\d+)?|\d+[eE][-+]?\d+)")


@dataclass
class Document:
    value: dict[str, Any]
    places: dict[str, tuple[str, int]]


def read_yaml(path: Path, *, numbers_as_text: bool = False) -> Document:
    """With `numbers_as_text`, 0.90 stays "0.90", for readers that need the printed precision."""
    file = str(path)
    if not path.is_file():
        raise InputError(Problem("there is no such file", "check the path", file))
    if path.stat().st_size > MOST_BYTES:
        remedy = "is this the data file? Name the YAML file here"
        raise InputError(Problem(f"the file is over {MOST_BYTES:,} bytes", remedy, file))
    text = decode(path.read_bytes())
    if text is None:
        raise InputError(Problem("this is not a text file", "save it as UTF-8 text", file))
    try:
        root = _Composer(str(text), file).get_single_node()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", "")
        remedy = "indent with spaces, close each bracket, and quote text that holds ': ' or '#'"
        line = mark.line + 1 if mark else None
        raise InputError(Problem(f"not valid YAML: {cause}", remedy, file, line)) from None
    if not isinstance(root, yaml.MappingNode):
        remedy = "name a YAML file of `key: value` lines"
        raise InputError(Problem("the file holds no keys", remedy, file, 1))
    walker = _Walker(file, numbers_as_text)
    value = walker.convert(root, ())
    if walker.problems:
        raise InputError(*walker.problems)
    return Document(value, walker.places)


def _refuse_past_limits(values: int, depth: int, file: str, mark: Any) -> None:
    if values > MOST_VALUES or depth > MOST_DEPTH:
        message = f"over {MOST_VALUES:,} values or {MOST_DEPTH} levels, with aliases expanded"
        remedy = "write fewer values, levels or aliases, and no alias inside itself"
        raise InputError(Problem(message, remedy, file, mark.line + 1))


class _Composer(yaml.BaseLoader):
    """Stops as soon as the text alone is past a limit."""

    def __init__(self, text: str, file: str) -> None:
        super().__init__(text)
        self.file, self.values, self.depth = file, 0, 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.values += index is not None  # A key has no index.
        _refuse_past_limits(self.values, self.depth, self.file, self.get_mark())
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


class _Walker:
    def __init__(self, file: str, numbers_as_text: bool) -> None:
        self.file = file
        self.numbers_as_text = numbers_as_text
        self.places: dict[str, tuple[str, int]] = {}
        self.problems: list[Problem] = []
        self.seen = 0

    def convert(self, node: yaml.Node, path: tuple[str, ...]) -> Any:
        self.seen += 1
        _refuse_past_limits(self.seen, len(path), self.file, node.start_mark)
        if not node.tag.endswith((":str", ":seq", ":map")):
            self.problems.append(self._problem(node, "YAML tags are not read", "remove the tag"))
        if isinstance(node, yaml.ScalarNode):
            return self._scalar(node)
        if isinstance(node, yaml.SequenceNode):
            return [self._child(item, item, (*path, str(i))) for i, item in enumerate(node.value)]
        mapping: dict[str, Any] = {}
        for key, item in node.value:
            if not isinstance(key, yaml.ScalarNode):
                self.problems.append(self._problem(key, "a key must be text", "quote it"))
            elif key.value in mapping:
                self.problems.append(
                    self._problem(key, f"`{key.value}` is given twice", "keep one")
                )
            else:
                mapping[key.value] = self._child(key, item, (*path, key.value))
        return mapping

    def _child(self, anchor: yaml.Node, node: yaml.Node, path: tuple[str, ...]) -> Any:
        self.places[".".join(path)] = (self.file, anchor.start_mark.line + 1)
        return self.convert(node, path)

    def _scalar(self, node: yaml.ScalarNode) -> Any:
        text = node.value
        if node.style:
            return text
        if text.lower() in _WORDS:
            return _WORDS[text.lower()]
        if not self.numbers_as_text and _INTEGER.fullmatch(text):
            return int(text)
        if not self.numbers_as_text and _FLOAT.fullmatch(text):
            return float(text)
        return text

    def _problem(self, node: yaml.Node, message: str, remedy: str) -> Problem:
        return Problem(message, remedy, self.file, node.start_mark.line + 1)
