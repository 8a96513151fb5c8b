# The hold-out stays out of the fit.
extends: ../base.yaml
splits:
  test: {kind: holdout}
