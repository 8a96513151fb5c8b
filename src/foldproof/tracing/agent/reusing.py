"""Spares a replay the fits that it need not repeat, and keeps its random draws in step."""

from __future__ import annotations

import io
import pickle
import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from . import deriving
from .calls import MOST_TAPED, Call, Handler
from .estimators import is_estimator, is_keras, members
from .flows import Column, Tag
from .values import is_a, kind, np

# Seconds past which a transformer that no watched step needs is not fitted again.
SLOW = 0.5
DRAWS = {"permutation", "choice", "randint", "integers", "sample", "choices", "shuffle"}


def reusing(
    call: Call,
    estimator: Any,
    layout: Any,
    content: Any,
    run: Callable[[], Any],
    model: bool = True,
) -> Callable[[], Any]:
    """`run`, or its taped outcome if its input is as it was, or if nothing watched needs it."""
    replay, shared = call.run.replay, list(members(estimator))

    def first() -> Any:
        started = time.perf_counter()
        result = run()
        slow = time.perf_counter() - started > SLOW
        with suppress(Exception):
            call.record(_random_state(), ":random")
            if not call.run.tape.full:
                call.record((layout, content, slow, _freeze(estimator, shared, result)), ":fit")
        return result

    def again() -> Any:
        assert replay
        taped, result = call.taped(":fit"), None
        if taped and taped[0] == layout:
            idle = call.key not in replay["needed"] and (model or taped[2])
            if taped[1] == content or idle:
                with suppress(Exception):
                    result = [_thaw(estimator, shared, taped[3])]
        try:
            result = result or [run()]
        except Exception:
            # What a watched fit was handed is the answer, even if it cannot be fitted.
            if call.key not in replay["awaited"] or (taped and taped[:2] == (layout, content)):
                raise
            result = [estimator]
        if state := call.taped(":random"):
            random.setstate(state[0])
            np.random.set_state(state[1])
        return result[0]

    return call.quietly(again if replay else first)


def _random_state() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state()


def _freeze(estimator: Any, shared: list[Any], result: Any) -> Any:
    if is_keras(estimator):
        return estimator.get_weights(), result.history, result.epoch
    # The script holds the members of a pipeline too, so they are filled in, never replaced.
    numbers, buffer = {id(member): n for n, member in enumerate(shared)}, io.BytesIO()

    class Pickler(pickle.Pickler):
        def persistent_id(self, value: Any) -> int | None:
            return numbers.get(id(value))

    states = [vars(member) if is_estimator(member) else None for member in shared]
    Pickler(buffer, pickle.HIGHEST_PROTOCOL).dump((states, result))
    return buffer.getvalue()


def _thaw(estimator: Any, shared: list[Any], frozen: Any) -> Any:
    if is_keras(estimator):
        estimator.set_weights(frozen[0])
        history = estimator.history = sys.modules["keras"].callbacks.History()
        history.history, history.epoch = frozen[1:]
        return history

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, number: int) -> Any:
            return shared[number]

    states, result = Unpickler(io.BytesIO(frozen)).load()
    for member, state in zip(shared, states):
        if state is not None:
            vars(member).update(state)
    return result


def seeded(call: Call) -> Handler:
    """A generator that nobody seeded gets a seed that is random for each trace."""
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
