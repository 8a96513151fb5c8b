# The risks are recalibrated after weighting.
extends: ../base.yaml
models:
  logistic: {class_weight: balanced, calibrate: {folds: 2}}
