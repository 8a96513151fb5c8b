# Held-out rows are scaled by the training rows' mean.
extends: ../base.yaml
preprocessing:
  - {kind: scale}
