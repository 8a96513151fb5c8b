# The later sample is a year from the middle of the study.
extends: ../base.yaml
data:
  time: year
splits:
  test: {kind: later, values: [2020]}
