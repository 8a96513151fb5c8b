# Four predictors are declared and used.
extends: ../base.yaml
predictors:
  primary:
    count: 4
    require: [age, sbp]
