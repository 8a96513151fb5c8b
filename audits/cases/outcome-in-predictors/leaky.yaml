# A predictor is computed from the outcome.
extends: ../base.yaml
data:
  derived:
    pressure_index: {kind: ratio, of: [sbp, age]}
outcome: {column: sbp, kind: continuous, classes: []}
predictors:
  primary:
    columns: [weight, pressure_index]
