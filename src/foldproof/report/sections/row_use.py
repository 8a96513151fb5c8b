"""Which rows went to which step, drawn from the observed calls."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from graphlib import TopologicalSorter

import numpy as np

from foldproof.record.steps import Location, Step
from foldproof.report.document import Block, Cell, Paragraph, Row, Table
from foldproof.report.sections.verdict import where
from foldproof.report.view import View
from foldproof.report.wording import counted
from foldproof.text import listed

ACTIONS = {
    "split": "Hold out",
    "impute": "Fit imputer",
    "preprocess": "Fit transformer",
    "select": "Select predictors",
    "resample": "Resample",
    "transform": "Apply",
    "fit": "Fit model",
    "calibrate": "Fit calibrator",
    "predict": "Predict",
    "choose": "Choose",
    "score": "Score",
}
LEARNING = {"impute", "preprocess", "select", "resample", "fit", "calibrate", "choose"}
MOST_DIAGRAMS, MOST_LINES = 6, 40


def row_use(view: View) -> Iterator[Block]:
    steps = view.record.steps
    if not steps:
        return
    scores = [s for s in steps.values() if s.kind == "score" and s.rows is not None]
    final = [score for score in scores if score.role == "evaluation"]
    evaluations = _grouped(final or scores, lambda s: s.sample or s.place)
    if evaluations:
        yield Paragraph(
            "Each diagram follows one set of scored rows back through every step that fed the"
            " score. The left part of a bar stands for the other rows, in blue where the step was"
            " given them. The right part stands for the scored rows: green where a step only"
            " passed them on, and striped where it learned from them."
            + " A leak in hand-written code may show in the replays alone."
            * (view.record.producer == "trace")
        )
    for index, like in enumerate(evaluations[:MOST_DIAGRAMS], 1):
        yield _diagram(view, f"rows-{index}", like, held_out=bool(final))
    if len(evaluations) > MOST_DIAGRAMS:
        yield Paragraph(f"{len(evaluations) - MOST_DIAGRAMS} further scores are not drawn.")
    yield _all_steps(view)


def _grouped(steps: Iterable[Step], key: Callable[[Step], Hashable]) -> list[list[Step]]:
    groups: dict[Hashable, list[Step]] = {}
    for step in steps:
        groups.setdefault(key(step), []).append(step)
    return list(groups.values())


def _likeness(step: Step) -> Hashable:
    """A script's steps are alike when one line made them; a protocol's, when they share a name."""
    line = step.place if isinstance(step.place, Location) else None
    name = step.name if line or step.kind not in ("predict", "score", "transform") else ""
    return step.kind, name, step.role, line


def _history(steps: dict[str, Step], last: list[Step]) -> list[Step]:
    """The steps and all that fed them, the earliest first.

    A choice stands for its whole search, whose fits would be mistaken for the model's own.
    """
    inputs: dict[str, list[str]] = {}
    waiting = [step.id for step in last]
    while waiting:
        if (name := waiting.pop()) not in inputs:
            fed = () if steps[name].kind == "choose" else steps[name].inputs
            inputs[name] = [parent for parent in fed if parent in steps]
            waiting += inputs[name]
    history = [step for step in steps.values() if step.id in inputs and step.kind != "split"]
    if all(isinstance(step.place, Location) for step in history):
        return history
    # A protocol's steps are recorded as their tasks end, so order them by distance from the score.
    distance = dict.fromkeys(inputs, 0)
    for name in reversed(list(TopologicalSorter(inputs).static_order())):
        for parent in inputs[name]:
            distance[parent] = max(distance[parent], distance[name] + 1)
    return sorted(history, key=lambda step: -distance[step.id])


def _diagram(view: View, name: str, scores: list[Step], held_out: bool) -> Table:
    first = scores[0]
    same = [s for s in scores if np.array_equal(np.asarray(s.rows), np.asarray(first.rows))]
    history = _history(view.record.steps, same)
    size = max(int(s.rows.max(initial=0)) + 1 for s in history if s.rows is not None)
    scored = _mask([first], size)
    others = _mask(history, size) & ~scored
    width = float(np.clip(scored.sum() / max(1, (scored | others).sum()), 0.2, 0.8))
    groups = _grouped(history, _likeness)
    rows: list[Row] = []
    for like in _shortened(groups):
        used = _mask(like, size)
        left, right = int((used & others).sum()), int((used & scored).sum())
        learns = like[0].kind in LEARNING
        bar = (
            *_segments("used", left, int(others.sum()), 0.98 - width),
            ("gap", 0.02),
            *_segments("learned" if learns else "scored", right, int(scored.sum()), width),
        )
        lost = any(step.rows is None for step in like)
        detail = f"{_rows(view, left, 'other')}, {_rows(view, right, 'scored')}"
        if made := max(step.generated for step in like):
            detail += f", {_amount(view, made)} generated"
        if lost:
            detail = "Which rows it was given could not be followed"
        rows.append([*_describe(like), Cell("", detail, bar=() if lost else bar)])
    subject = view.sample(first.sample) if view.spec and first.sample else "Score"
    if isinstance(first.place, Location):
        subject += f" at {where(first.place)}"
    part = ", first fold or resample" if len(same) < len(scores) else ""
    caption = f"{subject}{part}." + ("" if held_out else " These rows were not held out.")
    header = ["Step", "What ran", "Other rows | scored rows"]
    return Table(name, caption, header, rows, _left_out(groups), 3, (22, 33, 45))


def _mask(steps: list[Step], size: int) -> np.ndarray:
    mask = np.zeros(size, dtype=bool)
    for rows in {id(s.rows): s.rows for s in steps if s.rows is not None}.values():
        mask[rows[rows >= 0]] = True
    return mask


def _segments(style: str, used: int, total: int, width: float) -> list[tuple[str, float]]:
    # One row in a million must still show.
    filled = max(width * used / total, 0.01) if used else 0
    return [(style, filled), ("unused", width - filled)]


def _amount(view: View, rows: int) -> str:
    """Rounded under suppression: two exact sizes could differ by a small count."""
    if view.minimum < 2 or not rows:
        return f"{rows:,}"
    unit = 2 * view.minimum
    return f"about {round(rows / unit) * unit:,}" if rows >= unit else f"under {unit}"


def _rows(view: View, rows: int, kind: str) -> str:
    amount = _amount(view, rows)
    return f"{amount} {kind} {'row' if amount == '1' else 'rows'}"


def _describe(like: list[Step]) -> list[Cell]:
    first = like[0]
    action = ACTIONS[first.kind] + (f" ({first.role})" if first.role else "")
    place = where(first.place) if isinstance(first.place, Location) else ""
    names = listed(dict.fromkeys(step.name for step in like), most=4)
    return [Cell(action, counted(len(like), "call") if len(like) > 1 else ""), Cell(names, place)]


def _shortened(groups: list[list[Step]]) -> list[list[Step]]:
    """Steps that learn or score are the last to be left out."""
    ranked = sorted(groups, key=lambda like: like[0].kind not in {*LEARNING, "score"})
    kept = {like[0].id for like in ranked[:MOST_LINES]}
    return [like for like in groups if like[0].id in kept]


def _left_out(groups: list[list[Step]]) -> str:
    more = len(groups) - MOST_LINES
    return f"{more:,} further kinds of step are not shown." if more > 0 else ""


def _all_steps(view: View) -> Table:
    groups = _grouped(view.record.steps.values(), _likeness)
    rows: list[Row] = []
    for like in _shortened(groups):
        sizes = [len(step.rows) for step in like if step.rows is not None]
        ends = dict.fromkeys(_amount(view, end(sizes)) for end in (min, max) if sizes)
        columns = max(len(step.columns) for step in like)
        outcomes = "yes" if any(step.outcomes or step.kind == "score" for step in like) else "no"
        rows.append(
            [*_describe(like), " to ".join(ends) or "unknown", str(columns or ""), outcomes]
        )
    caption = f"All {counted(len(view.record.steps), 'observed call')}, with like calls together."
    header = ["Step", "What ran", "Rows in a call", "Columns", "Given outcomes"]
    return Table("steps", caption, header, rows, _left_out(groups), words=2)
