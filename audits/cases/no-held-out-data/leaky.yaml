# The model is scored on its own training rows.
extends: ../base.yaml
splits:
  test: {kind: apparent}
