# The methods of the child-nutrition paper, sections 2.3 to 2.8, for any survey with a WHO score
# called `whz`. It does not run alone: ensanut.yaml and nhanes.yaml add their columns.
seed: 42

outcome:
  column: whz
  label: Nutritional status
  kind: multiclass
  classes: [undernutrition, normal, overweight, obesity]
  bands: [{below: -2}, {at_most: 2}, {at_most: 3}]
  definition: >-
    Bands of the weight-for-height z-score of the 2006 WHO Child Growth Standards, measured at the
    same visit as the predictors.

predictors:
  primary: {count: 78}
  no_anthropometry: {based_on: primary, count: 76, settings_from: primary}

splits:
  holdout: {kind: holdout, share: 0.2, seed: 42}
  later: {kind: later, settings_from: holdout}

preprocessing:
  - kind: impute
    method: chained # the paper gives no rule for choosing, so this is fixed in advance
    compare: [median, knn, chained, forest, autoencoder]

models:
  mlr:
    kind: penalised
    label: Logistic regression
    preprocessing: [{kind: scale}]
    class_weight: balanced
    settings: {max_iter: 5000}
    grid: {C: [0.5, 1.0, 3.0]}
  svc:
    kind: linear_svm
    label: Calibrated linear SVC
    preprocessing: [{kind: scale}]
    class_weight: balanced
    calibrate: {method: sigmoid, folds: 3}
    settings: {max_iter: 5000, random_state: 42}
    grid: {C: [0.1, 0.5, 1.0]}
  rf:
    kind: random_forest
    label: Random forest
    class_weight: balanced_subsample
    settings: {random_state: 42}
    grid:
      n_estimators: [200, 400]
      max_depth: [5, 12, null]
      min_samples_leaf: [1, 2]
  xgboost:
    kind: xgboost
    label: XGBoost
    class_weight: balanced
    settings:
      n_estimators: 400
      subsample: 0.8
      colsample_bytree: 0.8
      min_child_weight: 1
      reg_lambda: 1.0
      random_state: 42
    grid:
      max_depth: [3, 5]
      learning_rate: [0.03, 0.05]
  voting:
    kind: voting
    label: Soft voting
    members: [mlr, svc, rf]
  stack:
    kind: stack
    label: Stacked ensemble
    members: [mlr, svc, rf]
    meta: neural
    class_weight: balanced

tuning: {folds: 5, repeats: 3, seed: 42, rank_by: [macro_f1, macro_ap, macro_auc]}

metrics:
  headline: [balanced_accuracy, macro_f1, macro_auc]
  resamples: 1000
  reference: stack

explain:
  model: stack
  sample: later
  shap: {method: permutation, rows: 200, background: 100}
  lime: {cases: 40, seeds: 20, samples: 5000, terms: 15, top: 10}
