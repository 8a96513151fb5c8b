# A predictor is computed from other predictors.
extends: ../base.yaml
data:
  derived:
    bmi: {kind: ratio, of: [weight, height], power: 2}
outcome: {column: sbp, kind: continuous, classes: []}
predictors:
  primary:
    columns: [age, bmi]
