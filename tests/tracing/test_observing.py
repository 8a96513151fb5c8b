import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from foldproof.errors import InputError
from foldproof.spec.loading import load_protocol
from foldproof.tracing.interpreter import Interpreter

READ = 'df = pd.read_csv("cohort.csv")\n'
LEAK = READ + 'df["age"] = df.age - df.age.mean()\n'


def test_rows_keep_their_identity(traced, folder):
    result = traced("""
        df = pd.read_csv("cohort.csv")
        sites = pd.DataFrame({"site": list("EDCB"), "size": [1, 2, 3, 4]})
        df = df[df.age > 40].sample(frac=1, ignore_index=True).merge(sites, on="site")
        df.sort_values("sbp", inplace=True, ignore_index=True)
        df = pd.concat([df.tail(100), df.head(300)]).dropna().reset_index(drop=True)
        table = df[["patient_id", "age", "size", "event"]].to_numpy()[::-1].copy()
        np.random.shuffle(table)
        train, test = np.split(table, [150])
        model = LogisticRegression().fit(train[:, 1:3], train[:, 3])
        model.score(test[:, 1:3], test[:, 3])
        np.savez("ids", fit=train[:, 0], score=test[:, 0])
    """)
    ids, truth = pd.read_csv("cohort.csv").patient_id.to_numpy(), np.load("ids.npz")
    for kind in ("fit", "score"):
        assert ids[result.step(kind).rows].tolist() == truth[kind].tolist()
    assert result.record.target.column == "event"
    assert "age" in result.step("fit").columns
    assert result.audit.exit_code == 0


def test_the_first_run_behaves_as_the_bare_script(traced, folder):
    result = traced(
        '''
        """A docstring."""
        from __future__ import annotations
        import json, sys
        import numpy as np, pandas as pd
        from sklearn.model_selection import train_test_split
        np.random.seed(1)
        log = []
        def note(value):
            "Its own docstring."
            log.append(value)
            return value
        class Base:
            __hidden = 2
            def size(self, *parts, **named):
                self.__own = self.__hidden + len(parts)
                return self.__own
        class Child(Base):
            twice = [n * 2 for n in range(3)]
            def size(self, /, *parts):
                return super().size(*parts, self_=1) + 1
        def count():
            total = 0
            def add(step=1):
                nonlocal total
                total += step
                yield total
            return [next(add(n)) for n in range(400)][-1], sorted(locals())
        box = {"a": [1, 2, 3]}
        box[note("a")][note(0)] += note(5)
        box["b"], (box["c"], rest) = alias = note(1), (2, 3)
        box["a"][1:] = [y for x in (1, 2) if (y := x * 2)]
        try:
            note(1) / 0
        except ZeroDivisionError:
            note(f"{box['a'][0]:>{3}}" if 1 < 2 < 3 else None)
        df, limit = pd.read_csv("cohort.csv"), 60
        df = df.query("age > @limit").merge(df[["patient_id", "sex"]], on="patient_id")
        df.loc[df.age > 80, "age"] -= 1
        train, test = train_test_split(df)
        facts = [__doc__, note.__doc__, __name__, sys.argv[1:], Child().size(1), Child.twice]
        facts += [count(), log, box, list(df), int(train.age.sum()), test.index[:5].tolist()]
        facts.append(np.random.rand())
        open("first.json", "w").write(json.dumps(facts))
        unclosed = open("out.json", "w")
        unclosed.write(open("first.json").read())
        ''',
        imports="",
        args=["--n", "3"],
    )
    observed = (folder / "out.json").read_text()
    subprocess.run([sys.executable, "analysis.py", "--n", "3"], check=True)
    assert observed == (folder / "out.json").read_text()
    assert "no fit was observed" in result.doubts


def test_a_helper_module_has_its_own_lines(traced, folder, clean_ending):
    (folder / "tools.py").write_text("def centred(column):\n    return column - column.mean()\n")
    result = traced(READ + "import tools\ndf['age'] = tools.centred(df.age)\n" + clean_ending)
    (finding,) = result.audit.findings
    assert (finding.location.file, finding.location.line) == ("tools.py", 2)
    assert finding.evidence["values_moved"] == 675


def test_a_notebook(traced, folder, clean_ending):
    cells = [
        "# A title",
        "%matplotlib inline\n!pip install nothing\nimport pandas as pd\n"
        "from google.colab import drive\ndrive.mount('/content/drive')\n"
        "from sklearn.linear_model import LogisticRegression\n"
        "from sklearn.model_selection import train_test_split\nodd = (7\n% 2)",
        "%%bash\nexit 1",
        "%%time\ndf = pd.read_csv('/content/cohort.csv')\ndf['age'] /= df.age.max() * odd\ndf",
        clean_ending,
    ]
    result = traced(cells, paths={"/content/": folder})
    (finding,) = result.audit.findings
    assert (finding.location.cell, finding.location.line) == (4, 3)
    assert "cell 2 line 1, cell 2 line 2, cell 3 line 1" in result.audit.notes[0]
    assert "--map-path" in traced(cells).doubts


def test_a_script_that_fails_keeps_its_findings(traced, clean_ending):
    result = traced(LEAK + clean_ending + "raise KeyError('patient 10412')")
    assert result.errors == [("preprocessing-not-nested", 6)]
    assert "KeyError at analysis.py:11" in result.doubts
    assert "10412" not in repr(result.audit)


def test_a_script_that_dies_keeps_its_findings(traced, clean_ending):
    result = traced(LEAK + clean_ending + "import os; os._exit(9)")
    assert result.errors == [("preprocessing-not-nested", 6)]
    assert "died" in result.doubts


