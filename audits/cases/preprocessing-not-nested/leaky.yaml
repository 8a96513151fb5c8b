# Medians come from all rows.
extends: ../base.yaml
predictors:
  primary:
    columns: [age, sbp, glucose]
preprocessing:
  - {kind: impute, fit_on: all}
