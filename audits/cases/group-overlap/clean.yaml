# One patient's visits stay in one fold, as they do by default.
extends: ../base.yaml
data:
  file: ../data/visits.csv
  group: patient
