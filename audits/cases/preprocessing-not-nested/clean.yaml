# Medians come from each training fold.
extends: ../base.yaml
predictors:
  primary:
    columns: [age, sbp, glucose]
preprocessing:
  - {kind: impute}
