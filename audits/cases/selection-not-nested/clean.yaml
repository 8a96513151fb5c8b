# Predictors are screened in each training fold.
extends: ../base.yaml
preprocessing:
  - {kind: select, keep: 2}
