"""Turns one fold's calls into the record's steps."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import FeatureUnion

from foldproof.probes.properties.values import as_numbers
from foldproof.record.steps import Location, Step, StepKind
from foldproof.runner.pipelines import kinds
from foldproof.runner.pipelines.inputs import Data
from foldproof.runner.pipelines.watching import FITS, PREDICTS, Call

MODEL, SAMPLE, PREDICTOR_SET = "pipeline", "cv", "primary"
# Columns without names are told apart by their values in this many rows.
COMPARED_ROWS = 1_000


class FoldSteps:
    def __init__(self, data: Data, fold: int, place: Location) -> None:
        self.data = data
        self.fold = fold
        self.place = place
        self.steps: dict[str, Step] = {}
        # Calls on library estimators that were fitted before the audit began.
        self.fitted_before: dict[int, Call] = {}
        self._fits: dict[int, tuple[str, ...]] = {}

    def read(self, fit: Call, prediction: Call) -> None:
        held_out = prediction.rows
        split = self.add("split", "cv", held_out)
        for call in (fit, prediction):
            self._visit(call, (split,))
        inputs = tuple(name for name, step in self.steps.items() if step.kind != "predict")
        labels = {"predictor_set": PREDICTOR_SET, "model": MODEL, "sample": SAMPLE}
        self.score = self.add(
            "score", "score", held_out, outcomes=True, inputs=inputs, role="evaluation", **labels
        )

    def add(self, kind: StepKind, name: str, rows: np.ndarray | None, **fields: Any) -> str:
        step = Step(f"{self.fold}.{len(self.steps)}", kind, name, rows, place=self.place)
        self.steps[step.id] = replace(step, **fields)
        return step.id

    def add_earlier(
        self, kind: StepKind, name: str, rows: np.ndarray | None, **fields: Any
    ) -> None:
        """Something learned before the folds were made, on which the score rests."""
        score = self.steps[self.score]
        earlier = self.add(kind, name, rows, **fields)
        self.steps[score.id] = replace(score, inputs=(*score.inputs, earlier))

    def source_columns(self, call: Call) -> list[Any]:
        """For each column of the call's X, the column of the table that it is, or None."""
        table = self.data.table
        if isinstance(call.X, pd.DataFrame):
            return [name if name in table else None for name in call.X.columns]
        if not isinstance(call.X, np.ndarray | pd.Series):
            return [None]
        real = np.flatnonzero(call.rows >= 0)
        real = real[:: max(1, len(real) // COMPARED_ROWS)]
        source = zip(table, as_numbers(table.iloc[call.rows[real]]).T, strict=True)
        # Of columns that agree in these rows, one that is allowed is assumed.
        ordered = sorted(source, key=lambda pair: pair[0] not in self.data.forbidden)
        names = {_key(values): name for name, values in ordered}
        return [names.get(_key(values)) for values in as_numbers(np.asarray(call.X)[real]).T]

    def _visit(self, call: Call, inputs: tuple[str, ...]) -> tuple[str, ...]:
        """Records a call and those within it. Gives the steps that its result rests on."""
        owner = call.owner
        made: dict[Call, tuple[str, ...]] = {}
        for child in call.children:
            made[child] = self._visit(child, _distinct(*inputs, *_feeding(child, made)))
        for child, steps in made.items():
            # A custom step may predict its own rows only to score itself, or to pick a setting.
            aside = child.method in PREDICTS and call.method in FITS and kinds.is_custom(owner)
            if not aside or (call.output is not None and _holds(call.output, child)):
                inputs = _distinct(*inputs, *steps)
        if call.method in FITS:
            if kind := self._kind(call):
                inputs = (self._step(kind, call, inputs),)
            self._fits[id(owner)] = inputs
            return inputs
        if id(owner) not in self._fits and not kinds.is_container(owner) and _has_learned(owner):
            self.fitted_before.setdefault(id(owner), call)
        fits = self._fits.get(id(owner), ())
        if call.method in PREDICTS and any(self.steps[step].kind == "fit" for step in fits):
            return (self._step("predict", call, fits),)
        return _distinct(*inputs, *fits)

    def _kind(self, call: Call) -> StepKind | None:
        if isinstance(call.owner, kinds.CHOOSERS):
            return "choose"
        if isinstance(call.owner, CalibratedClassifierCV):
            return "calibrate"
        if kinds.is_container(call.owner):
            return None
        kind = kinds.kind_of(call.owner)
        # A custom imputer may fit a model of another column.
        inside = call.parent is not None and kinds.is_custom(call.parent.owner)
        return "preprocess" if kind == "fit" and inside and not self._of_outcome(call) else kind

    def _of_outcome(self, call: Call) -> bool:
        real = call.rows >= 0
        if call.y is None or np.ndim(call.y) != 1 or not real.any():
            return False
        handed = pd.factorize(np.asarray(call.y)[real])[0]
        return np.array_equal(handed, pd.factorize(self.data.codes[call.rows[real]])[0])

    def _place(self, call: Call | None) -> Location:
        return (
            kinds.place_of(call.owner, call.method, self._place(call.parent))
            if call
            else self.place
        )

    def _columns(self, kind: StepKind, call: Call, inputs: tuple[str, ...]) -> tuple[str, ...]:
        data = self.data
        sources = [None] if kinds.is_container(call.owner) else self.source_columns(call)
        columns = [str(name) for name in sources if name is not None]
        allowed = [str(n) for n in data.table if n not in (*data.forbidden, data.target.column)]
        if None in sources:
            columns += [name for step in inputs for name in self.steps[step].columns]
        if kinds.is_custom(call.owner) or kind == "transform":
            # Such a step may be the one that drops a forbidden column. The replays tell.
            columns = [name for name in columns if name not in map(str, data.forbidden)]
        return _distinct(*(columns or allowed))

    def _step(self, kind: StepKind, call: Call, inputs: tuple[str, ...]) -> str:
        rows, outer = call.rows, call.parent
        while outer and not (rows >= 0).any():  # They are among those of the call around them.
            rows, outer = outer.rows, outer.parent
        return self.add(
            kind,
            type(call.owner).__name__,
            rows[rows >= 0],
            columns=self._columns(kind, call, inputs),
            outcomes=call.y is not None and kinds.needs_outcomes(call.owner),
            inputs=inputs,
            place=self._place(call),
            generated=int((rows < 0).sum()),
            weighted=kind == "fit" and kinds.is_weighted(call.owner),
        )


def _distinct(*names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


def _key(values: np.ndarray) -> bytes:
    return np.nan_to_num(values.astype(np.float32), nan=-1e30).tobytes()


def _has_learned(owner: Any) -> bool:
    learns = kinds.kind_of(owner) != "transform"
    # A vocabulary learned before the split is no leak.
    vocabulary = type(owner).__name__ in ("OneHotEncoder", "OrdinalEncoder")
    return learns and not vocabulary and any(name.endswith("_") for name in vars(owner))


def _feeding(call: Call, earlier: dict[Call, tuple[str, ...]]) -> list[str]:
    """The steps behind the earlier calls, beside this one, whose results it was handed."""
    assert call.parent is not None
    if call.X is call.parent.X or isinstance(call.parent.owner, ColumnTransformer | FeatureUnion):
        return []
    for other, steps in reversed(earlier.items()):
        if other.output is call.X:
            return list(steps)
    fits = call.method in FITS
    return [
        step
        for other, steps in earlier.items()
        if other.output is not None
        and (other.method not in PREDICTS or (fits and _holds(call.X, other)))
        for step in steps
    ]


def _holds(X: Any, prediction: Call) -> bool:
    """Whether a column of X is made of these predictions."""
    values, given = as_numbers(X), as_numbers(prediction.output)[:, -1]
    if len(given) == len(values):
        return bool(np.isclose(values, given[:, None]).all(axis=0).any())
    return any(np.isin(given, column).all() for column in values.T)
