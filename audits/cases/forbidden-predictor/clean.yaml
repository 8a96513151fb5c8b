# The length of stay is in the file, and reaches no step.
extends: ../base.yaml
data:
  columns:
    days_in_hospital: {type: integer, measured: after_prediction}
predictors:
  primary:
    columns: [age, sbp]
