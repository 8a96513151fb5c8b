"""The data breaks its schema, expectations or fingerprint.

The contract is the spec's `data.columns`, `data.id` and `data.fingerprint`, with any pandera schema
or Great Expectations suite that it names. An expectation that could not be loaded leaves the rule
unverified. Findings give columns and counts, never a cell's value.

Bad:

```yaml
data:
  columns:
    height: {type: number, min: 1.2, max: 2.2} # but the file is in centimetres
```

Good:

```yaml
data:
  columns:
    height: {type: number, min: 120, max: 220, unit: cm}
```
"""

from foldproof.audit.flow import Flow
from foldproof.audit.verdict import About, Hit, Verdict, not_applicable
from foldproof.record.record import Record
from foldproof.text import counted

ABOUT = About(on_real_data=True)


def check(record: Record, flow: Flow) -> Verdict:
    contract = record.contract
    if contract is None or not (contract.checks or contract.breaches):
        return not_applicable("no contract was tested; declare `data.columns` for `run` or `check`")
    hits = [
        Hit(
            breach.message,
            breach.fix,
            breach.place,
            # A stand-in's breach matters only if it stopped the run.
            "note" if record.provenance.simulated and record.steps else "error",
            columns=[breach.column] if breach.column else [],
            evidence={"row_count": int(breach.row_count)} if breach.row_count else {},
            separate=True,
        )
        for breach in contract.breaches
    ]
    return Verdict(f"the data met the contract's {counted(contract.checks, 'check')}", hits)
