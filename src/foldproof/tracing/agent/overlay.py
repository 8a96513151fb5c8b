"""In a replay, sends every write to a scratch copy, and reads it back from there."""

from __future__ import annotations

import builtins
import functools
import hashlib
import io
import os
import shutil
import sys
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote, urlsplit

COPIES = "files"
WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# Libraries that open files in native code: module, function, the path's position and names, mode.
# "w" replaces the file, "r" reads it, and "+" may do either.
NATIVE = [
    ("pandas", "DataFrame.to_parquet DataFrame.to_feather DataFrame.to_orc", 1, "path", "w"),
    ("pandas", "read_parquet read_feather read_orc", 0, "path", "r"),
    ("pyarrow", "OSFile memory_map output_stream", 0, "path source", "+"),
    ("pyarrow.parquet", "write_table write_to_dataset", 1, "where root_path", "w"),
    ("pyarrow.parquet", "ParquetWriter.__init__", 1, "where", "w"),
    ("pyarrow.parquet", "read_table", 0, "source", "r"),
    ("pyarrow.feather", "write_feather", 1, "dest", "w"),
    ("pyarrow.feather", "read_table read_feather", 0, "source", "r"),
    ("pyarrow.csv", "write_csv", 1, "output_file", "w"),
    ("pyarrow.orc", "write_table", 1, "where", "w"),
    ("pyarrow.dataset", "write_dataset", 1, "base_dir", "w"),
    ("pyarrow.ipc", "new_file new_stream", 0, "sink", "w"),
    ("xgboost", "Booster.save_model DMatrix.save_binary", 1, "fname", "w"),
    ("xgboost", "Booster.load_model", 1, "fname", "r"),
    ("lightgbm", "Booster.save_model Dataset.save_binary", 1, "filename", "w"),
    ("h5py", "File.__init__", 1, "name", "+"),
    ("tables", "open_file", 0, "filename", "+"),
    ("duckdb", "connect", 0, "database", "+"),
    ("sqlite3", "connect", 0, "database", "+"),
    ("sqlite3.dbapi2", "connect", 0, "database", "+"),
    ("torch", "save", 1, "f", "w"),
    ("pyreadstat", "write_sav write_dta write_xport", 1, "dst_path", "w"),
    ("polars", "DataFrame.write_csv DataFrame.write_parquet DataFrame.write_ipc", 1, "file", "w"),
]


def database_path(name: str) -> str:
    """The file behind a SQLite name, or "" for one in memory."""
    if name.startswith("file:"):
        return "" if "mode=memory" in name else database_path(unquote(urlsplit(name).path))
    return "" if name in ("", ":memory:") else os.path.realpath(name)


def earlier_copy(folder: str, path: str) -> str:
    return os.path.join(folder, hashlib.sha256(os.fsencode(path)).hexdigest())


