# A bootstrap corrects the training score.
extends: ../base.yaml
splits:
  test: {kind: bootstrap, resamples: 20}
