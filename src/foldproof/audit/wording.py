"""Counts and lists in sentences."""

from collections.abc import Iterable

from foldproof.text import counted

__all__ = ["counted", "listed"]


def listed(names: Iterable[str], most: int = 6) -> str:
    words = list(dict.fromkeys(names))
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
