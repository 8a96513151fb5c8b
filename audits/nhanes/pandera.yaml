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
    description: Age, months
    dtype: Int64
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 71.0
  sex:
    description: Sex, 1 male, 2 female
    isin:
    - 1
    - 2
  race_ethnicity:
    description: Race and ethnicity, 1 Mexican American, 2 other Hispanic, 3 white,
      4 black, 5 other
    isin:
    - 1
    - 2
    - 3
    - 4
    - 5
  born_in_us:
    description: Born in the US
    nullable: true
    isin:
    - 0
    - 1
  exam_season:
    description: Season of examination, 1 Nov-Apr, 2 May-Oct
    isin:
    - 1
    - 2
  weight_kg:
    description: Weight, kg
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 60.0
  lenhei_cm:
    description: Length or height, cm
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
    description: Interviewed in Spanish
    nullable: true
    isin:
    - 0
    - 1
  household_size:
    description: Household size, people
    dtype: Int64
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 7.0
  family_size:
    description: Family size, people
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
    description: Household head's sex, 1 male, 2 female
    nullable: true
    isin:
    - 1
    - 2
  head_age_years:
    description: Household head's age, years
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 14.0
    less_than_or_equal_to: 80.0
  head_age_group:
    description: Household head's age group, 1 under 20, 2 20-39, 3 40-59, 4 older
    isin:
    - 1
    - 2
    - 3
    - 4
  head_education:
    description: Household head's education, 1 below high school to 3 degree
    nullable: true
    isin:
    - 1
    - 2
    - 3
  head_spouse_education:
    description: Spouse's education, 1 below high school to 3 degree
    nullable: true
    isin:
    - 1
    - 2
    - 3
  head_marital_status:
    description: Household head's marital status, 1 partnered, 2 formerly married,
      3 never married
    nullable: true
    isin:
    - 1
    - 2
    - 3
  head_born_in_us:
    description: Household head born in the US
    nullable: true
    isin:
    - 0
    - 1
  smoking_inside_home:
    description: Smoking in the home
    nullable: true
    isin:
    - 0
    - 1
  income_poverty_ratio:
    description: Income-to-poverty ratio
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 5.0
  household_income_band:
    description: Annual income band, 1 lowest to 11 highest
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
    description: Monthly poverty index
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 5.0
  income_from_wages:
    description: Income from wages
    nullable: true
    isin:
    - 0
    - 1
  income_from_cash_assistance:
    description: Income from cash assistance
    nullable: true
    isin:
    - 0
    - 1
  rooms_in_home:
    description: Rooms in the home
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 12.0
  home_tenure:
    description: Housing, 1 owned, 2 rented, 3 other
    nullable: true
    isin:
    - 1
    - 2
    - 3
  household_food_security:
    description: Household food security, 1 full to 4 very low
    nullable: true
    isin:
    - 1
    - 2
    - 3
    - 4
  child_food_security:
    description: Child food security, 1 best to 4 worst
    nullable: true
    isin:
    - 1
    - 2
    - 3
    - 4
  emergency_food:
    description: Emergency food, past year
    nullable: true
    isin:
    - 0
    - 1
  household_wic:
    description: WIC benefits, past year
    nullable: true
    isin:
    - 0
    - 1
  food_stamps_ever:
    description: Ever had food stamps
    nullable: true
    isin:
    - 0
    - 1
  grocery_spend_usd:
    description: Spending on groceries, USD in 30 days
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 8400.0
  eating_out_spend_usd:
    description: Spending on eating out, USD in 30 days
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 8400.0
  insured:
    description: Health insurance
    nullable: true
    isin:
    - 0
    - 1
  uninsured_gap_last_year:
    description: Insurance gap, past year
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
    description: General health, 1 excellent to 5 poor
    nullable: true
    isin:
    - 1
    - 2
    - 3
    - 4
    - 5
  usual_care_place:
    description: Usual place of care
    nullable: true
    isin:
    - 0
    - 1
  healthcare_visits_band:
    description: Care visits, past year, 0 none to 5 over twelve
    nullable: true
    isin:
    - 0
    - 1
    - 2
    - 3
    - 4
    - 5
  hospitalised_last_year:
    description: Hospital stay, past year
    nullable: true
    isin:
    - 0
    - 1
  asthma_ever:
    description: Ever had asthma
    nullable: true
    isin:
    - 0
    - 1
  anaemia_treatment:
    description: Recent anaemia treatment
    nullable: true
    isin:
    - 0
    - 1
  hepatitis_b_doses:
    description: Hepatitis B vaccine, 1 three doses or more, 2 fewer, 3 none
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
    description: Mother's age at the birth, years
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 14.0
    less_than_or_equal_to: 45.0
  mother_smoked_pregnancy:
    description: Smoking in pregnancy
    nullable: true
    isin:
    - 0
    - 1
  birth_weight_g:
    description: Birth weight, g
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 400.0
    less_than_or_equal_to: 6500.0
  newborn_special_care:
    description: Special care as a newborn
    nullable: true
    isin:
    - 0
    - 1
  mother_wic_pregnancy:
    description: WIC benefits in pregnancy
    nullable: true
    isin:
    - 0
    - 1
  ever_breastfed:
    description: Ever breastfed
    nullable: true
    isin:
    - 0
    - 1
  still_breastfeeding:
    description: Still breastfed
    nullable: true
    isin:
    - 0
    - 1
  age_stopped_breastfeeding_days:
    description: Age at last breastfeeding, days
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 2000.0
  ever_formula:
    description: Ever fed formula
    nullable: true
    isin:
    - 0
    - 1
  age_first_formula_days:
    description: Age at first formula, days
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 1000.0
  still_formula:
    description: Still fed formula
    nullable: true
    isin:
    - 0
    - 1
  age_stopped_formula_days:
    description: Age at last formula, days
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
    description: Age at first daily solids, days
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 1500.0
  started_milk:
    description: Ever fed milk
    nullable: true
    isin:
    - 0
    - 1
  age_first_milk_days:
    description: Age at first milk, days
    dtype: Int64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 3000.0
  milk_frequency:
    description: Milk drinking, 0 never to 3 daily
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
    description: Energy intake, kcal/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 6000.0
  diet_protein_g:
    description: Protein, g/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 300.0
  diet_carbohydrate_g:
    description: Carbohydrate, g/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 1000.0
  diet_sugars_g:
    description: Sugars, g/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 800.0
  diet_fibre_g:
    description: Fibre, g/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 100.0
  diet_fat_g:
    description: Total fat, g/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 300.0
  diet_saturated_fat_g:
    description: Saturated fat, g/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 150.0
  diet_monounsaturated_fat_g:
    description: Monounsaturated fat, g/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 150.0
  diet_polyunsaturated_fat_g:
    description: Polyunsaturated fat, g/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 80.0
  diet_cholesterol_mg:
    description: Cholesterol, mg/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 2000.0
  diet_calcium_mg:
    description: Calcium, mg/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 8000.0
  diet_iron_mg:
    description: Iron, mg/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 150.0
  diet_zinc_mg:
    description: Zinc, mg/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 80.0
  diet_sodium_mg:
    description: Sodium, mg/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 20000.0
  diet_potassium_mg:
    description: Potassium, mg/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 15000.0
  diet_vitamin_a_mcg:
    description: Vitamin A, µg RAE/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 15000.0
  diet_vitamin_c_mg:
    description: Vitamin C, mg/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 2000.0
  diet_folate_mcg:
    description: Folate, µg/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 3000.0
  diet_caffeine_mg:
    description: Caffeine, mg/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 500.0
  diet_number_of_foods:
    description: Foods eaten in a day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 60.0
  diet_plain_water_g:
    description: Plain water, g/day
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
