title: >-
  Interpretable Stacked Machine Learning for Multiclass Nutritional Status Classification and
  Individualized Feature Profiling in Mexican Preschool Children
data: {rows: 8268, outcome: whz} # the file is not public, so it has no known fingerprint
classes: [undernutrition, normal, overweight, obesity]
sample: holdout
predictor_set: primary
figures: pooled

performance:
  - where: Table 3
    columns: [accuracy, balanced_accuracy, macro_precision, macro_recall, macro_f1, macro_auc, macro_ap]
    models:
      mlr:
        [0.9004 (0.88 to 0.91), 0.7812 (0.71 to 0.84), 0.5701 (0.51 to 0.62),
         0.7812 (0.71 to 0.84), 0.6351 (0.58 to 0.68), 0.9616 (0.94 to 0.97),
         0.6690 (0.60 to 0.75)]
      svc:
        [0.9329 (0.92 to 0.94), 0.4148 (0.36 to 0.46), 0.5572 (0.43 to 0.68),
         0.4148 (0.36 to 0.46), 0.4358 (0.39 to 0.47), 0.9641 (0.94 to 0.97),
         0.6245 (0.57 to 0.70)]
      rf:
        [0.7867 (0.76 to 0.80), 0.5722 (0.49 to 0.64), 0.3970 (0.35 to 0.44),
         0.5722 (0.49 to 0.64), 0.4312 (0.38 to 0.48), 0.8484 (0.81 to 0.88),
         0.4530 (0.40 to 0.51)]
      xgboost:
        [0.9555 (0.94 to 0.96), 0.6965 (0.62 to 0.76), 0.7907 (0.71 to 0.86),
         0.6965 (0.62 to 0.76), 0.7357 (0.66 to 0.79), 0.9623 (0.94 to 0.98),
         0.7568 (0.69 to 0.82)]
      voting:
        [0.9414 (0.93 to 0.95), 0.6636 (0.58 to 0.73), 0.6623 (0.58 to 0.74),
         0.6636 (0.58 to 0.73), 0.6618 (0.58 to 0.72), 0.9613 (0.94 to 0.97),
         0.6625 (0.60 to 0.74)]
      stack:
        [0.8757 (0.85 to 0.89), 0.8228 (0.77 to 0.87), 0.5392 (0.49 to 0.58),
         0.8228 (0.77 to 0.87), 0.6109 (0.55 to 0.66), 0.9606 (0.94 to 0.97),
         0.6192 (0.56 to 0.68)]
    values: {n: 1416}

  - where: Table 4
    model: xgboost
    columns: [support, precision, recall, f1, auc, ap]
    classes:
      normal: [1299, 0.977, 0.986, 0.982, 0.960, 0.996]
      undernutrition: [21, 0.786, 0.524, 0.629, 0.943, 0.596]
      overweight: [65, 0.631, 0.631, 0.631, 0.959, 0.636]
      obesity: [31, 0.769, 0.645, 0.702, 0.988, 0.800]

  - where: Table 4
    model: stack
    columns: [support, precision, recall, f1, auc, ap]
    classes:
      normal: [1299, 0.992, 0.886, 0.936, 0.960, 0.994]
      undernutrition: [21, 0.198, 0.857, 0.321, 0.954, 0.372]
      overweight: [65, 0.367, 0.677, 0.476, 0.935, 0.305]
      obesity: [31, 0.600, 0.871, 0.711, 0.994, 0.805]

  - where: Section 3.3
    model: stack
    confusion:
      undernutrition: {undernutrition: 18}
      normal: {undernutrition: 73}
      obesity: {obesity: 27}

  - where: Table 6
    sample: later
    rounding: any # some of its bounds are truncated and others rounded
    columns: [accuracy, balanced_accuracy, macro_f1, macro_auc, macro_ap]
    models:
      mlr:
        [0.898 (0.88 to 0.91), 0.778 (0.69 to 0.85), 0.598 (0.53 to 0.65),
         0.963 (0.94 to 0.97), 0.662 (0.58 to 0.74)]
      svc:
        [0.933 (0.92 to 0.94), 0.362 (0.30 to 0.41), 0.384 (0.32 to 0.43),
         0.974 (0.96 to 0.98), 0.661 (0.58 to 0.73)]
      rf:
        [0.733 (0.70 to 0.75), 0.574 (0.48 to 0.66), 0.408 (0.36 to 0.45),
         0.811 (0.76 to 0.85), 0.437 (0.38 to 0.50)]
      xgboost:
        [0.946 (0.93 to 0.95), 0.672 (0.58 to 0.75), 0.680 (0.59 to 0.74),
         0.973 (0.95 to 0.98), 0.762 (0.68 to 0.83)]
      voting:
        [0.936 (0.92 to 0.95), 0.617 (0.52 to 0.70), 0.629 (0.53 to 0.70),
         0.973 (0.96 to 0.98), 0.686 (0.60 to 0.76)]
      stack:
        [0.882 (0.86 to 0.89), 0.775 (0.70 to 0.84), 0.583 (0.51 to 0.63),
         0.977 (0.97 to 0.98), 0.669 (0.59 to 0.74)]

  - where: Section 3.5
    sample: later
    columns: [accuracy, balanced_accuracy, macro_precision, macro_f1, macro_auc, macro_ap]
    models:
      mlr: [~, 0.7775, ~, 0.5984, 0.9627, 0.6624]
      svc: [0.9328, 0.3615, ~, 0.3839, 0.9740, ~]
      rf: [0.7330, ~, ~, 0.4081, 0.8112, ~]
      xgboost: [0.9463, 0.6718, 0.6902, 0.6803, 0.9725, 0.7624]
      voting: [0.9362, 0.6166, ~, 0.6289, 0.9729, ~]
      stack: [~, 0.7753, 0.5391, 0.5831, 0.9767, 0.6690]
    values: {n: 1191}

  - where: Section 3.5
    sample: later
    model: stack
    columns: [recall, precision, support]
    classes:
      normal: [0.893, 0.995, ~]
      undernutrition: [0.867, 0.194, 15]
      overweight: [0.796, 0.368, ~]
      obesity: [0.545, 0.600, ~]
    confusion:
      undernutrition: {undernutrition: 13}
    values:
      balanced_accuracy: 0.775 (0.699 to 0.844)
      macro_f1: 0.583 (0.511 to 0.638)
      macro_auc: 0.977 (0.969 to 0.982)
      macro_ap: 0.669 (0.597 to 0.739)

  - where: Section 3.5
    sample: later
    model: xgboost
    columns: [recall]
    classes: {normal: 0.977, undernutrition: 0.400, overweight: 0.537, obesity: 0.773}
    values:
      macro_f1: 0.680 (0.598 to 0.746)
      macro_ap: 0.762 (0.684 to 0.830)

  - where: Section 3.6
    model: xgboost
    columns: [calibration_slope, calibration_intercept]
    classes:
      normal: [0.932, 0.657]
      undernutrition: [0.838, -0.472]
      overweight: [0.903, -0.659]
      obesity: [0.925, 0.053]

  - where: Section 3.6
    model: stack
    columns: [calibration_slope, calibration_intercept]
    classes:
      normal: [~, 3.459 (3.179 to 3.741)]
      undernutrition: [0.872, -3.562 (-4.104 to -3.079)]
      overweight: [0.837, -1.291 (-1.637 to -0.970)]
      obesity: [1.208, -1.676 (-2.196 to -1.227)]

  - where: Section 3.7
    lowest: {macro_auc: 0.849}
    highest: {macro_auc: 0.964}

  - where: Section 3.7
    predictor_set: no_anthropometry
    lowest: {macro_auc: 0.598, macro_ap: 0.266}
    highest: {macro_auc: 0.643, macro_ap: 0.301}
    model: stack
    values: {accuracy: 0.025}

  - where: Section 3.7
    sample: later
    predictor_set: no_anthropometry
    model: svc
    values: {accuracy: 0.924}

  - where: Table 7
    columns: [balanced_accuracy, macro_f1, macro_auc, macro_ap]
    models:
      mlr: [0.781, 0.635, 0.962, 0.669]
      svc: [0.415, 0.436, 0.964, 0.625]
      rf: [0.572, 0.431, 0.848, 0.453]
      xgboost: [0.696, 0.736, 0.962, 0.757]
      voting: [0.664, 0.662, 0.961, 0.662]
      stack: [0.823, 0.611, 0.961, 0.619]

  - where: Table 7
    predictor_set: no_anthropometry
    columns: [balanced_accuracy, macro_f1, macro_auc, macro_ap]
    models:
      mlr: [0.334, 0.185, 0.598, 0.266]
      svc: [0.250, 0.239, 0.643, 0.274]
      rf: [0.383, 0.236, 0.627, 0.279]
      xgboost: [0.292, 0.305, 0.639, 0.301]
      voting: [0.247, 0.238, 0.623, 0.269]
      stack: [0.313, 0.024, 0.633, 0.280]

  - where: Table 7
    sample: later
    columns: [balanced_accuracy, macro_f1, macro_auc, macro_ap]
    models:
      mlr: [0.778, 0.598, 0.963, 0.662]
      svc: [0.362, 0.384, 0.974, 0.661]
      rf: [0.574, 0.408, 0.811, 0.437]
      xgboost: [0.672, 0.680, 0.973, 0.762]
      voting: [0.617, 0.629, 0.973, 0.686]
      stack: [0.775, 0.583, 0.977, 0.669]

  - where: Table 7
    sample: later
    predictor_set: no_anthropometry
    columns: [balanced_accuracy, macro_f1, macro_auc, macro_ap]
    models:
      mlr: [0.312, 0.150, 0.549, 0.266]
      svc: [0.250, 0.240, 0.541, 0.276]
      rf: [0.350, 0.198, 0.606, 0.279]
      xgboost: [0.296, 0.299, 0.612, 0.291]
      voting: [0.258, 0.256, 0.571, 0.271]
      stack: [0.340, 0.154, 0.572, 0.265]

