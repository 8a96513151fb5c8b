"""Hypothesis, kept behind one module: it draws each example's seed and shrinks a failure."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import hypothesis
import numpy as np
from hypothesis import configuration
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

MOST_SHRINKING_REPLAYS = 32

Cells = tuple[tuple[int, ...], tuple[int, ...]]


def draw_seeds(count: int, seed: int) -> list[int]:
    drawn: list[int] = []

    # Bits, since Hypothesis mixes the constants of whichever modules are loaded into integers.
    @hypothesis.seed(seed)
    @_settings(count, hypothesis.Phase.generate)
    @hypothesis.given(st.lists(st.booleans(), min_size=24, max_size=24))
    def draw(bits: list[bool]) -> None:
        drawn.append(seed ^ sum(bit << place for place, bit in enumerate(bits)))

    with _no_files():
        draw()
    return drawn


def shrink(columns: int, rows: int, fails: Callable[[Cells], bool]) -> Cells:
    """The fewest columns and rows, by number, that are found to fail, given that all of them do.

    Each choice keeps or drops the half that has one bit of its number set, or clear. Hypothesis
    lowers each choice to "drop" in turn, which bisects the columns and the rows.
    """
    best: Cells = (tuple(range(columns)), tuple(range(rows)))
    tried: set[Cells] = set()
    answers: dict[Cells, bool] = {}

    def attempt(cells: Cells) -> bool:
        nonlocal best
        within = tuple(sorted({*cells[0]} & {*best[0]})), tuple(sorted({*cells[1]} & {*best[1]}))
        spent = within in tried or len(tried) >= MOST_SHRINKING_REPLAYS
        if within != best and all(within) and not spent:
            tried.add(within)
            best = within if fails(within) else best
        return within == best

    def still_fails(cells: Cells) -> bool:
        # Hypothesis needs the same answer each time that it asks.
        if cells not in answers:
            answers[cells] = attempt(cells)
        return answers[cells]

    # Most leaks show in any one cell, which spares the search.
    attempt((best[0], (0,)))
    attempt(((0,), best[1]))
    if len(best[0]) + len(best[1]) > 2:
        settings = _settings(200, hypothesis.Phase.generate, hypothesis.Phase.shrink)
        subsets = st.tuples(_subsets(columns), _subsets(len(best[1])))
        with _no_files(), suppress(NoSuchExample):
            hypothesis.find(subsets, still_fails, settings=settings, random=Random(0))
    return best


def _subsets(count: int) -> st.SearchStrategy[tuple[int, ...]]:
    bits = (count - 1).bit_length()

    def kept(choices: tuple[int, ...]) -> tuple[int, ...]:
        numbers = np.arange(count)
        for position, choice in enumerate(choices):
            if not choice:
                bit, side = bits - 1 - position // 2, 1 - position % 2
                numbers = numbers[(numbers >> bit) & 1 != side]
        return tuple(numbers.tolist())

    # Only 0 drops, so that a fresh draw mostly keeps everything.
    return st.tuples(*[st.integers(0, 255)] * (2 * bits)).map(kept)


def _settings(examples: int, *phases: hypothesis.Phase) -> hypothesis.settings:
    # Built on the default profile, so that a test suite's own does not reach in.
    return hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        phases=phases,
        database=None,
        deadline=None,
        verbosity=hypothesis.Verbosity.quiet,
        suppress_health_check=list(hypothesis.HealthCheck),
    )


@contextmanager
def _no_files() -> Iterator[None]:
    """Even with no database, Hypothesis keeps caches in the working directory."""
    home: Path | None = getattr(configuration, "__hypothesis_home_directory", None)
    with TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(home)
