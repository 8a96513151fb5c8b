# The interpolated rows are left out.
extends: ../base.yaml
data:
  file: ../data/oversampled.csv
  synthetic: {rows: [401, 520], exclude: true}