rankings:
  - {where: Abstract, metric: macro_f1, best: xgboost}
  - {where: Abstract, metric: macro_ap, best: xgboost}
  - {where: Abstract, metric: balanced_accuracy, best: stack}
  - {where: Abstract, sample: later, metric: macro_f1, best: xgboost}
  - {where: Abstract, sample: later, metric: macro_ap, best: xgboost}
  - {where: Abstract, sample: later, metric: macro_auc, best: stack}

counts:
  - where: Figure 1
    column: records
    totals: 142727
    levels: {included: 8268, excluded: 134459}

  - where: Section 3.2
    column: whz
    totals: 8268
    levels:
      normal: 7592 (91.82)
      undernutrition: 120 (1.45)
      overweight: 378 (4.57)
      obesity: 178 (2.15)

  - where: Table 2
    column: sex
    groups: &groups [normal, undernutrition, overweight, obesity]
    totals: [7592, 120, 378, 178]
    levels:
      male: [3850 (50.71), 70 (58.33), 184 (48.68), 105 (58.99)]
      female: [3742 (49.29), 50 (41.67), 194 (51.32), 73 (41.01)]
    p: 0.043
    test: chi-square

  - where: Table 2
    column: parental_education
    groups: *groups
    totals: [7592, 120, 378, 178]
    levels:
      none: [131 (1.73), 3 (2.50), 2 (0.53), 3 (1.69)]
      preschool: [3 (0.04), 0 (-), 0 (-), 0 (-)]
      primary: [1106 (14.57), 13 (10.83), 38 (10.05), 19 (10.67)]
      lower_secondary: [2839 (37.39), 39 (32.50), 125 (33.07), 62 (34.83)]
      upper_secondary: [2344 (30.87), 46 (38.33), 126 (33.33), 60 (33.71)]
      bachelor: [1112 (14.65), 18 (15.00), 80 (21.16), 33 (18.54)]
      master: [56 (0.74), 1 (0.83), 6 (1.59), 1 (0.56)]
      doctorate: [1 (0.01), 0 (-), 1 (0.26), 0 (-)]
    p: 0.062
    test: monte-carlo

  - where: Table 2
    column: maternal_obesity
    groups: *groups
    totals: [4033, 67, 195, 101]
    levels:
      yes: [2686 (66.60), 41 (61.19), 152 (77.95), 84 (83.17)]
    complete: false
    p: <0.001
    test: chi-square

  - where: Table 2
    column: paternal_obesity
    groups: *groups
    totals: [1734, 21, 90, 36]
    levels:
      yes: [1274 (73.47), 13 (61.90), 77 (85.56), 31 (86.11)]
    complete: false
    p: 0.013
    test: chi-square

  - where: Table 2
    column: feeding_type
    groups: *groups
    totals: [3385, 67, 142, 44]
    levels:
      breast: [1142 (33.74), 26 (38.81), 27 (19.01), 10 (22.73)]
      formula: [153 (4.52), 0 (0.00), 2 (1.41), 2 (4.55)]
      mixed: [2090 (61.74), 41 (61.19), 113 (79.58), 32 (72.73)]
    p: 0.001
    test: monte-carlo

