"""One to three predictors all but define the outcome.

A model that gets weight and height and predicts a class of body mass index has learned a
definition. Strong honest predictors can score as well, so what the search finds is a warning. It is
an error for a near-exact formula, or when the spec says how the outcome was computed (with
`outcome.defined_by`, or as a derived column) and the model gets those columns. A declared
derivation is a warning once a second predictor set, an ablation, leaves them out; so is a formula
in a script that also scores a model without them. A column declared `earlier_outcome` is no fault.

Outcomes in wide form count as a formula: columns such as `visit1` to `visit4`, each of which equals
the outcome in its own visit's rows.

Bad:

```yaml
outcome: {column: obese, kind: binary, classes: [no, yes], defined_by: [weight, height]}
predictors:
  primary: {columns: [weight, height, age, diet]}
```

Good:

```yaml
predictors:
  primary: {columns: [weight, height, age, diet]}
  no_anthropometry: {based_on: primary, drop: [weight, height]}
```
"""

from collections.abc import Iterator
from dataclasses import replace

from foldproof.audit.columns import carrying, origins, outcome_column, predictors
from foldproof.audit.flow import Flow, Trail
from foldproof.audit.verdict import About, Hit, Verdict, not_applicable
from foldproof.record.observations import Determination
from foldproof.record.record import Record
from foldproof.spec.data import WhoScore
from foldproof.spec.study import Spec
from foldproof.text import listed

ABOUT = About("L2", on_real_data=True)
FIX = "leave them out, or report a second predictor set without them beside this one"
ABLATED = "read the figures of the set without them as the model's predictive value"

# For each predictor set that was scored, its columns and all that they are derived from.
Sets = dict[str, set[str]]


def check(record: Record, flow: Flow) -> Verdict:
    sets: Sets = {}
    for name, columns in dict.fromkeys(_given(flow, trail) for trail in flow.reported):
        sets.setdefault(name, set()).update(*(origins(record, column) for column in columns))
    hits = list(_declared(record, record.protocol.spec, sets)) if record.protocol else []
    defining = set(hits[0].columns) if hits else set()
    if record.determinations is None and not hits:
        return not_applicable("no predictors were searched; use `run`, `check` or `trace`")
    for found in [] if record.provenance.simulated else record.determinations or []:
        if carrying(record, found.columns, {outcome_column(record) or ""}):
            continue  # That is `outcome-in-predictors`.
        declared = bool(carrying(record, found.columns, defining))
        hit = _searched(record, flow, found, sets, declared)
        if declared:
            # The search has found the declared derivation, and adds only its evidence.
            hit = replace(hit, message=hits[0].message, place=hits[0].place)
        hits.append(hit)
    reason = "a search of single predictors, pairs and triples found none that defines the outcome"
    if hits:
        reason = "only a declared earlier measurement of the outcome all but defines it"
    return Verdict(reason, hits)


def _given(flow: Flow, trail: Trail) -> tuple[str, frozenset[str]]:
    """A script names no sets, so each list of columns that it scores is one."""
    columns = frozenset(column for base in predictors(flow, trail) for column in base)
    return trail.step.predictor_set or f"the model of {', '.join(sorted(columns))}", columns


def _earlier(record: Record) -> set[str]:
    columns = record.protocol.spec.data.columns if record.protocol else {}
    return {name for name, column in columns.items() if column.earlier_outcome}


def _defining(record: Record, spec: Spec, column: str) -> list[str]:
    """The file's columns behind a derived one. Age and sex only pick a WHO table."""
    derived = spec.data.derived.get(column)
    if isinstance(derived, WhoScore):
        sources: tuple[str, ...] = (derived.weight_kg, derived.length_cm)
    else:
        sources = derived.sources if derived else record.lineage.get(column, ())
    return [name for source in sources for name in _defining(record, spec, source) or [source]]


def _holders(columns: set[str], sets: Sets) -> tuple[list[str], list[str]]:
    """The sets that have the most of these columns, and the ablations, which have fewer."""
    sets = {name: held for name, held in sets.items() if held}  # Else no column was observed.
    most = max((len(columns & held) for held in sets.values()), default=0)
    fullest = [name for name, held in sets.items() if len(columns & held) == most]
    return fullest, [name for name in sets if name not in fullest]


def _named(record: Record, names: list[str]) -> dict[str, list[str]]:
    return {} if record.producer == "trace" or not names else {"predictor_sets": names}


def _declared(record: Record, spec: Spec, sets: Sets) -> Iterator[Hit]:
    outcome = spec.outcome
    defining = dict.fromkeys(outcome.defined_by or _defining(record, spec, outcome.column))
    watched = set(defining) - _earlier(record)
    fullest, ablations = _holders(watched, sets)
    held = [name for name in defining if name in watched and any(name in sets[s] for s in fullest)]
    if not held:
        return
    whole = any(watched <= sets[name] for name in fullest)
    message = f"the outcome is computed from {listed(defining)}, and the models get "
    message += ("it" if len(held) == 1 else "them") if len(held) == len(defining) else listed(held)
    if ablations:
        message += f"; {listed(ablations)} is the ablation"
    yield Hit(
        message,
        ABLATED if ablations else FIX,
        "outcome.defined_by" if outcome.defined_by else "outcome.column",
        "error" if whole and not ablations else "warning",
        columns=held,
        outcomes=True,
        evidence={"defined_by": list(defining), **_named(record, fullest)},
    )


def _searched(record: Record, flow: Flow, found: Determination, sets: Sets, declared: bool) -> Hit:
    columns = set(found.columns)
    fullest, ablations = _holders(columns, sets)
    # A spec's smaller set may be there for another reason, such as a simple baseline.
    ablated = bool(ablations) and (declared or not flow.from_spec)
    apart = flow.from_spec and bool(fullest) and not any(columns <= sets[n] for n in fullest)
    excused = ablated or apart or columns & _earlier(record)
    fix = f"if they are part of the outcome's definition, {FIX}"
    if flow.from_spec and not declared:
        fix += ", and name them in `outcome.defined_by`"
    strength = "reproduced" if found.exact else "all but defined"
    fits = (s for s in flow.graph.steps if s.kind == "fit" and set(s.columns) & set(found.columns))
    hit = Hit(
        f"the outcome is {strength} by {listed(found.columns)}"
        f" ({found.formula}; {found.metric} {found.score:.3f})",
        ABLATED if ablated else fix,
        "predictors" if flow.from_spec else next((fit.place for fit in fits), None),
        "error" if found.exact and not excused else "warning",
        columns=found.columns,
        outcomes=True,
        evidence={
            "formula": found.formula,
            "metric": found.metric,
            "score": round(float(found.score), 4),
            **_named(record, fullest),
        },
    )
    if columns <= _earlier(record):
        fix = "compare the model with this earlier measurement alone"
        return replace(hit, severity="note", fix=fix)
    return hit
