import json

import numpy as np
import pandas as pd
import pytest

from foldproof.errors import InputError
from foldproof.record.record import Record
from foldproof.record.steps import Location, Step
from foldproof.record.storage import load_record, save_record
from foldproof.spec.loading import load_protocol


@pytest.fixture
def saved(tmp_path, root):
    steps = {
        "a": Step("a", "fit", "model", np.arange(5), ("age",), place="models.boosted"),
        "b": Step("b", "score", "model", np.arange(5), inputs=("a",), place=Location("x", 2, 3)),
        "c": Step("c", "fit", "lost", None),
    }
    protocol = load_protocol(root / "specs" / "quickstart.yaml")
    flow = pd.DataFrame({"reason": ["NA"], "excluded": [0], "remaining": [5]})
    record = Record("run", "study", protocol, steps=steps, tables={"flow": flow})
    save_record(record, tmp_path)
    return record


def test_a_record_comes_back_whole_with_each_row_set_once(saved, tmp_path):
    loaded = load_record(tmp_path)
    assert loaded.protocol == saved.protocol
    assert loaded.steps["a"].rows is loaded.steps["b"].rows
    assert loaded.steps["a"].rows.tolist() == [0, 1, 2, 3, 4]
    assert loaded.steps["b"].place == Location("x", 2, 3)
    assert loaded.steps["c"].rows is None
    pd.testing.assert_frame_equal(loaded.tables["flow"], saved.tables["flow"])


@pytest.mark.parametrize("name", ["record.json", "arrays.npz", "flow.parquet"])
def test_a_truncated_record_is_refused(saved, tmp_path, name):
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:40])
    with pytest.raises(InputError, match="no complete record"):
        load_record(tmp_path)


def test_a_later_format_is_refused(saved, tmp_path):
    (tmp_path / "record.json").write_text(json.dumps({"version": 2}))
    with pytest.raises(InputError, match="upgrade"):
        load_record(tmp_path)
