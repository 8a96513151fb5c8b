"""Hands back memory that this process has finished with, so that its workers can have it."""

import ctypes
import gc
import sys

import pyarrow


def release_memory() -> None:
    """Reading and probing a large table leave about three times its size with the allocators."""
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    # Of the C libraries, only glibc has this call.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
