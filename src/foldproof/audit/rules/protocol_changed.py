"""The spec differs from its lock with no stated deviation.

`foldproof lock` freezes a protocol, its data and the files that it names. Each later change needs a
new entry in `deviations` that names its key, or a key above it, and the report lists them. A waiver
does not lift this rule. Comments, layout and the report's answers are no change. With no lock, even
a deleted one, the rule does not apply and the gate can pass: keep the lock under version control.

Bad:

```yaml
splits:
  cv: {kind: folds, folds: 10} # locked with 5
```

Good:

```yaml
splits:
  cv: {kind: folds, folds: 10}
deviations:
  - {key: splits.cv.folds, reason: Five folds left too few events for training.}
```
"""

from foldproof.audit.flow import Flow
from foldproof.audit.verdict import About, Hit, Verdict, not_applicable
from foldproof.record.record import Record
from foldproof.text import counted

ABOUT = About(waivable=False)
FIRST = "first."


def check(record: Record, flow: Flow) -> Verdict:
    lock = record.lock
    if record.producer not in ("run", "check"):
        return not_applicable("a lock is compared by `run` and `check`")
    if lock is None or record.protocol is None:
        return not_applicable(
            "there is no lock beside the spec, so no change to the protocol or the data can show;"
            " restore a deleted one, or make one with `foldproof lock SPEC`"
        )
    # One that the lock already knew would excuse every change to come.
    stated = [
        d.key for d in record.protocol.spec.deviations if (d.key, d.reason) not in lock.earlier
    ]
    hits = [
        Hit(
            f"{_subject(key)} has changed since the lock",
            f"undo the change, or add to `deviations`: {{key: {key}, reason: ...}}",
            key.removeprefix(FIRST),
            evidence={"key": key, "lock": lock.file},
            separate=True,
        )
        for key in lock.changed
        if not any(f"{key}.".startswith(f"{above}.") for above in stated)
    ]
    reason = f"the spec matches {lock.file}"
    if lock.changed:
        reason += f", but for {counted(len(lock.changed), 'change')} stated in `deviations`"
    if record.provenance.simulated:
        reason += "; the real data was not compared"
    return Verdict(reason, hits)


def _subject(key: str) -> str:
    if key.startswith(FIRST):
        return f"the first entry of {key.removeprefix(FIRST)}, which leads the report,"
    if key in ("data.pandera", "data.expectations") or key.endswith((".file", ".path")):
        return f"the file that {key} names"
    return "the data" if key == "data.fingerprint" else key
