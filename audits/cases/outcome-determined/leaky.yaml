# Obesity is predicted from the two measures that define it.
extends: ../base.yaml
outcome:
  column: obese
  defined_by: [weight, height]
predictors:
  primary:
    columns: [age, weight, height]
