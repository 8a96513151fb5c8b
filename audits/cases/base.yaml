# What the cases share. Each folder holds one rule's planted fault, leaky.yaml, and its clean twin:
#   foldproof check audits/cases/row-overlap/leaky.yaml
title: An event in an invented cohort
seed: 1

data:
  file: data/cohort.csv
  source: Invented by make_data.py

outcome: {column: event, kind: binary, classes: [0, 1]}

predictors:
  primary:
    columns: [age, sbp, weight, height]

splits:
  test: {kind: folds, folds: 3}

models:
  logistic: {kind: regression}

tuning: {folds: 2}
metrics: {resamples: 20}
leakage: {examples: 3}
