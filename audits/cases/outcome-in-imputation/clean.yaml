# Only training outcomes are used, and the spec accepts that.
extends: ../base.yaml
predictors:
  primary:
    columns: [age, sbp, glucose]
preprocessing:
  - {kind: impute, method: chained, outcome: training}
leakage:
  outcome_in_imputation: training
