# The contract and the file agree on metres.
extends: ../base.yaml
data:
  columns:
    height: {type: number, min: 1.2, max: 2.2, unit: m}
