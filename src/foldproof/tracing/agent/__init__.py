"""Runs inside the user's interpreter, which may be old and may lack foldproof.

So this package imports only the standard library, itself by relative name, and what the script
has already loaded. It writes events; the host makes the record of them.

`serving` starts `running`, which has `statements` and `expressions` rewrite the script. Each
operation then reports to `runtime` as a `calls.Call`, and `dispatch` picks its handler: a generator
that yields what to run, is sent the result, and tags it. `flows` defines the tags, and `journal`
writes what they lead to.

- Rows: `sources` and `files` read them; `selecting`, `merging`, `storing` and `loops` move them.
- Models: `learning`, `predicting`, `folding`, `containers` and `scoring`. `estimators` tells what
  an estimator is, and `handing` describes its input.
- Any other call: `deriving`. It works out the result's `rows` and `columns` for `tagging`, or else
  leaves it to `reducing`.
- Replays: `editing` changes the rows, `drawing` and `reusing` repeat the first run's draws and
  fits, `measuring` sums up each value, and `guard`, `overlay` and `paths` keep files safe.

A library with scikit-learn's methods needs nothing. One with a data container of its own goes in
`containers`, a reader in `sources.is_reader`, and a native writer in `overlay.NATIVE`.
"""
