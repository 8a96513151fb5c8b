"""Holds still in a replay what the first run drew, dealt into folds, listed or was told."""

from __future__ import annotations

import random
import sys
from collections import Counter
from typing import Any

from . import deriving
from .calls import MOST_TAPED, Call, Handler
from .flows import Column, Tag
from .values import is_a, kind, np

DRAWS = {"permutation", "choice", "randint", "integers", "sample", "choices", "shuffle"}


def seed_numpy(seed: int, under_way: list[Call]) -> None:
    """What nobody seeds gets a seed that is random for each trace, and alike in its replays."""
    drawn: Counter[str] = Counter()

    def entropy(bits: int) -> int:
        key = under_way[-1].key if under_way else ""
        drawn[key] += 1
        return random.Random(f"{seed}{key}/{drawn[key]}").getrandbits(bits)

    np.random.seed(seed)
    if module := sys.modules.get("numpy.random.bit_generator"):
        vars(module)["randbits"] = entropy


def seeded(call: Call) -> Handler:
    """The same for a `random.Random` that nobody seeded."""
    seed = random.Random(f"{call.run.plan['seed']}{call.key}").getrandbits(32)
    return (yield lambda: call.function(seed))


def answer(call: Call) -> Handler:
    """What was typed at a prompt is not asked for again."""
    taped = call.taped()
    result = yield call.plain if taped is None else lambda: taped
    call.record(result)
    return result


def draw(call: Call) -> Handler:
    """Positions drawn at random, as for a split by hand, are drawn alike in a replay."""
    first = call.args[0].value if call.args else None
    taped = call.taped()
    result = yield call.plain
    drawn: Any = first if call.name == "shuffle" else result
    whole = (
        getattr(getattr(drawn, "dtype", None), "kind", "") in "iu"
        if kind(drawn) == "array"
        else (kind(drawn) == "list" and len(drawn) > 0 and isinstance(drawn[0], int))
    )
    if whole and call.occurrence <= MOST_TAPED:
        call.record(drawn)
        if taped is not None and call.name != "shuffle":
            result = drawn = taped
        elif taped is not None and len(taped) == len(drawn):
            drawn[:] = taped
    if call.name in ("permutation", "shuffle", "sample") or any(a.nodes() for a in call.args):
        node = call.join(call.args, random=call.site)
        call.run.tags.set(drawn, Tag([Column(node)]))
    else:
        deriving.derive(call, drawn)
        if tag := call.run.tags.get(drawn):
            tag.columns = [Column(call.node(tag.nodes, random=call.site), tag.origin)]
    return result


def folds(call: Call) -> Handler:
    """A splitter's folds, which would otherwise move with the outcomes that stratify them."""
    result = yield call.plain

    tag = Tag([Column(call.node((), splitter=call.site))])

    def held_still() -> Any:
        for number, fold in enumerate(result):
            if (taped := call.taped(f":{number}")) is None:
                call.record(fold, f":{number}")
            fold = fold if taped is None else taped
            for side in fold:
                call.run.tags.set(side, tag)
            yield fold

    return held_still() if is_a(result, "generator") else result


def vocabulary(call: Call) -> Handler:
    """`unique` and `factorize` list levels as they first appear, which an edit must not alter."""
    source = call.receiver or call.args[0]
    call.keys = source.origin()
    taped = call.taped()
    result = yield call.plain
    if call.occurrence <= MOST_TAPED and call.home.startswith("pandas"):
        call.record(result[1] if call.name == "factorize" else result)
        if taped is not None and call.name == "factorize":
            result = sys.modules["pandas"].Index(taped).get_indexer(source.value), taped
        elif taped is not None:
            result = taped
    deriving.derive(call, result)
    return result
