"""Checkpoints: one file for each finished task."""

import os
import pickle
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

# A file ends in its own CRC-32, and the CRC-32 of every such file is this.
_SOUND = 0x2144DF1C


class Store:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self._sound: set[str] = set()

    def path(self, key: str) -> Path:
        return self.folder / f"{key}.task"

    def has(self, key: str) -> bool:
        """A truncated or damaged checkpoint counts as absent, so its task runs again."""
        if key not in self._sound and self.path(key).is_file():
            with self.path(key).open("rb") as file:
                if _checksum(file) == _SOUND and file.tell() > 4:
                    self._sound.add(key)
        return key in self._sound

    def put(self, key: str, write: Callable[[BinaryIO], object]) -> None:
        # A killed run's worker may still be writing the same task as the next run starts.
        unfinished = self.path(key).with_suffix(f".{os.getpid()}.part")
        try:
            with unfinished.open("w+b") as file:
                write(file)
                # Unpickling stops at the pickle's end, so readers need not strip this.
                file.write(_checksum(file).to_bytes(4, "little"))
        except OSError as error:
            unfinished.unlink(missing_ok=True)
            raise OSError(error.errno, error.strerror, str(self.folder)) from error
        unfinished.replace(self.path(key))
        self.trust(key)

    def save(self, key: str, result: Any) -> None:
        self.put(key, lambda file: pickle.dump(result, file, protocol=5))

    def trust(self, key: str) -> None:
        """A checkpoint that this run has just written need not be read to be checked."""
        self._sound.add(key)

    def keep_only(self, keys: set[str]) -> None:
        for path in self.folder.iterdir():
            if path.suffix == ".part" or (path.suffix == ".task" and path.stem not in keys):
                path.unlink()


def _checksum(file: BinaryIO) -> int:
    file.seek(0)
    checksum = 0
    while block := file.read(1 << 20):
        checksum = zlib.crc32(block, checksum)
    return checksum
