# yaml-language-server: $schema=spec.schema.json
# The child-nutrition protocol (child-protocol.yaml) on a public survey of the same structure.
extends: nhanes-columns.yaml
title: A stacked ensemble for the nutritional status of young children in NHANES
objective: >-
  Develop classifiers of current nutritional status in US children under 60 months, evaluate them
  on a hold-out sample and on later survey waves, and measure what is left without weight and height.

eligibility:
  - {reason: "Aged 60 months or over, where WHO gives no score", column: age_months, below: 60}
  - {reason: No WHO weight-for-height score, column: whz}
  - {reason: Score flagged by WHO as implausible, column: whz, at_least: -5, at_most: 5}

outcome:
  defined_by: [weight_kg, lenhei_cm]

predictors:
  primary: {require: [weight_kg, lenhei_cm]}
  no_anthropometry: {drop: [weight_kg, lenhei_cm]}

splits:
  later: {values: [2015-2016, 2017-2018, 2021-2023]}

explain:
  shap: {context_without: [weight_kg, lenhei_cm]}

leakage:
  forbidden:
    - whz
    - bmi
    - cdc_bmi_category
    - recumbent_length_cm
    - standing_height_cm
    - arm_circumference_cm
    - upper_arm_length_cm
    - waist_cm
    - head_circumference_cm
    - triceps_skinfold_mm
    - subscapular_skinfold_mm
    - parent_weight_opinion
    - told_overweight

report:
  claims: ../audits/ensanut/claims.yaml
