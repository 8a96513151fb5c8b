# The length of stay is a predictor, though it is known only at discharge.
extends: ../base.yaml
data:
  columns:
    days_in_hospital: {type: integer, measured: after_prediction}
predictors:
  primary:
    columns: [age, sbp, days_in_hospital]
