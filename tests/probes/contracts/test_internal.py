import numpy as np
import pandas as pd
import pytest

from foldproof.probes.contracts.internal import BrokenContract
from foldproof.probes.contracts.model_input import validate_model_input
from foldproof.probes.contracts.outputs import TABLES, validate_tables


@pytest.mark.parametrize("values", [[1.0, np.nan], [1.0, np.inf], ["secret", "x"]])
def test_model_input(values):
    with pytest.raises(BrokenContract, match=": dose fails") as failure:
        validate_model_input(pd.DataFrame({"age": [1.0, 2.0], "dose": values}), False)
    assert "secret" not in str(failure.value)


def test_a_model_may_accept_missing_values_but_never_no_columns():
    validate_model_input(pd.DataFrame({"dose": [1.0, np.nan]}), True)
    with pytest.raises(BrokenContract, match="0 columns"):
        validate_model_input(pd.DataFrame(index=[1, 2]), True)


def table(name, **changes):
    return pd.DataFrame(dict.fromkeys(TABLES[name], [0, 1])).assign(**changes)


def test_sound_tables_pass():
    validate_tables({name: table(name) for name in TABLES})


@pytest.mark.parametrize(
    ("name", "broken"),
    [
        ("flow", table("flow", excluded=-1)),
        ("flow", table("flow").drop(columns="reason")),
        ("flow", table("flow", row=1)),
        ("metrics", table("metrics").iloc[[0, 0]]),
        ("metrics", table("metrics", low=2)),
        ("predictions", table("predictions", p0=0.7, p1=0.7)),
        ("predictions", table("predictions", p0=-0.2, p1=1.2)),
    ],
)
def test_broken_tables(name, broken):
    with pytest.raises(BrokenContract, match=name):
        validate_tables({name: broken})
