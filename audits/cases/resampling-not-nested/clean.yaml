# Events are oversampled in each training fold.
extends: ../base.yaml
preprocessing:
  - {kind: resample, method: smote}
