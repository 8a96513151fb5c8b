schema_type: dataframe
api: pandas
columns:
  Gender:
    isin:
    - Female
    - Male
  Age:
    description: years
    dtype: float64
    coerce: true
    greater_than_or_equal_to: 10.0
    less_than_or_equal_to: 100.0
  Height:
    description: m
    dtype: float64
    coerce: true
    greater_than_or_equal_to: 1.2
    less_than_or_equal_to: 2.2
  Weight:
    description: kg
    dtype: float64
    coerce: true
    greater_than_or_equal_to: 30.0
    less_than_or_equal_to: 250.0
  family_history_with_overweight:
    description: Family history of overweight
    isin:
    - 'no'
    - 'yes'
  FAVC:
    description: Frequent high-calorie food
    isin:
    - 'no'
    - 'yes'
  FCVC:
    description: Vegetables with meals
    dtype: float64
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 3.0
  NCP:
    description: Main meals a day
    dtype: float64
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 4.0
  CAEC:
    description: Snacking
    isin:
    - 'no'
    - Sometimes
    - Frequently
    - Always
  SMOKE:
    description: Smoking
    isin:
    - 'no'
    - 'yes'
  CH2O:
    description: Water intake
    dtype: float64
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 3.0
  SCC:
    description: Counts calories
    isin:
    - 'no'
    - 'yes'
  FAF:
    description: Physical activity
    dtype: float64
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 3.0
  TUE:
    description: Screen time
    dtype: float64
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 2.0
  CALC:
    description: Alcohol
    isin:
    - 'no'
    - Sometimes
    - Frequently
    - Always
  MTRANS:
    description: Usual transport
    isin:
    - Automobile
    - Bike
    - Motorbike
    - Public_Transportation
    - Walking
  NObeyesdad:
    nullable: true
    isin:
    - Insufficient_Weight
    - Normal_Weight
    - Overweight_Level_I
    - Overweight_Level_II
    - Obesity_Type_I
    - Obesity_Type_II
    - Obesity_Type_III
description: 'The data contract of the study: An expectile random forest for seven
  levels of obesity, as published.'
metadata:
  fingerprint: sha256:22f5c59c895cd9052f414abb7b2605877699f61403e9fd03c7fe2b01c2f52ef6
