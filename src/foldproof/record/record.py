"""Everything that rules and reports may read."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

import pandas as pd
from pydantic import Field, PlainValidator

from foldproof.record.observations import (
    Contract,
    Determination,
    Duplicates,
    Generated,
    LockState,
    Missingness,
    Replay,
    RowFacts,
    Size,
)
from foldproof.record.steps import Location, Place, Step
from foldproof.spec.data import OutcomeKind
from foldproof.spec.reporting import Waiver
from foldproof.spec.study import Protocol

# Tables are stored as files of their own, not in the JSON.
Tables = Annotated[dict[str, pd.DataFrame], PlainValidator(dict), Field(exclude=True)]


@dataclass
class Provenance:
    command: str = ""
    started: str = ""
    quick: bool = False
    simulated: bool = False
    data_file: str = ""
    # How the file was read: format, encoding, separator, missing codes.
    reading: str = ""
    data_fingerprint: str = ""
    spec_fingerprint: str = ""
    seeds: dict[str, int] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)


@dataclass
class Target:
    column: str
    kind: OutcomeKind
    classes: tuple[str, ...] = ()


@dataclass
class Record:
    """An observation left at None was outside the command's scope."""

    producer: Literal["run", "check", "trace", "pipeline", "evaluate"]
    # The spec, script, predictions file or estimator under audit.
    subject: str
    protocol: Protocol | None = None
    provenance: Provenance = field(default_factory=Provenance)
    target: Target | None = None
    rows: RowFacts = field(default_factory=RowFacts)
    # Each derived column's source columns, followed to the file.
    lineage: dict[str, tuple[str, ...]] = field(default_factory=dict)
    steps: dict[str, Step] = field(default_factory=dict)
    replays: list[Replay] = field(default_factory=list)
    # A script's validation scores that it shows as hold-out figures, and the replays of their rows.
    interim_scores: list[str] = field(default_factory=list)
    interim_replays: list[Replay] = field(default_factory=list)
    contract: Contract | None = None
    duplicates: Duplicates | None = None
    generated: Generated | None = None
    determinations: list[Determination] | None = None
    missingness: Missingness | None = None
    sizes: list[Size] | None = None
    lock: LockState | None = None
    # Rule name to why it was attempted and not decided; "*" stands for every rule on the flow.
    undecided: dict[str, str] = field(default_factory=dict)
    # What a reader should know of how the work went, such as a class too rare for the folds.
    notes: list[str] = field(default_factory=list)
    fail_on: Literal["error", "warning"] = "error"
    # The file of printed claims that the report sets beside the run.
    claims: str | None = None
    # Stand in for a spec's, where an estimator is audited without one.
    waivers: list[Waiver] = field(default_factory=list)
    forbidden: tuple[str, ...] = ()
    tables: Tables = field(default_factory=dict)

    def locate(self, place: Place | None) -> Location:
        if isinstance(place, Location):
            return place
        if self.protocol and (place or self.producer != "trace"):
            return Location(*self.protocol.place(place or ""))
        return Location(self.subject, 1)
