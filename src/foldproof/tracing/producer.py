"""Traces a script: one observed run, the replays, the scans, and the record of them all."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from foldproof import __version__
from foldproof.errors import InputError, Problem
from foldproof.probes.scans import find_duplicates, scan
from foldproof.record.observations import Replay, RowFacts
from foldproof.record.record import Provenance, Record
from foldproof.spec.study import Protocol
from foldproof.tracing.blending import Blends
from foldproof.tracing.choices import Choices
from foldproof.tracing.deadline import Overdue
from foldproof.tracing.events import Events, at
from foldproof.tracing.interpreter import Interpreter
from foldproof.tracing.links import Links
from foldproof.tracing.masking import hidden
from foldproof.tracing.outcomes import Outcome, infer_outcome, stated_outcome
from foldproof.tracing.properties import PROPERTIES, Known, Properties
from foldproof.tracing.replaying import Replayer
from foldproof.tracing.roles import assign_roles
from foldproof.tracing.runs import Options, Runs
from foldproof.tracing.scenes import MOST_SCENES, pick_scenes
from foldproof.tracing.scores import Score, Scores
from foldproof.tracing.script import Script
from foldproof.tracing.steps import Steps
from foldproof.tracing.table import SourceTable


def trace_script(script: Script, options: Options, interpreter: Interpreter) -> Record:
    started = datetime.now(UTC).isoformat(timespec="seconds")
    record = Record("trace", str(script.path), options.protocol, Provenance("trace", started))
    record.notes += script.notes
    with TemporaryDirectory(prefix="foldproof-", ignore_cleanup_errors=True) as folder:
        runs = Runs(script, options, interpreter, Path(folder).resolve())
        events = runs.first
        if not events.started and events.ending["status"] == "died":
            remedy = "give --python the path of a working Python, 3.8 or later"
            raise InputError(Problem("this did not start as Python", remedy, interpreter.python))
        record.provenance.versions = {"foldproof": __version__, **events.ending.get("versions", {})}
        _say_what_was_not_seen(record, events, options)
        try:
            _fill(record, runs, options)
        except Overdue:
            cause = f"the analysis was stopped after {options.timeout:g} s; raise --timeout"
            _doubt(record, cause)
        except InputError:
            raise
        except Exception as error:
            # The error's text could quote a cell.
            _doubt(record, f"the analysis failed ({type(error).__name__})")
    if runs.unconfined:
        record.notes.append("this system has no write restriction to back the replays' own guard")
    return record


def _doubt(record: Record, cause: str) -> None:
    record.undecided.setdefault("*", cause)
    record.notes.append(cause)


def _say_what_was_not_seen(record: Record, events: Events, options: Options) -> None:
    ending, causes = events.ending, []
    if ending["status"] == "failed":
        missing = f" ({ending['missing']})" if ending["missing"] else ""
        causes.append(f"the script stopped with {ending['error']}{missing}{at(ending['place'])}")
        if ending["missing"]:
            option = "--map-path" if ending["error"] == "FileNotFoundError" else "--python"
            causes[-1] += f"; {option} may help"
    elif ending["status"] == "timed out":
        causes.append(f"the script was stopped after {options.timeout:g} s; raise --timeout")
    elif ending["status"] == "died":
        causes.append("the interpreter died before the script ended")
    causes += [
        f"a model{at(event['place'])} was fitted {event['what']}" for event in events["unseen"]
    ]
    causes += [
        f"no fit was observed for the model used{at(event['place'])}"
        for event in events["unfitted"]
    ]
    causes += [
        f"the call{at(event['place'])} could not be followed"
        for event in events["fault"]
        if event["vital"]
    ]
    for cause in dict.fromkeys(causes):
        _doubt(record, cause)
    lesser = [at(event["place"]) for event in events["fault"] if not event["vital"]]
    record.notes += [f"the expression{place} could not be followed" for place in lesser[:5]]


def _fill(record: Record, runs: Runs, options: Options) -> None:
    events, data = runs.first, options.protocol.spec.data if options.protocol else None
    table = SourceTable(events)
    if not len(table):
        cause = (
            "no rows could be traced to the data" if events.steps("fit") else "no fit was observed"
        )
        record.undecided.setdefault("*", cause)
    group = options.group or (data.group if data else None)
    time = options.time or (data.time if data else None)
    record.rows = RowFacts(len(table))
    stated = None
    if len(table):
        record.rows.groups = table.groups(group) if group else None
        record.rows.times = table.times(time) if time else None
        stated = stated_outcome(table, options.outcome) if options.outcome else None
    files = (Path(source["path"]).name for source in table.sources if source["path"])
    record.provenance.data_file = ", ".join(dict.fromkeys(files))
    scores = Scores(events, table, Links(events, table, runs.deadline))
    outcome = stated or _main_outcome(scores)
    record.target = outcome.target if outcome else None
    choices = Choices(scores)
    assign_roles(scores, choices)
    steps = Steps(scores, choices.winners(), outcome)
    record.steps, record.interim_scores = steps.steps, steps.interim
    _check_sources(record, scores)
    known = Known(group, time, record.rows.times, _banned(options.protocol), steps.classes)
    waivers = options.protocol.spec.waivers if options.protocol else []
    blends = (
        Blends(scores, outcome, runs.replay, known.times) if outcome and outcome.columns else None
    )

    def replays(among: list[Score]) -> Iterator[Replay]:
        scenes = pick_scenes(scores, among, stated)
        for scene in scenes[:MOST_SCENES]:
            properties = Properties(Replayer(scene, scores, runs.replay), known)
            yield from properties.test()
            if not scene.scores[0].interim:
                for rule, cause in hidden(properties.replayer, properties.found, waivers):
                    record.undecided.setdefault(rule, cause)
        if blends:
            yield from blends.test([score for score in among if score.role != "optimism"])
        if len(scenes) > MOST_SCENES:
            reason = f"only {MOST_SCENES} of {len(scenes)} ways of preparing the data were replayed"
            yield from (Replay(name, "unverified", reason) for name in PROPERTIES[:3])
        if not scenes:
            reason = "no final score has rows that were held out throughout"
            yield from (Replay(name, "not-applicable", reason) for name in PROPERTIES)

    record.replays += replays([s for s in scores.all if s.role in ("evaluation", "optimism")])
    if interim := [score for score in scores.all if score.interim]:
        record.interim_replays += replays(interim)
    _scan(record, table, outcome)


def _main_outcome(scores: Scores) -> Outcome | None:
    fits = [score.fit for score in scores.all] or scores.events.steps("fit")
    fits = [fit for fit in fits if fit["target"] and fit["target"]["origin"]]
    if not fits or not len(scores.table):
        return None
    commonest = Counter(fit["target"]["origin"] for fit in fits).most_common(1)[0][0]
    return infer_outcome(scores.table, next(f for f in fits if f["target"]["origin"] == commonest))


def _check_sources(record: Record, scores: Scores) -> None:
    """Tables that the script built apart, from something unseen, may share rows or statistics."""
    table = scores.table
    for score in scores.all:
        cuts = (score.fit["data"]["cut"], score.prediction["data"]["cut"])
        if all(cut and len(cut.distinct) for cut in cuts):
            trained, scored = (table.source_of(cut.distinct[0]) for cut in cuts)
            if trained["first"] != scored["first"] and (trained["built"] or scored["built"]):
                place = at(score.fit.place)
                cause = f"the rows of the model{place} could not be traced to a file"
                record.undecided.setdefault("*", cause)
    if any(source["built"] and source["first"] in table.ids for source in table.sources):
        record.notes.append("the script builds its own table; rows are followed from there on")


def _banned(protocol: Protocol | None) -> tuple[str, ...]:
    if protocol is None:
        return ()
    columns = protocol.spec.data.columns.items()
    late = (name for name, column in columns if column.measured == "after_prediction")
    return (*protocol.spec.leakage.forbidden, *late)


def _scan(record: Record, table: SourceTable, outcome: Outcome | None) -> None:
    steps = [step for step in record.steps.values() if step.kind in ("fit", "score")]
    used = np.zeros(len(table), dtype=bool)
    for step in steps:
        used[[] if step.rows is None else step.rows] = True
    reached = {column for step in steps for column in step.columns}
    # Columns are followed loosely through some code, and the replays know better.
    rules = {example.rule for replay in record.replays for example in replay.counterexamples}
    if outcome and "outcome-in-predictors" not in rules:
        reached -= set(outcome.columns)
    if not used.any():
        return
    whole = table.frame()
    frame = whole[[name for name in table.names if name in reached] or table.names]
    if outcome is None or not reached:
        scan(record, frame, None, np.flatnonzero(used))
        return
    known = used & outcome.values.notna().to_numpy()
    if known.sum() < used.sum():
        record.duplicates = find_duplicates(frame, None, np.flatnonzero(used))
    scan(record, frame, outcome.values, np.flatnonzero(known), whole)
