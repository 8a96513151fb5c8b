"""The properties against hand-written replays."""

import numpy as np
import pandas as pd
import pytest

from foldproof.probes.properties.drawing import MOST_SHRINKING_REPLAYS, draw_seeds, shrink
from foldproof.probes.properties.scene import Scene, Seen
from foldproof.probes.properties.suite import ReplayFailed, check_properties

TABLE = pd.DataFrame(np.random.default_rng(0).normal(50, 10, (60, 9)), columns=list("abcdefghi"))
TRAINING, HELD_OUT = np.arange(40), np.arange(40, 60)


def checked(prepare, dropped=()):
    def replay(table, outcome):
        values = prepare(table).to_numpy()
        sides = (("training", TRAINING), ("held-out", HELD_OUT))
        return [
            Seen(side, side, "preprocess", values[rows], rows, decisive=True)
            for side, rows in sides
        ]

    outcome = pd.Series(np.arange(60) % 2)
    kept = tuple(name for name in TABLE if name not in dropped)
    scene = Scene(TABLE, outcome, np.arange(60) + 400, TRAINING, HELD_OUT, kept, dropped, replay)
    return {replay.property: replay for replay in check_properties(scene, examples=4)}


def test_a_failure_shrinks_to_the_one_cell_that_leaks():
    (example,) = checked(lambda t: t.assign(a=t.a + t.g[51]))["held-out-predictors"].counterexamples
    assert example.witness == "changing g in held-out row 452 changed 40 training values"


def test_each_dropped_column_that_is_used_gets_a_witness():
    replay = checked(lambda t: (t.a + t.h * t.i).to_frame(), ("g", "h", "i"))["dropped-columns"]
    assert sorted(example.column for example in replay.counterexamples) == ["h", "i"]


@pytest.mark.parametrize(("dtype", "noise"), [("float64", 1e-14), ("float32", 3e-7)])
def test_rounding_that_depends_on_the_batch_is_no_leak(dtype, noise):
    replays = checked(lambda t: (t * (1 + noise * np.sin(t.sum().sum()))).astype(dtype))
    assert replays["other-rows"].status == replays["held-out-predictors"].status == "held"


def test_a_step_that_refuses_new_extremes_is_tried_within_the_range():
    def strict(table):
        assert (table.max() <= TABLE.max()).all()
        return table - table.mean()

    assert checked(strict)["held-out-predictors"].status == "violated"


def test_a_step_that_refuses_every_change_is_unverified_and_its_message_is_not_kept():
    def brittle(table):
        if not table.equals(TABLE):
            raise ValueError("the value 123.456")
        return table

    replay = checked(brittle)["held-out-predictors"]
    assert (replay.status, replay.reason) == (
        "unverified",
        "the pipeline raised ValueError on changed rows",
    )
    with pytest.raises(ReplayFailed):
        checked(lambda table: table["z"])


def test_drift_that_begins_after_the_first_runs_is_unverified_and_not_a_leak():
    calls = []

    def drifting(table):
        calls.append(1)
        return table + max(len(calls), 3)

    assert checked(drifting)["held-out-predictors"].status == "unverified"


def test_drawing_is_seeded_bounded_and_leaves_no_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tries = []
    _, rows = shrink(500, 150, lambda cells: tries.append(cells) or len(cells[1]) > 40)
    assert 40 < len(rows) < 150
    assert len(tries) <= MOST_SHRINKING_REPLAYS
    assert draw_seeds(10, 1) == draw_seeds(10, 1) != draw_seeds(10, 2)
    assert not list(tmp_path.iterdir())
