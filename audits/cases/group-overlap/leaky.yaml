# One patient's visits fall in different folds.
extends: ../base.yaml
data:
  file: ../data/visits.csv
  group: patient
splits:
  test: {groups_together: false}
