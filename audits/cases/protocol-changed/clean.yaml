# The change since the lock is stated.
extends: ../base.yaml
splits:
  test: {folds: 4}
deviations:
  - {key: splits.test.folds, reason: Three folds left too few events for training.}
