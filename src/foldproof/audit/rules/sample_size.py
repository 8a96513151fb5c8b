"""There are too few rows or events.

A small development sample gives an overfitted model, and a small validation sample gives intervals
too wide to act on. The minimum follows Riley's criteria, from `sample_size` in the spec where it is
given. It is a warning.

Bad:

```yaml
predictors:
  primary: {columns: all} # 30 parameters for 40 events
```

Good:

```yaml
predictors:
  primary: {columns: [age, sbp]}
```
"""

from foldproof.audit.flow import Flow
from foldproof.audit.verdict import About, Hit, Verdict, not_applicable
from foldproof.record.observations import Size
from foldproof.record.record import Record
from foldproof.text import counted

ABOUT = About(on_real_data=True)
FIXES = {
    "development": "use fewer predictors or more rows, or penalise the model and state the limit",
    "validation": "score more rows, or read the figures with their intervals",
}


def check(record: Record, flow: Flow) -> Verdict:
    sizes = [size for size in record.sizes or [] if size.needed is not None]
    if not sizes or record.provenance.simulated:
        reason = "no minimum was computed; give a spec to `run` or `check`"
        return not_applicable(record.sizes[0].method if record.sizes else reason)
    hits = [_hit(flow, size) for size in sizes if size.rows < (size.needed or 0)]
    return Verdict("; ".join(map(_describe, sizes)), hits)


def _describe(size: Size) -> str:
    sample = f" ({size.sample})" if size.sample and size.sample != size.purpose else ""
    events = f", {size.events:,} in the rarest class," if size.events is not None else ""
    return (
        f"{size.purpose}{sample} has {counted(size.rows, 'row')}{events} and needs {size.needed:,}"
    )


def _hit(flow: Flow, size: Size) -> Hit:
    place = f"splits.{size.sample}" if size.purpose == "validation" else "predictors"
    evidence = {"row_count": int(size.rows), "needed": int(size.needed or 0), "method": size.method}
    splits = flow.record.protocol.spec.splits if flow.record.protocol else {}
    return Hit(
        _describe(size),
        FIXES[size.purpose],
        place if flow.from_spec else None,
        "warning",
        evidence=evidence | ({"samples": [size.sample]} if size.sample in splits else {}),
        separate=True,
    )
