# yaml-language-server: $schema=spec.schema.json
# The study as published, faults included. obesity-corrected.yaml mends them.
title: An expectile random forest for seven levels of obesity, as published
objective: >-
  Replay a published comparison of an expectile random forest with four other classifiers of
  obesity level, and test its printed results.
seed: 42

data:
  file: obesity.csv
  source: >-
    A survey in Colombia, Mexico and Peru, enlarged with SMOTE (Palechor and de la Hoz Manotas
    2019; UCI data set 544, CC BY 4.0)
  obtain: >-
    Download data set 544, "Estimation of Obesity Levels Based On Eating Habits and Physical
    Condition", from the UCI Machine Learning Repository
  fingerprint: sha256:22f5c59c895cd9052f414abb7b2605877699f61403e9fd03c7fe2b01c2f52ef6
  simulator: obesity_survey
  synthetic: {rows: [499, 2111], method: SMOTE in Weka}
  columns:
    Gender: {type: binary, levels: [Female, Male], max_missing: 0}
    Age: {type: number, min: 10, max: 100, unit: years, max_missing: 0}
    Height: {type: number, min: 1.2, max: 2.2, unit: m, max_missing: 0}
    Weight: {type: number, min: 30, max: 250, unit: kg, max_missing: 0}
    family_history_with_overweight:
      {type: binary, levels: [no, yes], label: Family history of overweight, max_missing: 0}
    FAVC: {type: binary, levels: [no, yes], label: Frequent high-calorie food, max_missing: 0}
    FCVC: {type: number, min: 1, max: 3, label: Vegetables with meals, max_missing: 0}
    NCP: {type: number, min: 1, max: 4, label: Main meals a day, max_missing: 0}
    CAEC:
      type: ordinal
      levels: [no, Sometimes, Frequently, Always]
      label: Snacking
      max_missing: 0
    SMOKE: {type: binary, levels: [no, yes], label: Smoking, max_missing: 0}
    CH2O: {type: number, min: 1, max: 3, label: Water intake, max_missing: 0}
    SCC: {type: binary, levels: [no, yes], label: Counts calories, max_missing: 0}
    FAF: {type: number, min: 0, max: 3, label: Physical activity, max_missing: 0}
    TUE: {type: number, min: 0, max: 2, label: Screen time, max_missing: 0}
    CALC:
      type: ordinal
      levels: [no, Sometimes, Frequently, Always]
      label: Alcohol
      max_missing: 0
    MTRANS:
      type: nominal
      levels: [Automobile, Bike, Motorbike, Public_Transportation, Walking]
      label: Usual transport
      max_missing: 0

outcome:
  column: NObeyesdad
  label: Obesity level
  kind: ordinal
  classes:
    - Insufficient_Weight
    - Normal_Weight
    - Overweight_Level_I
    - Overweight_Level_II
    - Obesity_Type_I
    - Obesity_Type_II
    - Obesity_Type_III
  definition: Bands of body mass index, from self-reported weight and height at the survey.
  defined_by: [Weight, Height]

predictors:
  primary: {columns: all, count: 16, require: [Weight, Height]}

splits:
  cv: {kind: folds, folds: 5, seed: 42, duplicates_together: false}

preprocessing:
  - {kind: scale, columns: [Age, Height, Weight, FCVC, NCP, CH2O, FAF, TUE]}

# The paper's Table 3. It does not give the features per split or XGBoost's rounds.
models:
  erf:
    kind: expectile_forest
    label: Expectile forest
    settings: {n_estimators: 500, max_depth: 20, min_samples_split: 5, max_features: sqrt}
    grid: {tau: [0.1, 0.3, 0.5, 0.7, 0.9]}
  rf:
    kind: random_forest
    label: Random forest
    settings: {n_estimators: 500, criterion: gini}
  xgboost:
    kind: xgboost
    label: XGBoost
    settings: {n_estimators: 500, learning_rate: 0.05, max_depth: 7, subsample: 0.8}
  svm:
    kind: svm
    label: Support vector machine
    settings: {kernel: rbf, C: 10}
  lr:
    kind: penalised
    label: Logistic regression

tuning: {rows: evaluation, rank_by: [macro_f1]}

metrics:
  headline: [accuracy, macro_f1, ordinal_mae]
  reference: erf

explain:
  model: erf
  shap: {method: tree, rows: 140}

waivers:
  - rule: synthetic-in-evaluation
    scope: {samples: [cv]}
    reason: >-
      The paper scores all 2,111 rows, of which SMOTE made 1,613. Every figure is also given for
      the real rows alone.
  - rule: tuning-on-evaluation
    scope: {models: [erf]}
    reason: The paper picks τ on the five folds that it reports.
  - rule: duplicate-rows
    scope: {samples: [cv]}
    reason: The paper keeps the file's duplicates and lets them fall in different folds.
  - rule: outcome-determined
    scope: {predictor_sets: [primary]}
    reason: >-
      The classes are bands of body mass index, and the paper predicts them from weight and height
      with no ablation.

report:
  claims: ../audits/obesity/claims.yaml
