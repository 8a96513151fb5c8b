"""Text: from a file's bytes, and for a count or a list."""

from collections.abc import Iterable

from charset_normalizer import CharsetMatch, from_bytes


def decode(data: bytes, encoding: str | None = None) -> CharsetMatch | None:
    """The text with its encoding, or None for bytes that are no text."""
    encodings = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    fitting = from_bytes(data, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)
    # The library ranks by how much a text looks like prose, which tables and specs do not. Bytes
    # that are valid UTF-8 are UTF-8.
    return min(fitting, key=lambda match: match.encoding == "cp1252", default=None)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listed(items: Iterable[object], most: int = 12) -> str:
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} others"]
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
