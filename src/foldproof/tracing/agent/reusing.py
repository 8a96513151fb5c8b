"""Spares a replay the fits that it need not repeat."""

from __future__ import annotations

import io
import pickle
import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .calls import Call
from .estimators import is_estimator, is_keras, members
from .values import np

# Seconds past which a transformer that no watched step needs is not fitted again.
SLOW = 0.5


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
