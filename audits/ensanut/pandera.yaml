schema_type: dataframe
api: pandas
columns:
  child_id:
    unique: true
  wave:
    isin:
    - 2018
    - 2021
    - 2022
    - 2023
  growth_condition:
    description: A condition that affects growth
    nullable: true
    isin:
    - 'no'
    - 'yes'
  bmi:
    description: kg/m²
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 5.0
    less_than_or_equal_to: 60.0
  weight_kg:
    description: kg
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 60.0
  height_cm:
    description: cm
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 35.0
    less_than_or_equal_to: 150.0
  age_months:
    description: months
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
  sex:
    nullable: true
    isin:
    - female
    - male
  mother_age_years:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 14.0
    less_than_or_equal_to: 60.0
  mother_weight_kg:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 35.0
    less_than_or_equal_to: 160.0
  mother_height_cm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 130.0
    less_than_or_equal_to: 190.0
  mother_waist_cm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 55.0
    less_than_or_equal_to: 160.0
  father_age_years:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 14.0
    less_than_or_equal_to: 80.0
  father_weight_kg:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 40.0
    less_than_or_equal_to: 170.0
  father_height_cm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 140.0
    less_than_or_equal_to: 200.0
  father_waist_cm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 60.0
    less_than_or_equal_to: 170.0
  mother_education:
    nullable: true
    isin:
    - none
    - primary
    - lower_secondary
    - upper_secondary
    - degree
  father_education:
    nullable: true
    isin:
    - none
    - primary
    - lower_secondary
    - upper_secondary
    - degree
  household_size:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 2.0
    less_than_or_equal_to: 15.0
  children_under_5:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 5.0
  siblings:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 10.0
  father_at_home:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  grandparent_at_home:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  wealth_tertile:
    nullable: true
    isin:
    - low
    - middle
    - high
  food_security:
    nullable: true
    isin:
    - severe
    - moderate
    - mild
    - secure
  health_insurance:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  social_programme:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  mother_employed:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  rooms:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 12.0
  piped_water:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  indigenous_language:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  region:
    nullable: true
    isin:
    - capital
    - north
    - centre
    - south
  locality:
    nullable: true
    isin:
    - metropolitan
    - urban
    - rural
  marginalisation:
    nullable: true
    isin:
    - low
    - medium
    - high
  birth_weight_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 600.0
    less_than_or_equal_to: 5500.0
  birth_length_cm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 30.0
    less_than_or_equal_to: 60.0
  gestation_weeks:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 24.0
    less_than_or_equal_to: 43.0
  birth_order:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 12.0
  multiple_birth:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  gestational_diabetes:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  pregnancy_hypertension:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  smoked_in_pregnancy:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  prenatal_visits:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 25.0
  prenatal_care_first_trimester:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  prenatal_supplements:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  delivery:
    nullable: true
    isin:
    - vaginal
    - caesarean
  feeding_type:
    nullable: true
    isin:
    - formula
    - mixed
    - breast
  ever_breastfed:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  breastfed_first_hour:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  exclusive_breastfeeding_months:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 12.0
  breastfeeding_months:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 48.0
  formula_start_months:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 24.0
  formula_feeds_per_day:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 12.0
  bottle_use:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  solids_start_months:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 15.0
  cow_milk_start_months:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 36.0
  sweet_drinks_start_months:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 48.0
  meals_per_day:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 8.0
  food_groups:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 8.0
  protein_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 160.0
  carbohydrate_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 600.0
  fat_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 180.0
  fibre_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 60.0
  added_sugar_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 250.0
  fruit_portions:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 10.0
  vegetable_portions:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 10.0
  dairy_portions:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 10.0
  sweet_drinks_ml:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 2000.0
  snacks_per_week:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 35.0
  night_sleep_hours:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 4.0
    less_than_or_equal_to: 15.0
  nap_hours:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 8.0
  regular_bedtime:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  sleeps_through_night:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  walking_age_months:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 7.0
    less_than_or_equal_to: 30.0
  limited_mobility:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  active_play_hours:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 10.0
  outdoor_days_per_week:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 7.0
  screen_hours:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 12.0
  eats_at_screen:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  mother_obesity:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  father_obesity:
    nullable: true
    isin:
    - 'no'
    - 'yes'
  grandparent_obesity:
    nullable: true
    isin:
    - 'no'
    - 'yes'
description: 'The data contract of the study: A stacked ensemble for the nutritional
  status of young children in ENSANUT. Read these as missing first: 222.222, 222.2
  in weight_kg; 222.222, 222.2 in height_cm.'
metadata:
  max_missing:
    mother_age_years: 0.2
    mother_weight_kg: 0.45
    mother_height_cm: 0.45
    mother_waist_cm: 0.55
    father_age_years: 0.35
    father_weight_kg: 0.75
    father_height_cm: 0.75
    father_waist_cm: 0.8
    mother_education: 0.15
    father_education: 0.35
    household_size: 0.1
    children_under_5: 0.1
    siblings: 0.2
    father_at_home: 0.15
    grandparent_at_home: 0.15
    wealth_tertile: 0.15
    food_security: 0.2
    health_insurance: 0.15
    social_programme: 0.2
    mother_employed: 0.2
    rooms: 0.15
    piped_water: 0.15
    indigenous_language: 0.15
    region: 0.1
    locality: 0.1
    marginalisation: 0.15
    birth_weight_g: 0.35
    birth_length_cm: 0.55
    gestation_weeks: 0.4
    birth_order: 0.25
    multiple_birth: 0.25
    gestational_diabetes: 0.4
    pregnancy_hypertension: 0.4
    smoked_in_pregnancy: 0.4
    prenatal_visits: 0.4
    prenatal_care_first_trimester: 0.4
    prenatal_supplements: 0.4
    delivery: 0.35
    feeding_type: 0.7
    ever_breastfed: 0.35
    breastfed_first_hour: 0.5
    exclusive_breastfeeding_months: 0.55
    breastfeeding_months: 0.55
    formula_start_months: 0.65
    formula_feeds_per_day: 0.65
    bottle_use: 0.5
    solids_start_months: 0.5
    cow_milk_start_months: 0.6
    sweet_drinks_start_months: 0.6
    meals_per_day: 0.25
    food_groups: 0.35
    protein_g: 0.35
    carbohydrate_g: 0.35
    fat_g: 0.35
    fibre_g: 0.35
    added_sugar_g: 0.35
    fruit_portions: 0.35
    vegetable_portions: 0.35
    dairy_portions: 0.35
    sweet_drinks_ml: 0.35
    snacks_per_week: 0.35
    night_sleep_hours: 0.25
    nap_hours: 0.3
    regular_bedtime: 0.25
    sleeps_through_night: 0.25
    walking_age_months: 0.4
    limited_mobility: 0.2
    active_play_hours: 0.35
    outdoor_days_per_week: 0.35
    screen_hours: 0.35
    eats_at_screen: 0.35
    mother_obesity: 0.6
    father_obesity: 0.85
    grandparent_obesity: 0.4
