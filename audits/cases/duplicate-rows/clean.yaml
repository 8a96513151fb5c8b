# Copies of a record stay in one fold, as they do by default.
extends: ../base.yaml
data:
  file: ../data/entered_twice.csv
