# Troponin was ordered mostly for patients who were already ill.
extends: ../base.yaml
predictors:
  primary:
    columns: [age, troponin]
preprocessing:
  - {kind: impute}
