# The contract expects centimetres, and the file has metres.
extends: ../base.yaml
data:
  columns:
    height: {type: number, min: 120, max: 220, unit: cm}
