"""When a process tidies its memory."""

import atexit
import gc
import sys


def collect_seldom() -> None:
    """For our own processes: seeking cycles as libraries load, and at exit, costs a second."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def release_memory() -> None:
    """Reading and probing a large table leave about three times its size with the allocators."""
    import ctypes

    import pyarrow

    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    # Of the C libraries, only glibc has this call.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
