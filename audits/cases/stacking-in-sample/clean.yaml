# The meta-learner trains on out-of-fold predictions.
extends: ../base.yaml
models:
  forest: {kind: random_forest, settings: {n_estimators: 5}}
  stack:
    kind: stack
    members: [logistic, forest]
    meta_inputs: out_of_fold
