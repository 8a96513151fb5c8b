# Twenty records were entered twice, and the folds ignore it.
extends: ../base.yaml
data:
  file: ../data/entered_twice.csv
splits:
  test: {duplicates_together: false}
