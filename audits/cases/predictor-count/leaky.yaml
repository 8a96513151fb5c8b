# Five predictors are declared, and four are used.
extends: ../base.yaml
predictors:
  primary:
    count: 5
