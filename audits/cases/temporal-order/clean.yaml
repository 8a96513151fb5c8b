# The later sample is the last year.
extends: ../base.yaml
data:
  time: year
splits:
  test: {kind: later, values: [2022]}
