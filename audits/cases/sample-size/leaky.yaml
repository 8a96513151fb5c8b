# Only the oldest patients are eligible, who are too few for four predictors.
extends: ../base.yaml
eligibility:
  - {reason: Under 80 years, column: age, at_least: 80}
