"""The spec differs from its lock with no stated deviation.

`foldproof lock` freezes a protocol and its data's fingerprint. Each later change needs an entry in
`deviations` that names its key, or a key above it, and the report lists them. Comments, layout and
the report's answers are no change.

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
from foldproof.audit.wording import counted
from foldproof.record.record import Record

ABOUT = About()


def check(record: Record, flow: Flow) -> Verdict:
    lock = record.lock
    if lock is None or record.protocol is None:
        return not_applicable("there is no lock; freeze the protocol with `foldproof lock SPEC`")
    stated = [deviation.key for deviation in record.protocol.spec.deviations]
    hits = [
        Hit(
            f"{'the data' if key == 'data.fingerprint' else key} has changed since the lock",
            f"undo the change, or add to `deviations`: {{key: {key}, reason: ...}}",
            key,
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
