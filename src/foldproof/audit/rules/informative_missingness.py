"""Missingness alone predicts the outcome.

A test that is ordered only for patients who are already ill gives the outcome away by being there.
That can be real and usable, or an artefact of how the records were put together, so it is a
warning. A column that is missing for exactly one arm, site or wave gets a note: imputing it invents
values for rows that could have none.

Bad:

```yaml
predictors:
  primary: {columns: [age, biopsy_grade]} # recorded only once cancer is suspected
```

Good:

```yaml
predictors:
  primary: {columns: [age, smoking]}
```
"""

from foldproof.audit.flow import Flow
from foldproof.audit.verdict import About, Hit, Verdict, not_applicable
from foldproof.record.record import Record
from foldproof.text import listed

ABOUT = About("L2", on_real_data=True)


def check(record: Record, flow: Flow) -> Verdict:
    seen = record.missingness
    if seen is None or record.provenance.simulated:
        return not_applicable("no predictors were scanned; use `run`, `check` or `trace`")
    fits = (step.place for step in record.steps.values() if step.kind == "fit")
    place = "predictors" if flow.from_spec else next(fits, None)
    hits = [
        Hit(
            f"{column} is missing by design: in every row with {level}, and in no other",
            "give those rows a value that means 'does not apply', or leave the column out",
            place,
            "note",
            columns=[column],
            evidence={"by_design": level},
            separate=True,
        )
        for column, level in seen.by_design.items()
    ]
    score = f"{seen.metric} {seen.score:.2f}"
    if seen.informative:
        where = f" in {listed(seen.columns)}" if seen.columns else ""
        hits.append(
            Hit(
                f"the pattern of missing values{where} predicts the outcome by itself ({score})",
                "check that values go missing in the same way at the moment of prediction",
                place,
                "warning",
                columns=seen.columns,
                outcomes=True,
                evidence={"metric": seen.metric, "score": round(float(seen.score), 4)},
            )
        )
    return Verdict(f"the pattern of missing values does not predict the outcome ({score})", hits)
