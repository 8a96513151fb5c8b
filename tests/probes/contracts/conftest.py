import pytest
import yaml

from foldproof.data.loading import load_cohort
from foldproof.probes.contracts import check_contract
from foldproof.record.record import Record
from foldproof.spec.loading import load_protocol

COLUMNS = {
    "age": {"type": "integer", "min": 18, "max": 100, "max_missing": 0, "name_in_file": "Age"},
    "weight": {"type": "number", "min": 30, "max_missing": 0.1, "unit": "kg"},
    "sex": {"type": "binary", "levels": ["f", "m"]},
    "stage": {"type": "ordinal", "levels": [1, 2, 3]},
}


class Study:
    """Twenty sound rows; `cells` changes some, by file line and header."""

    def __init__(self, folder):
        self.folder, self.spec, self.file = folder, folder / "spec.yaml", folder / "data.csv"

    def write(self, cells=None, splits=None, **data):
        header = ["id", "Age", "weight", "sex", "stage", "died"]
        rows = [[i + 1, 40 + i, 60.5 + i, "fm"[i % 2], 1 + i % 3, i % 2] for i in range(20)]
        for (line, name), value in (cells or {}).items():
            rows[line - 2][header.index(name)] = value
        self.file.write_text("\n".join(",".join(map(str, row)) for row in [header, *rows]))
        spec = {
            "title": "Deaths",
            "data": {"file": "data.csv", "id": "id", "columns": COLUMNS, **data},
            "outcome": {"column": "died", "kind": "binary", "classes": [0, 1]},
            "predictors": {"primary": {"columns": ["age", "weight"]}},
            "splits": {"cv": {"kind": "folds"}, **(splits or {})},
            "models": {"logistic": {"kind": "regression"}},
        }
        self.spec.write_text(yaml.safe_dump(spec))
        return self

    def check(self, simulate=False):
        protocol = load_protocol(self.spec)
        record = Record("check", str(self.spec), protocol)
        check_contract(protocol, load_cohort(protocol, simulate=simulate), record)
        return record


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)
