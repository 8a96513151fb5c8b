# Predictors are screened on all rows.
extends: ../base.yaml
preprocessing:
  - {kind: select, keep: 2, fit_on: all}
