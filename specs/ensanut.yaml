# yaml-language-server: $schema=spec.schema.json
# The child-nutrition protocol as published. Its harmonised file is not public and its list of
# predictors (Table S1) was not at hand, so ensanut-columns.yaml names 78 predictors from the
# paper's domains. docs/data-files.md shows how a holder of the data maps their columns.
extends: ensanut-columns.yaml
title: A stacked ensemble for the nutritional status of young children in ENSANUT
objective: >-
  Develop classifiers of current nutritional status in children under 72 months, evaluate them on
  a hold-out sample and a later survey wave, and measure what is left without weight and height.

eligibility:
  - {reason: Aged 72 months or over, column: age_months, below: 72}
  - {reason: A condition that affects growth, column: growth_condition, none_of: [yes]}
  - {reason: No WHO weight-for-height score, column: whz}
  - {reason: Score flagged by WHO as implausible, column: whz, at_least: -5, at_most: 5}

outcome:
  defined_by: [weight_kg, height_cm]

predictors:
  primary: {require: [weight_kg, height_cm]}
  no_anthropometry: {drop: [weight_kg, height_cm]}

splits:
  later: {values: [2023]}

explain:
  shap: {context_without: [weight_kg, height_cm]}

leakage:
  forbidden: [bmi, whz]

report:
  claims: ../audits/ensanut/claims.yaml
