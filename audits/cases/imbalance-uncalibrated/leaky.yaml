# Class weights inflate the risks.
extends: ../base.yaml
models:
  logistic: {class_weight: balanced}
