"""Guesses an outcome's kind and classes."""

import pandas as pd

from foldproof.data.drafting.draft import Stated
from foldproof.data.labels import MISSING_WORDS, loose_key, match
from foldproof.errors import InputError, Problem, suggest
from foldproof.spec.data import Outcome
from foldproof.text import counted, listed

MOST_CLASSES = 100
EVENTS = {"yes", "y", "dead", "died", "death", "deceased", "case", "positive", "pos", "malignant"}
EVENTS |= {"event", "present", "abnormal", "poor", "disease", "ja", "oui", "si", "sí", "sim"}
NON_EVENTS = {"0", "no", "n", "alive", "survived", "control", "negative", "neg", "benign", "none"}
NON_EVENTS |= {"absent", "normal", "good", "healthy", "censored", "nein", "non", "não"}
SCALES = (
    ("none", "absent", "normal", "minimal", "mild", "moderate", "severe", "critical"),
    ("none", "very low", "low", "medium", "intermediate", "moderate", "high", "very high"),
    ("never", "rarely", "sometimes", "often", "frequently", "always"),
    ("very poor", "poor", "fair", "good", "very good", "excellent"),
    ("0", "i", "ii", "iii", "iv", "v"),
)


def guess_outcome(values: pd.Series, stated: Stated, file: str) -> tuple[Outcome, str]:
    """The outcome's section, and what was guessed in it. `values` is numbers or Categorical."""
    name = stated.outcome

    def refuse(message: str, remedy: str) -> InputError:
        return InputError(Problem(f"the outcome {name!r} {message}", remedy, file))

    if values.nunique() < 2:
        raise refuse("has fewer than two different values", "name another column in --outcome")
    if values.dtype.kind == "f":
        if stated.positive or stated.classes:
            raise refuse("is a continuous number", "remove --positive and --classes")
        guess = f"{name} is continuous; for classes use --kind"
        return Outcome(column=name, kind="continuous"), "" if stated.kind else guess
    labels: list[str] = values.cat.categories.tolist()
    if len(labels) > MOST_CLASSES:
        raise refuse(f"has {len(labels):,} classes", "name a column with 100 or fewer")
    words = [label for label in labels if label.lower() in MISSING_WORDS]
    if words and not (stated.kind or stated.classes):
        remedy = f"if it means missing, add --missing {words[0]}; if it is a class, give --kind"
        raise refuse(f"holds {words[0]!r}, which may be a class or may mean missing", remedy)
    if stated.kind and (stated.kind == "binary") != (len(labels) == 2):
        remedy = "change --kind, or name the values that mean missing with --missing"
        raise refuse(f"has {len(labels)} classes, so it is not {stated.kind}", remedy)
    if stated.positive is not None and len(labels) > 2:
        remedy = "remove --positive, or name the values that mean missing with --missing"
        raise refuse(f"has {len(labels)} classes, so none is the event", remedy)
    for given in (*stated.classes, *filter(None, [stated.positive])):
        if match([given], labels)[0] < 0:
            raise refuse(f"has no class {given!r}", suggest(given, labels))
    order = match(list(stated.classes), labels)
    if order and sorted(order) != list(range(len(labels))):
        raise refuse(f"has the classes {listed(labels, 12)}", "list each once in --classes")
    if len(labels) == 2:
        return _binary(values, [labels[i] for i in order], stated)
    scale = next((s for s in SCALES if set(map(loose_key, labels)) <= set(s)), None)
    if order:
        labels = [labels[i] for i in order]
    elif scale:
        labels.sort(key=lambda label: scale.index(loose_key(label)))
    kind = stated.kind or ("ordinal" if order or scale else "multiclass")
    if kind == "ordinal":
        guess = "" if order else f"the order is {listed(labels, 12)}; change it with --classes"
    else:
        guess = "" if stated.kind else f"{name}'s classes have no order; change that with --kind"
    return Outcome(column=name, kind=kind, classes=labels), guess


def _binary(values: pd.Series, order: list[str], stated: Stated) -> tuple[Outcome, str]:
    counts = values.value_counts(sort=False)
    labels = counts.index.tolist()
    if stated.positive is not None:
        event, guess = labels[match([stated.positive], labels)[0]], ""
    elif order:
        event, guess = order[1], ""
    else:

        def evidence(label: str) -> tuple[int, int]:
            key = loose_key(label)
            denied = key in NON_EVENTS or key.startswith(("no ", "not ", "no_", "non-", "no-"))
            return (key in EVENTS) - denied, -counts[label]

        event = max(reversed(labels), key=evidence)
        rarer = "" if any(evidence(label)[0] for label in labels) else ", the rarer class"
        rows = counted(counts[event], "row")
        guess = f"the event is {event}{rarer} ({rows}); change it with --positive"
    classes = sorted(labels, key=event.__eq__)
    return Outcome(column=stated.outcome, kind="binary", classes=classes), guess
