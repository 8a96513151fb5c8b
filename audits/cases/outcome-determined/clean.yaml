# Obesity is predicted without the measures that define it.
extends: ../base.yaml
outcome:
  column: obese
  defined_by: [weight, height]
predictors:
  primary:
    columns: [age, sbp]
