"""Bad input, told with its place and its remedy. The command line exits 2 on these."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


@dataclass(frozen=True)
class Problem:
    message: str
    remedy: str = ""
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        lines = [f"error: {self.message}"]
        if self.file:
            lines.append(f"  --> {self.file}" + (f":{self.line}" if self.line else ""))
        if self.remedy:
            lines.append(f"   = fix: {self.remedy}")
        return "\n".join(lines)


class InputError(Exception):
    """Every problem found in a spec, a data file or a call."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.problems))


def suggest(name: str, known: Iterable[str]) -> str:
    """A remedy for an unknown name: the nearest known one, or else the first few."""
    names = list(known)
    folded = {option.casefold(): option for option in names}
    if near := get_close_matches(name.casefold(), folded, n=1):
        return f"did you mean {folded[near[0]]!r}?"
    return "use one of " + ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")
