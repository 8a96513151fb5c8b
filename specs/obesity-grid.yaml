# yaml-language-server: $schema=spec.schema.json
# The published study with the full search of the paper's Table 3.
extends: obesity.yaml
title: An expectile random forest for seven levels of obesity, with the full search

models:
  erf:
    grid:
      n_estimators: [100, 300, 500, 700]
      max_depth: [10, 20, 30, null]
      min_samples_split: [2, 5, 10]
  rf:
    grid:
      criterion: [gini, entropy]
      n_estimators: [100, 300, 500, 700]
  xgboost:
    grid:
      learning_rate: [0.01, 0.05, 0.1, 0.2]
      max_depth: [3, 5, 7, 10]
      subsample: [0.6, 0.8, 1.0]
  svm:
    grid:
      kernel: [linear, rbf, poly]
      C: [0.1, 1, 10, 100]

waivers:
  - rule: synthetic-in-evaluation
    scope: {samples: [cv]}
    reason: The paper scores the 1,613 rows that SMOTE made.
  - rule: tuning-on-evaluation
    scope: {models: [erf, rf, xgboost, svm]}
    reason: The paper searches on the five folds that it reports.
  - rule: duplicate-rows
    scope: {samples: [cv]}
    reason: The paper lets the file's duplicates fall in different folds.
  - rule: outcome-determined
    scope: {predictor_sets: [primary]}
    reason: The paper predicts bands of body mass index from weight and height, with no ablation.
