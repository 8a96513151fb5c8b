"""Makes the nodes for predictions and scores, and recognises those that are computed by hand."""

from __future__ import annotations

from typing import Any, Iterable

from . import measuring, rows
from .calls import Call
from .flows import EMPTY, Arg, Column, Cut, Node, union
from .handing import Handed
from .values import checksum, kind, matrix, np, shape

# Past this many scores at one site, as in a bootstrap interval, the last one stands for the rest.
MOST_SCORES = 200
# These take predictions and outcomes together, and compare nothing.
NOT_SCORES = {"getitem", "getattr", "describe", "head", "tail", "isna", "isnull", "count", "info"}
PLOTTERS = ("matplotlib", "seaborn", "plotly")


def prediction(call: Call, model: Node, data: dict[str, Any], *more: Node, **facts: Any) -> Node:
    node = call.node([data["node"], model, *more], step="predict", model=model, data=data, **facts)
    node.predictions = frozenset([node])
    call.run.answers.append(node)
    return node


def score(
    call: Call,
    predictions: Any,
    cut: Cut | None,
    parents: Any,
    result: Any = None,
    truth: Arg | None = None,
    beside: Iterable[Column] = (),
    **facts: Any,
) -> Node:
    ordered = sorted(predictions, key=_order)
    node = call.node(parents, step="score", rows=cut, predictions=ordered, **facts)
    node.facts.update(context=call.context, curve=len(shape(result)) > 0 and call.name != "score")
    if kind(result) == "number":
        node.facts["value"] = float(result)
    if truth and truth.cut:
        node.facts.update(truth=truth.origin(), against=checksum(matrix(truth.value)))
        # Outcomes from a file of their own describe the rows that were predicted.
        predicted = node.facts["predictions"][0].facts["data"]["cut"]
        if predicted and len(predicted.rows) == len(truth.cut.rows):
            node.facts["matched"] = rows.tied(call, predicted, truth.cut)
    node.scored = call.vital = True
    note_beside(node, beside)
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
    if not metric and (isinstance(result, str) or call.home.startswith(PLOTTERS)):
        return None
    if not metric and kind(result) == "list" and any(p.cut for p in call.wrap(result).parts()):
        return None  # The rows were only gathered.
    args = found if found and not metric else call.operands
    nodes = [*(node for arg in args for node in arg.nodes()), *call.given]
    # Rows know their own predictions. The list or the pool that they came in holds others too.
    own = [node for arg in args if arg.tag and arg.cut for node in arg.tag.nodes]
    others = call.given if found and not metric else nodes
    predictions = union(n.predictions for n in own) or union(n.predictions for n in others)
    if not predictions:
        return None
    if not metric and not _meets_outcomes(call, found, nodes):
        return None
    cuts = [arg.cut for arg in found if arg.cut]
    cut = cuts[0] if cuts else next((node.span for node in nodes if node.span), None)
    parents = call.join(call.operands, *call.given).parents
    truths = [arg for arg in found if metric and not any(n.predictions for n in arg.nodes())]
    estimates = measuring.held(call, [arg for arg in found if metric and arg not in truths])
    truth = next(iter(truths), None)
    columns = [column for arg in found if arg.tag for column in arg.tag.columns]
    facts = {"metric": metric, "estimates": estimates}
    node = score(call, predictions, cut, parents, result, truth, columns, **facts)
    call.run.answers.append(node)
    call.run.reached(call.key)
    return node


def _meets_outcomes(call: Call, found: list[Arg], nodes: list[Node]) -> bool:
    outcomes = call.run.outcomes
    if not found:
        # Cells, added up one at a time.
        adding = call.name in ("sum", "mean", "iadd", "fsum")
        return adding and _holds_cells_of(nodes, outcomes)
    sieves = [arg.cut.facts.get("sieve", frozenset()) for arg in found if arg.cut]
    grouped = [arg.tag.sieve for arg in found if arg.tag]
    return bool(outcomes & union([*(arg.origin() for arg in found), *sieves, *grouped]))


def _holds_cells_of(nodes: list[Node], columns: frozenset[str]) -> bool:
    """Other than through a model, which has seen every column."""
    waiting, done = list(nodes), set(nodes)
    while waiting:
        node = waiting.pop()
        if columns & node.facts.get("cells_of", EMPTY):
            return True
        if "step" not in node.facts:
            waiting += [parent for parent in node.parents if parent not in done]
            done.update(node.parents)
    return False


def by_formula(call: Call, table: Arg, others: list[Node]) -> list[Node]:
    """Rows times coefficients are the predictions of each model that gave those."""
    if call.name not in ("dot", "matmul", "mul") or not table.cut:
        return []
    models = [m for m in union(n.models for n in others) if m.facts.get("step") == "fit"]
    held = {one.facts["model"] for one in union(node.predictions for node in table.nodes())}
    if held:
        # The weights of a stack, unless they are those of its next layer.
        stacks = (m for m in models if m not in held and m.facts["data"]["node"].predictions)
        owners = list(stacks) if call.name != "mul" else []
    else:
        owners = [m for m in models if m.facts["data"]["origin"] & table.origin()]
        # A factor from another model, such as a shrinkage, must not know these rows.
        cuts = (m.facts["data"]["cut"] for m in models if m not in owners)
        if any(not cut or np.isin(cut.rows, table.cut.rows).any() for cut in cuts):
            return []
    data = Handed(call, table).facts() if owners else {}
    made = [
        prediction(call, m, data, *others, context=call.context) for m in sorted(owners, key=_order)
    ]
    call.run.reached(call.key)
    return made


def note_beside(node: Node, columns: Iterable[Column]) -> None:
    """The other columns that predictions meet in it. Those fresh from a source share one node."""
    if node.predictions or node.scored:
        others = (c for c in columns if c.origin and not c.node.predictions)
        node.facts["beside"] = [c for c in dict.fromkeys(others) if c.node in node.parents]


def note_steering(call: Call, node: Node, origin: frozenset[str], others: list[Node]) -> None:
    """Predictions that are cut or shifted by something made of scores."""
    if node.predictions and any(one.scored for one in others) and not origin & call.run.outcomes:
        if call.name in ("gt", "ge", "lt", "le", "binarize"):
            node.facts.update(decision=True, steers="threshold")
        elif call.name in ("add", "sub", "mul", "truediv"):
            node.facts.update(decision=True, steers="shift")