def test_the_time_limit(traced):
    with Interpreter() as own:
        result = traced("while True: pass", imports="", interpreter=own, timeout=0.5)
    assert result.audit.exit_code == 3
    assert "--timeout" in result.doubts


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("print(df.age.mean())", "no fit was observed"),
        ("LogisticRegression().fit(df[['age']], df.event)", "no score was observed"),
        (
            "import json\nX = json.loads(json.dumps(np.log(df[['age']]).values.tolist()[:15]))\n"
            "LogisticRegression().fit(X, [0, 1, 1] * 5).score(X, [0, 1, 1] * 5)",
            "could be traced",
        ),
        (
            "class Cox:\n    fit = staticmethod(len)\n    predict_hazard = None\nCox().fit(df)",
            "not yet understood (Cox)",
        ),
        (
            "class Cox:\n    fit = dict\n    predict_hazard = None\nCox().fit(df=df)",
            "not yet understood (Cox)",
        ),
        (
            "import os\nif not os.fork():\n    LogisticRegression().fit(df[['age']], df.event)\n"
            "    os._exit(0)\nos.wait()",
            "another thread or process",
        ),
    ],
)
def test_what_was_not_seen_is_no_pass(traced, source, cause):
    result = traced(READ + source)
    assert result.audit.exit_code == 3
    assert cause in result.doubts


def test_a_fault_in_the_analysis_is_no_pass(traced, clean_ending, monkeypatch):
    monkeypatch.setattr("foldproof.tracing.producer.Choices", None)
    assert "the analysis failed (TypeError)" in traced(READ + clean_ending).doubts


def test_a_statistic_that_goes_through_a_file_is_followed(traced, folder, clean_ending):
    (folder / "summary.csv").write_text("from an earlier run")
    saved = "df[['age']].describe().to_csv('summary.csv')\n"
    used = "df['age'] -= pd.read_csv('summary.csv', index_col=0).age['mean']\n"
    assert traced(READ + saved + used + clean_ending).errors == [("preprocessing-not-nested", 6)]


def test_parts_of_one_file_are_different_rows(traced, folder):
    table = pd.read_csv("cohort.csv")
    X, y = table[["age", "sbp"]].to_numpy(), table.event.to_numpy()
    np.savez("halves", a=X[:450], b=X[450:], ya=y[:450], yb=y[450:])
    result = traced("""
        halves = np.load("halves.npz")
        LogisticRegression().fit(halves["a"], halves["ya"]).score(halves["b"], halves["yb"])
    """)
    assert (result.errors, result.doubts) == ([], "")


def test_input_that_varies_by_itself_is_not_called_a_leak(traced, clean_ending):
    result = traced(READ + "import os\ndf['age'] += os.getpid() % 1000 / 100\n" + clean_ending)
    assert result.errors == []
    assert "two unchanged runs" in result.doubts


def test_a_script_that_rejects_new_extremes_is_replayed_within_its_range(traced, clean_ending):
    result = traced(READ + "assert df.age.max() < 90\ndf['age'] -= df.age.mean()\n" + clean_ending)
    assert result.errors == [("preprocessing-not-nested", 7)]


def test_replays_reuse_fits(traced, folder):
    # An installed estimator that fails unless it can write a file, which no replay can.
    package = folder / "site-packages"
    package.mkdir()
    (package / "counted.py").write_text(
        "import io\nfrom sklearn.linear_model import LogisticRegression\n"
        "class Counted(LogisticRegression):\n"
        "    def fit(self, X, y):\n"
        "        io.FileIO('fits', 'a').write(b'.')\n"
        "        return super().fit(X, y)\n"
    )
    result = traced("""
        import sys
        sys.path.append("site-packages")
        from counted import Counted
        train, test = train_test_split(pd.read_csv("cohort.csv"))
        Counted().fit(train[["age"]], train.event).score(test[["age"]], test.event)
    """)
    assert result.audit.exit_code == 0
    assert (folder / "fits").read_text() == "."


def test_an_unknown_column_is_bad_input(traced, clean_ending):
    with pytest.raises(InputError, match="did you mean 'patient_id'"):
        traced(READ + clean_ending, group="patient")


def test_a_spec_adds_predictor_rules_and_waivers(traced, folder, clean_ending):
    (folder / "spec.yaml").write_text(
        "title: A study\ndata: {file: cohort.csv}\n"
        "outcome: {column: event, kind: binary, classes: ['0', '1']}\n"
        "predictors: {main: {columns: [age, weight, height], count: 3}}\n"
        "splits: {cv: {kind: folds}}\nmodels: {lr: {kind: regression}}\n"
        "leakage: {forbidden: [sbp]}\n"
        "waivers: [{rule: preprocessing-not-nested, "
        "scope: all, reason: Centring.}]\n"
    )
    result = traced(LEAK + clean_ending, protocol=load_protocol("spec.yaml"))
    assert {rule for rule, _ in result.errors} == {"forbidden-predictor", "predictor-count"}
    assert [f.rule for f in result.audit.findings if f.waived] == ["preprocessing-not-nested"]


def test_stacked_windows_are_not_taken_for_the_first_one(traced):
    result = traced("""
        from sklearn.linear_model import Ridge
        series = pd.read_csv("cohort.csv").sbp.values
        X, y = np.array([series[i - 5 : i] for i in range(5, 200)]), series[5:200]
        print(Ridge().fit(X[:150], y[:150]).score(X[150:], y[150:]))
    """)
    assert not result.errors
    assert "traced" in result.doubts
