- id: foldproof-check
  name: foldproof check
  description: Audit a study's spec for leakage. Name the spec, and any options, in `args`.
  entry: foldproof check
  language: python
  pass_filenames: false
  always_run: true

- id: foldproof-trace
  name: foldproof trace
  description: Run a script or notebook and audit it. Name it, and any options, in `args`.
  entry: foldproof trace
  language: python
  pass_filenames: false
  always_run: true
