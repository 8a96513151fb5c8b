"""Runs someone else's script and records what it does. `producer.trace_script` is the way in.

`agent/` runs in the script's interpreter and writes events. The rest reads them, in this order:

- Running: `script` reads the source, `runs` plans each run, `interpreter` starts the agent, and
  `events` reads back its graph of computations (nodes) and of row selections (cuts).
- Understanding: `table` gives each source row one position, `links` finds the fits, predictions
  and scores behind each node, and `outcomes` finds y. `scores`, `choices` and `roles` tell what
  was scored, what was compared and what each score is for. `classes` sees resampling
  by hand. `steps` writes it all as a record.
- Replaying: `scenes` picks the splits and `properties` the edits. `replaying` makes them,
  `comparing` tells what moved, `blaming` finds the line and `witnesses` words the evidence.
  `masking` tells what a waived leak may hide. `adjustments` finds predictions that outcomes may
  have changed after the model made them, and `blending` replays those up to their score.
"""
