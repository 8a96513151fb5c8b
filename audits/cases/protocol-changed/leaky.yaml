# The protocol was locked with three folds.
extends: ../base.yaml
splits:
  test: {folds: 4}
