"""Keeps a replay from changing anything outside its scratch folder.

The overlay redirects the writes that it knows. Python's audit hook refuses the rest, along with
connections and new processes. On Linux the kernel refuses them too, for native code.
"""

from __future__ import annotations

import ctypes
import os
import platform
import shutil
import struct
import sys
import tempfile
from contextlib import suppress
from typing import Any

from .calls import Run
from .overlay import WRITE_FLAGS, Overlay, database_path, earlier_copy

CONNECTIONS = {
    *("socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo"),
    *("socket.gethostbyname", "socket.gethostbyaddr", "webbrowser.open"),
}
PROCESSES = {
    "subprocess.Popen",
    "os.system",
    "os.exec",
    "os.spawn",
    "os.posix_spawn",
    "os.startfile",
}
# Database drivers that connect in native code, out of the audit hook's sight.
DRIVERS = ("psycopg", "pyodbc", "MySQLdb", "_mysql", "oracledb", "cx_Oracle", "pymssql", "mariadb")
LARGEST_DATABASE = 2 << 30

LANDLOCK_CREATE, LANDLOCK_ADD, LANDLOCK_RESTRICT = 444, 445, 446
NO_NEW_PRIVILEGES, SET_SECCOMP = 38, 22
WRITE_FILE, REMOVE_AND_MAKE, REFER, TRUNCATE = 1 << 1, 0x1FF0, 1 << 13, 1 << 14
# For each machine: its audit architecture, and the number of the `socket` system call.
SOCKET_CALLS = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}


def note_changes(run: Run) -> None:
    """In the first run: note what it creates, and keep each SQLite file as it was before."""
    noted: set[str] = set()

    def hook(event: str, args: Any) -> None:
        if event == "open":
            name = args[0] if args[2] & os.O_CREAT else None
        elif event in ("os.mkdir", "sqlite3.connect", "os.rename"):
            name = args[event == "os.rename"]
        else:
            return
        if not isinstance(name, (str, bytes, os.PathLike)):
            return
        name = os.fsdecode(name)
        path = database_path(name) if event == "sqlite3.connect" else os.path.realpath(name)
        if (
            not path
            or path in noted
            or path.startswith(run.plan["earlier"])
            or "__pycache__" in path
        ):
            return
        noted.add(path)
        with suppress(OSError):
            if not os.path.lexists(path):
                run.journal.emit("created", path=path)
            elif event == "sqlite3.connect" and os.path.getsize(path) < LARGEST_DATABASE:
                shutil.copyfile(path, earlier_copy(run.plan["earlier"], path))

    sys.addaudithook(hook)


def confine(run: Run) -> Overlay:
    assert run.replay
    scratch = run.plan["folder"]
    tempfile.tempdir = os.environ["TMPDIR"] = scratch
    sys.dont_write_bytecode = True
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"
    if joblib := sys.modules.get("joblib"):
        joblib.parallel_backend("sequential")
    overlay = Overlay(scratch, run.replay["created"], run.plan["earlier"])
    overlay.install()

    def hook(event: str, args: Any) -> None:
        if event in CONNECTIONS:
            refuse(run, "a connection")
        elif event in PROCESSES:
            refuse(run, "a new process")
        elif event == "open" and args[2] & WRITE_FLAGS and not isinstance(args[0], int):
            if not overlay.busy and not overlay.is_free(os.path.realpath(os.fsdecode(args[0]))):
                refuse(run, "a write that could not be redirected")

    sys.addaudithook(hook)
    run.journal.emit("confined", kernel=sys.platform == "linux" and restrict(scratch))
    return overlay


def refuse(run: Run, what: str) -> None:
    run.journal.emit("refused", what=what)
    raise PermissionError(f"foldproof refuses {what} during a replay")


def restrict(scratch: str) -> bool:
    """Have the kernel refuse sockets, and writes outside a folder. False if it has no Landlock."""
    libc, word = ctypes.CDLL(None, use_errno=True), ctypes.c_long
    libc.prctl(NO_NEW_PRIVILEGES, word(1), word(0), word(0), word(0))
    _refuse_sockets(libc)
    version = libc.syscall(LANDLOCK_CREATE, None, word(0), word(1))
    if version < 1:
        return False
    rights = (
        WRITE_FILE
        | REMOVE_AND_MAKE
        | (REFER if version > 1 else 0)
        | (TRUNCATE if version > 2 else 0)
    )
    rules = libc.syscall(LANDLOCK_CREATE, struct.pack("Q", rights), word(8), word(0))
    for path, allowed in ((scratch, rights), (os.devnull, rights & (WRITE_FILE | TRUNCATE))):
        handle = os.open(path, os.O_PATH)
        libc.syscall(
            LANDLOCK_ADD, word(rules), word(1), struct.pack("=Qi", allowed, handle), word(0)
        )
        os.close(handle)
    restricted = libc.syscall(LANDLOCK_RESTRICT, word(rules), word(0)) == 0
    os.close(rules)
    return bool(restricted)


def _refuse_sockets(libc: Any) -> None:
    if platform.machine() not in SOCKET_CALLS:
        return
    architecture, socket_call = SOCKET_CALLS[platform.machine()]
    load, jump_if_equal, give = 0x20, 0x15, 0x06
    program = [
        (load, 0, 0, 4),
        (jump_if_equal, 0, 3, architecture),
        (load, 0, 0, 0),
        (jump_if_equal, 0, 1, socket_call),
        (give, 0, 0, 0x00050000 | 13),  # Fail with EACCES.
        (give, 0, 0, 0x7FFF0000),  # Allow.
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    libc.prctl(SET_SECCOMP, ctypes.c_long(2), header, ctypes.c_long(0), ctypes.c_long(0))
