# Glucose is missing at random.
extends: ../base.yaml
predictors:
  primary:
    columns: [age, glucose]
preprocessing:
  - {kind: impute}
