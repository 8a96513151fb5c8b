# Glucose is imputed from the outcome, in held-out rows too.
extends: ../base.yaml
predictors:
  primary:
    columns: [age, sbp, glucose]
preprocessing:
  - {kind: impute, method: chained, outcome: all}
