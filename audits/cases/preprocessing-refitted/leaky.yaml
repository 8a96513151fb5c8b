# Held-out rows are scaled by their own mean.
extends: ../base.yaml
preprocessing:
  - {kind: scale, fit_on: each_sample}
