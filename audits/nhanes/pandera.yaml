schema_type: dataframe
api: pandas
columns:
  seqn:
    dtype: Int64
    unique: true
    coerce: true
    greater_than_or_equal_to: 1.0
  wave:
    isin:
    - 2001-2002
    - 2003-2004
    - 2005-2006
    - 2007-2008
    - 2009-2010
    - 2011-2012
    - 2013-2014
    - 2015-2016
    - 2017-2018
    - 2021-2023
  psu:
    dtype: Int64
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 4.0
  stratum:
    dtype: Int64
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 300.0
  exam_weight:
    dtype: float64
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 150000.0
  age_months:
    dtype: Int64
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 71.0
  sex:
    isin:
    - 1
    - 2
  race_ethnicity:
    isin:
    - 1
    - 2
    - 3
    - 4
    - 5
  born_in_us:
    nullable: true
    isin:
    - 0
    - 1
  exam_season:
    isin:
    - 1
    - 2
  weight_kg:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 60.0
  lenhei_cm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 35.0
    less_than_or_equal_to: 150.0
  recumbent_length_cm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 35.0
    less_than_or_equal_to: 130.0
  standing_height_cm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 65.0
    less_than_or_equal_to: 150.0
  measure:
    nullable: true
    isin:
    - L
    - H
  weight_comment:
    nullable: true
    isin:
    - 1
    - 3
    - 4
  diet_recall_status:
    isin:
    - 1
    - 2
    - 4
    - 5
  bmi:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 5.0
    less_than_or_equal_to: 50.0
  cdc_bmi_category:
    nullable: true
    isin:
    - 1
    - 2
    - 3
    - 4
  arm_circumference_cm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 40.0
  upper_arm_length_cm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 40.0
  waist_cm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 150.0
  head_circumference_cm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 60.0
  triceps_skinfold_mm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 40.0
  subscapular_skinfold_mm:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 40.0
  parent_weight_opinion:
    nullable: true
    isin:
    - 1
    - 2
    - 3
  told_overweight:
    nullable: true
    isin:
    - 0
    - 1
  family_interview_spanish:
    nullable: true
    isin:
    - 0
    - 1
  household_size:
    dtype: Int64
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 7.0
  family_size:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 7.0
  household_children_0_5:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 3.0
  household_children_6_17:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 3.0
  household_adults_60plus:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 2.0
  head_sex:
    nullable: true
    isin:
    - 1
    - 2
  head_age_years:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 14.0
    less_than_or_equal_to: 80.0
  head_age_group:
    isin:
    - 1
    - 2
    - 3
    - 4
  head_education:
    nullable: true
    isin:
    - 1
    - 2
    - 3
  head_spouse_education:
    nullable: true
    isin:
    - 1
    - 2
    - 3
  head_marital_status:
    nullable: true
    isin:
    - 1
    - 2
    - 3
  head_born_in_us:
    nullable: true
    isin:
    - 0
    - 1
  smoking_inside_home:
    nullable: true
    isin:
    - 0
    - 1
  income_poverty_ratio:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 5.0
  household_income_band:
    nullable: true
    isin:
    - 1
    - 2
    - 3
    - 4
    - 5
    - 6
    - 7
    - 8
    - 9
    - 10
    - 11
  monthly_poverty_index:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 5.0
  income_from_wages:
    nullable: true
    isin:
    - 0
    - 1
  income_from_cash_assistance:
    nullable: true
    isin:
    - 0
    - 1
  rooms_in_home:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 12.0
  home_tenure:
    nullable: true
    isin:
    - 1
    - 2
    - 3
  household_food_security:
    nullable: true
    isin:
    - 1
    - 2
    - 3
    - 4
  child_food_security:
    nullable: true
    isin:
    - 1
    - 2
    - 3
    - 4
  emergency_food:
    nullable: true
    isin:
    - 0
    - 1
  household_wic:
    nullable: true
    isin:
    - 0
    - 1
  food_stamps_ever:
    nullable: true
    isin:
    - 0
    - 1
  grocery_spend_usd:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 8400.0
  eating_out_spend_usd:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 8400.0
  insured:
    nullable: true
    isin:
    - 0
    - 1
  uninsured_gap_last_year:
    nullable: true
    isin:
    - 0
    - 1
  mobility_limitation:
    nullable: true
    isin:
    - 0
    - 1
  early_intervention:
    nullable: true
    isin:
    - 0
    - 1
  general_health:
    nullable: true
    isin:
    - 1
    - 2
    - 3
    - 4
    - 5
  usual_care_place:
    nullable: true
    isin:
    - 0
    - 1
  healthcare_visits_band:
    nullable: true
    isin:
    - 0
    - 1
    - 2
    - 3
    - 4
    - 5
  hospitalised_last_year:
    nullable: true
    isin:
    - 0
    - 1
  asthma_ever:
    nullable: true
    isin:
    - 0
    - 1
  anaemia_treatment:
    nullable: true
    isin:
    - 0
    - 1
  hepatitis_b_doses:
    nullable: true
    isin:
    - 1
    - 2
    - 3
  haemoglobin_g_dl:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 3.0
    less_than_or_equal_to: 22.0
  mother_age_at_birth:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 14.0
    less_than_or_equal_to: 45.0
  mother_smoked_pregnancy:
    nullable: true
    isin:
    - 0
    - 1
  birth_weight_g:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 400.0
    less_than_or_equal_to: 6500.0
  newborn_special_care:
    nullable: true
    isin:
    - 0
    - 1
  mother_wic_pregnancy:
    nullable: true
    isin:
    - 0
    - 1
  ever_breastfed:
    nullable: true
    isin:
    - 0
    - 1
  still_breastfeeding:
    nullable: true
    isin:
    - 0
    - 1
  age_stopped_breastfeeding_days:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 2000.0
  ever_formula:
    nullable: true
    isin:
    - 0
    - 1
  age_first_formula_days:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 1000.0
  still_formula:
    nullable: true
    isin:
    - 0
    - 1
  age_stopped_formula_days:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 2000.0
  age_first_other_food_days:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 2000.0
  age_first_daily_solids_days:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 1500.0
  started_milk:
    nullable: true
    isin:
    - 0
    - 1
  age_first_milk_days:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 3000.0
  milk_frequency:
    nullable: true
    isin:
    - 0
    - 1
    - 2
    - 3
  meals_away_per_week:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 22.0
  fast_food_meals_per_week:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 22.0
  ready_to_eat_per_month:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 150.0
  frozen_meals_per_month:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 200.0
  attends_school:
    nullable: true
    isin:
    - 0
    - 1
  tv_hours:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 5.0
  computer_hours:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 5.0
  active_days_per_week:
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 7.0
  diet_energy_kcal:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 6000.0
  diet_protein_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 300.0
  diet_carbohydrate_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 1000.0
  diet_sugars_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 800.0
  diet_fibre_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 100.0
  diet_fat_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 300.0
  diet_saturated_fat_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 150.0
  diet_monounsaturated_fat_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 150.0
  diet_polyunsaturated_fat_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 80.0
  diet_cholesterol_mg:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 2000.0
  diet_calcium_mg:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 8000.0
  diet_iron_mg:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 150.0
  diet_zinc_mg:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 80.0
  diet_sodium_mg:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 20000.0
  diet_potassium_mg:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 15000.0
  diet_vitamin_a_mcg:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 15000.0
  diet_vitamin_c_mg:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 2000.0
  diet_folate_mcg:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 3000.0
  diet_caffeine_mg:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 500.0
  diet_number_of_foods:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 60.0
  diet_plain_water_g:
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 6000.0
description: 'The data contract of the study: A stacked ensemble for the nutritional
  status of young children in NHANES.'
