# yaml-language-server: $schema=spec.schema.json
title: Malignancy of a breast mass from a fine-needle aspirate
objective: >-
  Develop and internally validate a model that gives the risk that a breast mass is malignant,
  from the shape of its cell nuclei.
seed: 1

data:
  builtin: breast_cancer
  source: Wisconsin Diagnostic Breast Cancer (Wolberg, Street and Mangasarian; UCI, CC BY 4.0)
  columns:
    mean radius: {type: number, min: 5, max: 35}
    mean texture: {type: number, min: 5, max: 45}
    mean smoothness: {type: number, min: 0, max: 0.3}
    mean concavity: {type: number, min: 0, max: 0.6}
    mean symmetry: {type: number, min: 0, max: 0.5}

outcome:
  column: diagnosis
  kind: binary
  classes: [benign, malignant] # the event comes last

predictors:
  primary:
    columns: [mean radius, mean texture, mean smoothness, mean concavity, mean symmetry]
    count: 5

splits:
  cv: {kind: folds, folds: 5, repeats: 3}

models:
  logistic: {kind: regression}
  boosted:
    kind: xgboost
    settings: {n_estimators: 150, learning_rate: 0.05}
    grid: {max_depth: [1, 2, 3]}

tuning: {folds: 3, rank_by: [log_loss]} # inside each training fold

metrics:
  headline: [auc, calibration_slope, brier]
  thresholds: [0.05, 0.2]

sample_size: {auc: 0.9} # expected before the study

explain:
  model: boosted
  shap: {method: tree}
