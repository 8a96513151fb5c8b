# Interpolated rows are declared, and scored with the rest.
extends: ../base.yaml
data:
  file: ../data/oversampled.csv
  synthetic: {rows: [401, 520]}
