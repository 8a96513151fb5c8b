"""Checkpoints: one file for each finished task."""

import zlib
from pathlib import Path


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
            data = memoryview(self.path(key).read_bytes())
            if len(data) > 4 and _checksum(data[:-4]) == data[-4:]:
                self._sound.add(key)
        return key in self._sound

    def put(self, key: str, pickled: bytes | memoryview) -> None:
        unfinished = self.path(key).with_suffix(".part")
        try:
            with unfinished.open("wb") as file:
                file.write(pickled)
                # Unpickling stops at the pickle's end, so readers need not strip this.
                file.write(_checksum(pickled))
        except OSError as error:
            unfinished.unlink(missing_ok=True)
            raise OSError(error.errno, error.strerror, str(self.folder)) from error
        unfinished.replace(self.path(key))
        self._sound.add(key)

    def keep_only(self, keys: set[str]) -> None:
        for path in self.folder.iterdir():
            if path.suffix == ".part" or (path.suffix == ".task" and path.stem not in keys):
                path.unlink()


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(4)
