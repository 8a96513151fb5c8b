# The file ends with 120 interpolated rows, and the spec does not say so.
extends: ../base.yaml
data:
  file: ../data/oversampled.csv
