import numpy as np
import pandas as pd
import pytest

from foldproof.data.fingerprint import fingerprint
from foldproof.data.reading import read_table


def of(frame):
    return fingerprint(read_table(frame).frame)


def test_stored_fingerprints_stay_valid():
    frame = pd.DataFrame({"x": [0.1, None], "y": ["é", "b"], "z": ["2024-01-31", None]})
    assert of(frame) == "sha256:9ebfe57214662930fac894d264d8a8f95bec1f7ee205ce3d9ac4251a900d40ad"


@pytest.mark.parametrize(
    "resave",
    [
        lambda t: t.iloc[:, ::-1],
        lambda t: t.rename(columns=str.upper),
        lambda t: t.assign(town=t["town"].mask(t.index == 0, t["town"].str.upper() + " ")),
        lambda t: t.assign(weight=np.nextafter(t["weight"], 0)),
        lambda t: t.astype({"age": "Int16", "weight": "float32", "town": "category"}),
    ],
)
def test_spelling_does_not_move_it(resave, patients):
    assert of(resave(patients)) == of(patients)


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t[::-1],
        lambda t: t[:-1],
        lambda t: t.drop(columns="age"),
        lambda t: t.rename(columns={"age": "weight", "weight": "age"}),
        lambda t: t.assign(weight=t["weight"] + 1e-6 * (t.index == 0)),
        lambda t: t.assign(weight=t["weight"].fillna(0)),
        lambda t: t.assign(died=t["died"].map({"no": "yes", "yes": "no"})),
        lambda t: t.assign(seen=t["seen"] + pd.Timedelta(seconds=1)),
    ],
)
def test_any_change_of_value_or_order_does(change, patients):
    assert of(change(patients)) != of(patients)