metadata:
  fingerprint: sha256:fcb45468f7650f2e9320c491b2ba0f5f03ac73b365f1ac3b03d5ea1b7bdee538
  max_missing:
    born_in_us: 0.15
    weight_kg: 0.15
    lenhei_cm: 0.15
    recumbent_length_cm: 0.4
    standing_height_cm: 0.6
    measure: 0.15
    bmi: 0.6
    cdc_bmi_category: 0.9
    arm_circumference_cm: 0.25
    upper_arm_length_cm: 0.25
    waist_cm: 0.65
    head_circumference_cm: 0.95
    triceps_skinfold_mm: 0.65
    subscapular_skinfold_mm: 0.65
    parent_weight_opinion: 0.7
    told_overweight: 0.55
    family_interview_spanish: 0.3
    family_size: 0.4
    household_children_0_5: 0.75
    household_children_6_17: 0.75
    household_adults_60plus: 0.75
    head_sex: 0.15
    head_age_years: 0.25
    head_education: 0.15
    head_spouse_education: 0.55
    head_marital_status: 0.15
    head_born_in_us: 0.3
    smoking_inside_home: 0.15
    income_poverty_ratio: 0.2
    household_income_band: 0.25
    monthly_poverty_index: 0.55
    income_from_wages: 0.55
    income_from_cash_assistance: 0.55
    rooms_in_home: 0.15
    home_tenure: 0.2
    household_food_security: 0.2
    child_food_security: 0.2
    emergency_food: 0.35
    household_wic: 0.3
    food_stamps_ever: 0.55
    grocery_spend_usd: 0.55
    eating_out_spend_usd: 0.55
    insured: 0.15
    uninsured_gap_last_year: 0.2
    mobility_limitation: 0.65
    early_intervention: 0.75
    general_health: 0.15
    usual_care_place: 0.15
    healthcare_visits_band: 0.2
    hospitalised_last_year: 0.2
    asthma_ever: 0.4
    anaemia_treatment: 0.4
    hepatitis_b_doses: 0.25
    haemoglobin_g_dl: 0.6
    mother_age_at_birth: 0.2
    mother_smoked_pregnancy: 0.2
    birth_weight_g: 0.15
    newborn_special_care: 0.65
    mother_wic_pregnancy: 0.55
    ever_breastfed: 0.15
    still_breastfeeding: 0.45
    age_stopped_breastfeeding_days: 0.55
    ever_formula: 0.15
    age_first_formula_days: 0.25
    still_formula: 0.25
    age_stopped_formula_days: 0.5
    age_first_other_food_days: 0.65
    age_first_daily_solids_days: 0.7
    started_milk: 0.2
    age_first_milk_days: 0.4
    milk_frequency: 0.6
    meals_away_per_week: 0.7
    fast_food_meals_per_week: 0.8
    ready_to_eat_per_month: 0.7
    frozen_meals_per_month: 0.7
    attends_school: 0.9
    tv_hours: 0.6
    computer_hours: 0.6
    active_days_per_week: 0.8
    diet_energy_kcal: 0.3
    diet_protein_g: 0.3
    diet_carbohydrate_g: 0.3
    diet_sugars_g: 0.3
    diet_fibre_g: 0.3
    diet_fat_g: 0.3
    diet_saturated_fat_g: 0.3
    diet_monounsaturated_fat_g: 0.3
    diet_polyunsaturated_fat_g: 0.3
    diet_cholesterol_mg: 0.3
    diet_calcium_mg: 0.3
    diet_iron_mg: 0.3
    diet_zinc_mg: 0.3
    diet_sodium_mg: 0.3
    diet_potassium_mg: 0.3
    diet_vitamin_a_mcg: 0.3
    diet_vitamin_c_mg: 0.3
    diet_folate_mcg: 0.3
    diet_caffeine_mg: 0.3
    diet_number_of_foods: 0.25
    diet_plain_water_g: 0.45
