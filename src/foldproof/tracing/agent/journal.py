"""What a run leaves behind: events for the host, and a tape for the replays."""

from __future__ import annotations

import json
import os
import pickle
import struct
from typing import Any

from .flows import Cut, Node, Site
from .values import kind, np

MOST_TAPE_BYTES = 4 << 30
_HEADER = struct.Struct("<IQ")


class Journal:
    """JSON lines, written as they happen, so that a script that dies still leaves its past.

    Nodes and cuts are written only once an event refers to them.
    """

    def __init__(self, folder: str) -> None:
        self._events = open(os.path.join(folder, "events.jsonl"), "ab", buffering=0)  # noqa: SIM115
        self._arrays = open(os.path.join(folder, "arrays.bin"), "ab", buffering=0)  # noqa: SIM115
        self._names: dict[frozenset[str], int] = {}
        self._lines: list[str] = []

    def emit(self, event: str, **fields: Any) -> None:
        self._add({"event": event, **fields})
        lines, self._lines = self._lines, []
        self._events.write("".join(lines).encode())

    def keep(self, node: Node) -> None:
        if not node.written:
            self.emit("keep", node=node)

    def store(self, array: Any) -> dict[str, Any]:
        """Write an array now, before the script can change it, and return its address."""
        array = np.ascontiguousarray(array)
        offset = self._arrays.tell()
        array.tofile(self._arrays)
        return {"@array": [offset, array.dtype.str, array.shape]}

    def _add(self, fields: dict[str, Any]) -> None:
        line = json.dumps(fields, default=self._encode)
        self._lines.append(line + "\n")

    def _encode(self, value: Any) -> Any:
        if isinstance(value, (Node, Cut)):
            self._write(value)
            return {"@id": value.id}
        if isinstance(value, Site):
            return {"@place": value.place}
        if isinstance(value, frozenset):
            if value not in self._names:
                self._names[value] = len(self._names)
                self._add({"event": "names", "names": sorted(value)})
            return {"@names": self._names[value]}
        return self.store(value) if kind(value) == "array" else value.item()

    def _write(self, last: Any) -> None:
        # Without recursion, as a loop makes a long chain.
        fresh, waiting = [], [last]
        while waiting:
            item = waiting.pop()
            if not item.written:
                item.written = True
                fresh.append(item)
                waiting.extend(item.parents)
        for item in sorted(fresh, key=lambda item: item.id):
            fields = {"id": item.id, "place": item.site, "parents": item.parents}
            fields.update(name=item.site.name, facts=item.facts)
            if isinstance(item, Node):
                fields.update(key=item.key, seen=item.seen, brings=item.brings)
                self._add({"event": "node", "predicted": bool(item.predictions), **fields})
                continue
            if item.on_write:
                item.on_write()
            self._add({"event": "cut", "rows": item.rows, **fields})


class Tape:
    """What the first run read, drew, selected and fitted. Only this interpreter reads it back."""

    def __init__(self, path: str, replaying: bool) -> None:
        self._file = open(path, "rb" if replaying else "wb", buffering=0)  # noqa: SIM115
        self._places: dict[str, tuple[int, int]] = {}
        while replaying and len(header := self._file.read(_HEADER.size)) == _HEADER.size:
            key_size, size = _HEADER.unpack(header)
            key = self._file.read(key_size).decode()
            self._places[key] = (self._file.tell(), size)
            self._file.seek(size, os.SEEK_CUR)

    @property
    def full(self) -> bool:
        return self._file.tell() > MOST_TAPE_BYTES

    def put(self, key: str, value: Any) -> None:
        name, body = key.encode(), pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        self._file.write(_HEADER.pack(len(name), len(body)) + name)
        self._file.write(body)

    def get(self, key: str) -> Any:
        if key not in self._places:
            return None
        offset, size = self._places[key]
        self._file.seek(offset)
        return pickle.loads(self._file.read(size))
