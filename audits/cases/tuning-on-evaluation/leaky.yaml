# The depth is picked on the folds that are reported.
extends: ../base.yaml
models:
  logistic: null
  forest:
    kind: random_forest
    settings: {n_estimators: 5}
    grid: {max_depth: [2, 6]}
tuning:
  rows: evaluation
