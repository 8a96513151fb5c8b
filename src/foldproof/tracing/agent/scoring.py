"""Recognises scores, by what meets in them: predictions and outcomes."""

from __future__ import annotations

from typing import Any

from . import measuring
from .calls import Call
from .flows import Arg, Cut, Node, union
from .handing import Handed
from .values import kind, shape

# Past this many scores at one site, as in a bootstrap interval, the last one stands for the rest.
MOST_SCORES = 200
# These take predictions and outcomes together, and compare nothing.
NOT_SCORES = {"getitem", "getattr", "describe", "head", "tail", "isna", "isnull", "count", "info"}


def score(call: Call, predictions: Any, cut: Cut | None, parents: Any, result: Any = None) -> Node:
    node = call.node(parents, step="score", rows=cut, predictions=sorted(predictions, key=_order))
    node.facts.update(context=call.context, curve=len(shape(result)) > 0 and call.name != "score")
    node.scored = call.vital = True
    measuring.whole(call, node, result, [])
    if call.occurrence <= MOST_SCORES or any(not one.facts.get("scored") for one in predictions):
        for one in predictions:
            one.facts["scored"] = True
        call.run.journal.keep(node)
    return node


def _order(node: Node) -> int:
    return node.id


def by_hand(call: Call, result: Any, found: list[Arg]) -> Node | None:
    """A score, if the call boils predictions and outcomes down to something else."""
    metric = call.home.startswith(("sklearn.metrics", "imblearn.metrics", "sklearn.calibration"))
    if not metric and (kind(result) == "object" or result is None or call.name in NOT_SCORES):
        return None
    if call.home.startswith(("matplotlib", "seaborn", "plotly")) or isinstance(result, str) != (
        metric and isinstance(result, str)
    ):
        return None
    if not metric and kind(result) == "list" and any(p.cut for p in call.wrap(result).parts()):
        return None  # The rows were only gathered.
    args = found if found and not metric else call.operands
    nodes = [*(node for arg in args for node in arg.nodes()), *call.given]
    # Rows know their own predictions. The list or the pool that they came in holds others too.
    own = [node for arg in args if arg.tag and arg.cut for node in arg.tag.nodes]
    predictions = union(n.predictions for n in own) or union(n.predictions for n in nodes)
    if not predictions:
        return None
    if not metric and not _meets_outcomes(call, found, nodes):
        return None
    cuts = [arg.cut for arg in found if arg.cut]
    cut = cuts[0] if cuts else next((node.span for node in nodes if node.span), None)
    return score(call, predictions, cut, call.join(call.operands, *call.given).parents, result)


def _meets_outcomes(call: Call, found: list[Arg], nodes: list[Node]) -> bool:
    outcomes = call.run.outcomes
    if not found:
        # Cells, added up one at a time.
        adding = call.name in ("sum", "mean", "iadd", "fsum")
        return adding and any(node.facts.get("cells") for node in nodes) and bool(outcomes)
    sieves = [arg.cut.facts.get("sieve", frozenset()) for arg in found if arg.cut]
    grouped = [arg.tag.sieve for arg in found if arg.tag]
    return bool(outcomes & union([*(arg.origin() for arg in found), *sieves, *grouped]))


def by_formula(call: Call, node: Node, found: list[Arg], others: list[Node]) -> None:
    """Rows times a model's coefficients are that model's predictions."""
    if call.name not in ("dot", "matmul", "mul") or node.predictions:
        return
    models = [m for m in union(n.models for n in others) if m.facts.get("step") == "fit"]
    if len(models) == 1 and found[0].origin():
        node.facts.update(step="predict", model=models[0], context=call.context)
        node.facts["data"] = Handed(call, found[0]).facts()
        node.predictions = frozenset([node])
        call.run.answers.append(node)
        call.run.reached(call.key)


def note_steering(call: Call, node: Node, origin: frozenset[str], others: list[Node]) -> None:
    """Predictions that are cut or shifted by something made of scores."""
    if node.predictions and any(one.scored for one in others) and not origin & call.run.outcomes:
        if call.name in ("gt", "ge", "lt", "le", "binarize"):
            node.facts.update(decision=True, steers="threshold")
        elif call.name in ("add", "sub", "mul", "truediv"):
            node.facts.update(decision=True, steers="shift")
