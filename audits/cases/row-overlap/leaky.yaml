# The model is fitted on all rows, then scored on the hold-out.
extends: ../base.yaml
splits:
  test: {kind: holdout, fit_on: all}