class Overlay:
    def __init__(self, scratch: str, created: list[str], earlier: str) -> None:
        self.scratch, self.earlier = os.path.realpath(scratch), earlier
        # What the first run made did not exist when it started, so it does not for a replay.
        self.hidden = set(created)
        self.moved: set[str] = set()
        self.busy = False
        self._pending = list(NATIVE)

    def is_free(self, path: str) -> bool:
        """Scratch files and the null device may be written as they are."""
        return path == os.devnull or f"{path}{os.sep}".startswith(self.scratch + os.sep)

    def place(self, name: Any, mode: str) -> Any:
        """Where to open a file: to read ("r"), replace ("w"), change ("+") or remove it ("-")."""
        if self.busy or not isinstance(name, (str, bytes, os.PathLike)):
            return name
        self.busy = True
        try:
            return self._place(name, os.path.realpath(os.fsdecode(name)), mode)
        finally:
            self.busy = False

    def _place(self, name: Any, path: str, mode: str) -> Any:
        if self.is_free(path):
            return name
        if path.startswith(("/dev/std", "/dev/tty", "/dev/fd/", "/proc/")):
            return name if mode == "r" else os.devnull
        copy = os.path.join(self.scratch, COPIES, path.replace(":", "").lstrip(os.sep))
        if mode == "r":
            known = self.moved | self.hidden if self.moved or self.hidden else ()
            inside = any(path == one or path.startswith(one + os.sep) for one in known)
            return copy if inside else name
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        if mode == "+" and path not in self.moved and path not in self.hidden:
            before = earlier_copy(self.earlier, path)
            if os.path.isfile(source := before if os.path.isfile(before) else path):
                shutil.copyfile(source, copy)
        self.moved.add(path)
        return copy

    def install(self) -> None:
        real_open, real_os_open, real_import = io.open, os.open, builtins.__import__

        @functools.wraps(real_open)
        def open_file(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
            how = "w" if "w" in mode or "x" in mode else "+" if "a" in mode or "+" in mode else "r"
            return real_open(self.place(file, how), mode, *args, **kwargs)

        def open_descriptor(path: Any, flags: int, *args: Any, **kwargs: Any) -> int:
            if kwargs.get("dir_fd") is None:
                how = (
                    "w" if flags & (os.O_TRUNC | os.O_EXCL) else "+" if flags & WRITE_FLAGS else "r"
                )
                path = self.place(path, how)
            return real_os_open(path, flags, *args, **kwargs)

        def import_module(*args: Any, **kwargs: Any) -> Any:
            loaded = len(sys.modules)
            module = real_import(*args, **kwargs)
            if len(sys.modules) != loaded:
                self._patch_native()
            return module

        builtins.open = io.open = open_file
        os.open, builtins.__import__ = open_descriptor, import_module
        for module, name in (("bz2", "_builtin_open"), ("tarfile", "bltn_open")):
            if module in sys.modules:
                setattr(sys.modules[module], name, open_file)
        self._patch_folders()
        self._patch_native()

    def _patch_folders(self) -> None:
        for name in ("stat", "lstat", "listdir", "scandir", "access", "chdir"):
            setattr(os, name, self._redirected(getattr(os, name), 0, ["path"], "r"))
        for name in ("chmod", "utime", "chown", "truncate"):
            if hasattr(os, name):
                setattr(
                    os, name, self._lenient(self._redirected(getattr(os, name), 0, ["path"], "+"))
                )
        for owner, name in ((os, "remove"), (os, "unlink"), (os, "rmdir"), (shutil, "rmtree")):
            setattr(
                owner, name, self._lenient(self._redirected(getattr(owner, name), 0, ["path"], "-"))
            )
        for name in ("rename", "replace"):
            moving = self._redirected(
                self._redirected(getattr(os, name), 1, ["dst"], "w"), 0, ["src"], "+"
            )
            setattr(os, name, self._lenient(moving))
        for name in ("link", "symlink"):
            setattr(os, name, self._redirected(shutil.copyfile, 1, ["dst"], "w"))
        real_mkdir = os.mkdir

        def mkdir(path: Any, *args: Any, **kwargs: Any) -> None:
            if self.busy or self.is_free(os.path.realpath(os.fsdecode(path))):
                return real_mkdir(path, *args, **kwargs)
            if os.path.exists(path):
                raise FileExistsError(17, os.strerror(17), os.fspath(path))
            return os.makedirs(self.place(path, "w"), exist_ok=True)

        os.mkdir = mkdir

    def _lenient(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """The user's own file has no scratch copy to remove, or the first run has removed it."""

        def lenient(*args: Any, **kwargs: Any) -> None:
            try:
                function(*args, **kwargs)
            except FileNotFoundError:
                return

        return lenient

    def _redirected(self, function: Any, position: int, names: list[str], mode: str) -> Any:
        @functools.wraps(function, updated=())
        def redirected(*args: Any, **kwargs: Any) -> Any:
            given = list(args)
            if kwargs.get("dir_fd") is None:
                if position < len(given):
                    given[position] = self._name(given[position], mode, "database" in names)
                for name in set(names) & set(kwargs):
                    kwargs[name] = self._name(kwargs[name], mode, "database" in names)
            return function(*given, **kwargs)

        return redirected

    def _name(self, name: Any, mode: str, database: bool) -> Any:
        if database and isinstance(name, (str, os.PathLike)):
            return self.place(path, mode) if (path := database_path(os.fspath(name))) else name
        return self.place(name, mode)

    def _patch_native(self) -> None:
        for entry in list(self._pending):
            module = sys.modules.get(entry[0])
            if module is None or getattr(module.__spec__, "_initializing", False):
                continue
            self._pending.remove(entry)
            for dotted in entry[1].split():
                holder, _, name = dotted.rpartition(".")
                owner = getattr(module, holder, None) if holder else module
                function = getattr(owner, name, None)
                if function is not None and not isinstance(function, type):
                    setattr(
                        owner,
                        name,
                        self._redirected(function, entry[2], entry[3].split(), entry[4]),
                    )
