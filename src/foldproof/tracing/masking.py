"""What a waived leak may hide.

A replay blames the first statement that moves, and all after it move too. So behind a waived leak,
whatever else may draw on held-out rows is undecided, unless the spec waives its rule as well.
"""

from collections.abc import Iterator

from foldproof.record.observations import Counterexample
from foldproof.record.steps import Place
from foldproof.spec.reporting import Waiver
from foldproof.tracing.blaming import Blame, Route
from foldproof.tracing.events import Cut, Node, at
from foldproof.tracing.replaying import Replayer

# Each row of their result comes of that row alone. Any other call may look across rows.
ROW_WISE = {
    *("add", "sub", "mul", "truediv", "floordiv", "pow", "neg", "lt", "le", "gt", "ge", "eq", "ne"),
    *("and_", "or_", "invert", "iadd", "isub", "imul", "itruediv", "matmul", "dot", "abs", "round"),
    *("log", "log1p", "log2", "log10", "exp", "sqrt", "clip", "where", "mask", "isna", "isnull"),
    *("getitem", "getattr", "setitem", "setattr", "astype", "fillna", "replace", "map", "isin"),
    *("get_dummies", "add_constant", "copy", "drop", "assign", "rename", "reset_index", "to_numpy"),
    *("DataFrame", "Series", "array", "asarray", "reshape", "ravel", "concat", "column_stack"),
    *("hstack", "c_", "merge", "join"),
}


def hidden(
    replayer: Replayer, found: list[Counterexample], waivers: list[Waiver]
) -> Iterator[tuple[str, str]]:
    """Rules that the replays could not decide, each with the cause."""
    # A forbidden column has a replay of its own.
    waived = {waiver.rule for waiver in waivers} - {"forbidden-predictor"}
    settled = {waiver.rule for waiver in waivers if waiver.scope == "all"}
    blamed = {example.place for example in found}
    for leak in (one for one in found if one.rule in waived and not one.training_only):
        for rule, place in _suspects(replayer, blamed, outcomes=leak.outcomes):
            if rule not in settled:
                yield rule, f"the waived {leak.rule} may hide a leak{place}; mend it to find out"


def _suspects(
    replayer: Replayer, blamed: set[Place | None], *, outcomes: bool
) -> Iterator[tuple[str, str]]:
    scene, plain = replayer.scene, replayer.plain()
    outcome = frozenset(scene.outcome.columns if outcomes and scene.outcome else ())
    held, training = (
        Blame(plain, plain, replayer.links, replayer.table, rows, "held")
        for rows in (scene.held, replayer.training)
    )
    starts = [start for node in scene.watched for start in replayer.starts(node)]
    for node in sorted({node for node, _ in held.routes(starts)}, key=lambda node: node.id):
        cut = _drawn_on(node)
        if node.place in blamed or not (node["cells"] or held.touches(cut)):
            continue
        route = held.route(starts, node)
        if node.seen & outcome:
            yield _with_outcomes(route), at(node.place)
        if route.picks:
            yield "selection-not-nested", at(node.place)
        elif cut and not training.touches(cut):
            yield "preprocessing-refitted", at(node.place)
        else:
            yield "preprocessing-not-nested", at(node.place)
    for score in scene.scores:
        if outcome & score.fit["data"]["origin"]:
            yield "outcome-in-predictors", at(score.fit.place)


def _drawn_on(node: Node) -> Cut | None:
    """The rows that a computation may learn from."""
    if node["step"]:
        # A vocabulary is no leak, and a prediction learns nothing.
        inert = node["step"] == "prepare" and all(k == "transform" for k, _ in node["parts"])
        learns = node["step"] in ("fit", "prepare") and not inert
        return node["data"]["cut"] if learns else None
    applies = any(parent["step"] for parent in node.parents) and "transform" in node.name
    return node["over"] or (None if applies or node.name in ROW_WISE else node["rows"])


def _with_outcomes(route: Route) -> str:
    if route.picks:
        return "selection-not-nested"
    return "outcome-in-imputation" if route.fills else "outcome-in-predictors"
