title: >-
  On the Robust Random Forest Model with Expectile Learning for Multilevel Classification of
  Obesity Risk
data:
  fingerprint: sha256:22f5c59c895cd9052f414abb7b2605877699f61403e9fd03c7fe2b01c2f52ef6
  rows: 2111
  outcome: NObeyesdad
classes:
  - Insufficient_Weight
  - Normal_Weight
  - Overweight_Level_I
  - Overweight_Level_II
  - Obesity_Type_I
  - Obesity_Type_II
  - Obesity_Type_III
sample: cv
predictor_set: primary
equal_folds: 5

performance:
  - where: Table 4
    model: erf
    figures: pooled
    percent: true
    columns: [precision, recall, f1, support]
    classes:
      Insufficient_Weight: [96.2, 97.4, 96.8, 272]
      Normal_Weight: [90.1, 89.2, 89.6, 287]
      Overweight_Level_I: [91.5, 90.3, 90.9, 290]
      Overweight_Level_II: [92.8, 93.4, 93.1, 290]
      Obesity_Type_I: [94.6, 93.2, 93.9, 351]
      Obesity_Type_II: [97.8, 98.3, 98.1, 297]
      Obesity_Type_III: [99.7, 99.4, 99.5, 324]
    values:
      macro_precision: 94.7
      macro_recall: 94.5
      macro_f1: 94.5
      weighted_precision: 94.6
      weighted_recall: 94.4
      weighted_f1: 94.5
      n: 2111

  - where: Section 3.2
    model: erf
    figures: pooled
    columns: [f1]
    classes:
      Insufficient_Weight: 94.5%
      Obesity_Type_III: 99.5%
    values:
      non_adjacent_errors: 0 # "errors strictly confined to adjacent risk levels"
    confusion:
      Insufficient_Weight: {Insufficient_Weight: 265}
      Normal_Weight: {Insufficient_Weight: 15, Overweight_Level_I: 16}
      Obesity_Type_III: {Obesity_Type_III: 322}

  - where: Table 5
    figures: fold_means
    percent: true
    columns: [accuracy, macro_f1, ordinal_mae]
    models:
      erf: [94.6 ± 0.7, 94.5 ± 0.7, 0.07]
      xgboost: [92.8 ± 1.2, 92.6 ± 1.3, 0.10]
      rf: [90.7 ± 0.9, 90.5 ± 0.9, 0.12]
      svm: [88.5 ± 1.1, 88.2 ± 1.1, 0.18]
      lr: [75.4 ± 2.1, 74.8 ± 2.0, 0.35]

rankings:
  - {where: Table 5, figures: fold_means, metric: accuracy, order: [erf, xgboost, rf, svm, lr]}

curves:
  - where: Section 3.1
    model: erf
    setting: tau
    metric: macro_f1
    figures: fold_means
    values: {0.1: 82.4%, 0.3: 86.5%, 0.5: 90.2%, 0.7: 94.5%, 0.9: 89.1%}

paired_tests:
  - where: Table 5
    metric: accuracy
    reference: erf
    folds: 5
    p: {xgboost: 0.012, rf: <0.001, svm: <0.001, lr: <0.001}

summaries:
  - {where: Table 1, column: Age, mean: 24.3 ± 6.4, min: 14, max: 61}
  - {where: Table 1, column: Height, mean: 1.70 ± 0.10, min: 1.45, max: 1.98}
  - {where: Table 1, column: Weight, mean: 86.6 ± 26.2, min: 39, max: 173}
  - {where: Table 1, column: FCVC, mean: 2.42 ± 0.53, min: 1, max: 3}
  - {where: Table 1, column: NCP, mean: 2.69 ± 0.78, min: 1, max: 4}
  - {where: Table 1, column: CH2O, mean: 2.01 ± 0.61, min: 1, max: 3}
  - {where: Table 1, column: FAF, mean: 1.01 ± 0.85, min: 0, max: 3}
  - {where: Table 1, column: TUE, mean: 0.66 ± 0.60, min: 0, max: 2}

# Every percentage of Table 2 is printed with a last 0 (50.60%), which is taken for padding.
counts:
  - {where: Table 2, column: Gender, levels: {Male: 50.6%, Female: 49.4%}}
  - {where: Table 2, column: FAVC, levels: {yes: 88.7%, no: 11.3%}}
  - where: Table 2
    column: CAEC
    levels: {no: 15.6%, Sometimes: 42.3%, Frequently: 33.4%, Always: 8.7%}
  - {where: Table 2, column: SMOKE, levels: {yes: 2.0%, no: 98.0%}}
  - {where: Table 2, column: SCC, levels: {yes: 4.5%, no: 95.5%}}
  - {where: Table 2, column: CALC, levels: {no: 66.7%, Sometimes: 26.9%, Frequently: 6.4%}}
  - where: Table 2
    column: MTRANS
    levels:
      Public_Transportation: 25.5%
      Walking: 24.3%
      Automobile: 21.4%
      Motorbike: 14.2%
      Bike: 14.6%
  - where: Table 2
    column: NObeyesdad
    levels:
      Insufficient_Weight: 12.5% # printed as "Underweight"
      Normal_Weight: 13.9%
      Overweight: 15.2%
      Obesity_Type_I: 17.3%
      Obesity_Type_II: 20.1%
      Obesity_Type_III: 21.0%

importances:
  - where: Table 6
    model: erf
    method: impurity
    shares:
      Weight: 28.45%
      Age: 14.20%
      Height: 11.55%
      family_history_with_overweight: 9.80%
      FCVC: 7.65%
      FAF: 6.90%
      CAEC: 5.40%
      TUE: 4.25%
      CH2O: 3.10%
      NCP: 2.85%
      FAVC: 2.15%
      MTRANS: 1.40%
      CALC: 1.15%
      Gender: 0.75%
      SCC: 0.30%
      SMOKE: 0.10%
    total: 100.00%