summaries:
  - where: Table 2
    column: age_months
    groups: *groups
    median: [38, 30.5, 44.5, 50]
    min: [0, 0, 0, 0]
    max: [71, 71, 71, 71]

  - where: Table 2
    column: weight_kg
    groups: *groups
    median: [13.60, 10.25, 19.07, 23.8]
    min: [2.5, 3.15, 3.5, 3.95]
    max: [34.30, 17.1, 36.15, 39.0]

  - where: Table 2
    column: height_cm
    groups: *groups
    median: [93, 89.5, 100.2, 105.2]
    min: [43.60, 53.2, 47.3, 46.5]
    max: [138.20, 119.1, 135.1, 124.3]

  - where: Table 2
    column: waz
    groups: *groups
    median: [-0.21, -2, 1.80, 2.9]
    min: [-4.44, -4.61, -1.16, -0.58]
    max: [4.61, 0.98, 4.43, 4.79]

  - where: Table 2
    column: whz
    groups: *groups
    median: [0.18, -2.32, 2.33, 3.69]
    min: [-2, -4.6, 2.00, 3.0]
    max: [1.99, -1.99, 2.99, 4.98]
    limits: {normal: [-2, 2], undernutrition: [~, -2], overweight: [2, 3], obesity: [3, ~]}

  - where: Table 2
    column: mother_age_years
    groups: *groups
    median: [35, 37, 36, 37]
    min: [15, 18, 18, 19]
    max: [100, 73, 80, 84]

  - where: Table 2
    column: mother_weight_kg
    groups: *groups
    median: [64.5, 63.0, 72.7, 74.3]
    min: [18.4, 44.5, 40.8, 43]
    max: [155.5, 116.6, 113.3, 157.8]

  - where: Table 2
    column: father_age_years
    groups: *groups
    median: [37, 41.5, 38, 41]
    min: [14, 21, 19, 20]
    max: [97, 75, 91, 80]

  - where: Table 2
    column: father_weight_kg
    groups: *groups
    median: [75.4, 67.3, 81, 84.2]
    min: [43.5, 44.5, 47.9, 55.2]
    max: [168.8, 120.2, 134.4, 145.8]

importances:
  - where: Section 3.8
    model: stack
    method: shap
    class: normal
    shares: {weight_kg: 33.06%, height_cm: 26.47%}
    total: 59.52%

  - where: Section 3.8
    model: stack
    method: shap
    class: undernutrition
    shares: {weight_kg: 41.75%, height_cm: 31.04%}
    total: 72.78%

  - where: Section 3.8
    model: stack
    method: shap
    class: overweight
    shares: {weight_kg: 29.97%, height_cm: 23.97%}
    total: 53.94%

  - where: Section 3.8
    model: stack
    method: shap
    class: obesity
    shares: {weight_kg: 44.82%, height_cm: 26.50%}
    total: 71.32%
