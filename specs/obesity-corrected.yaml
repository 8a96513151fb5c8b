# yaml-language-server: $schema=spec.schema.json
# The published study with its four faults mended. `foldproof compare` shows what they were worth.
extends: obesity.yaml
title: An expectile random forest for seven levels of obesity, on real rows and nested folds
objective: >-
  Estimate how well five classifiers tell obesity levels apart among the survey's real
  respondents, with and without the weight and height that define the levels.

data:
  synthetic: {exclude: true}

predictors:
  no_anthropometry: {based_on: primary, drop: [Weight, Height], count: 14}

# Obesity_Type_III has three real rows, so some folds hold none. It stays a class: figures are
# pooled over the folds, and the report gives each class's count.
splits:
  cv: {duplicates_together: true}

models:
  erf:
    grid:
      max_features: [4, 7, 1.0] # 1.0 is every column

tuning: {rows: training, folds: 3}

waivers: []

report:
  claims: null
  answers:
    26: >-
      Only 498 rows are real. Obesity_Type_III has 3 of them and Obesity_Type_II has 11, so figures
      for those classes, and the macro averages that weigh them equally, are very uncertain.
