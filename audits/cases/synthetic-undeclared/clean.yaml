# The interpolated rows are declared, and left out.
extends: ../base.yaml
data:
  file: ../data/oversampled.csv
  synthetic: {rows: [401, 520], exclude: true}
