# The meta-learner trains on its members' training predictions.
extends: ../base.yaml
models:
  forest: {kind: random_forest, settings: {n_estimators: 5}}
  stack:
    kind: stack
    members: [logistic, forest]
    meta_inputs: in_sample
