# Events are oversampled before the split.
extends: ../base.yaml
preprocessing:
  - {kind: resample, method: smote, fit_on: all}
