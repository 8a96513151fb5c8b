# All patients are eligible, for two predictors.
extends: ../base.yaml
predictors:
  primary:
    columns: [age, sbp]
sample_size: {auc: 0.8}
