# The columns of the NHANES study. This is part of a spec: nhanes.yaml extends it.
# Unless a comment says otherwise, a binary column is 1 for yes and 0 for no.
extends: child-protocol.yaml

data:
  source: NHANES 2001 to 2023, children under 72 months (US National Center for Health Statistics)
  obtain: >-
    Join the public NHANES files at wwwn.cdc.gov/nchs/nhanes on SEQN, into one row for each child
    with the columns of nhanes-columns.yaml
  dates: 2001 to 2023
  fingerprint: sha256:fcb45468f7650f2e9320c491b2ba0f5f03ac73b365f1ac3b03d5ea1b7bdee538
  id: seqn
  time: wave
  derived:
    whz:
      kind: who_weight_for_height
      weight_kg: weight_kg
      length_cm: lenhei_cm
      age_months: age_months
      sex: sex
      male: 1
      position: measure
      lying: L
      from_60_months: no_score # as WHO's software
  columns:
    whz: {type: number, label: Weight-for-height z-score}
    # Survey design
    seqn: {type: integer, min: 1, max_missing: 0}
    wave:
      type: ordinal
      levels: [
        2001-2002, 2003-2004, 2005-2006, 2007-2008, 2009-2010, 2011-2012, 2013-2014, 2015-2016,
        2017-2018, 2021-2023
      ]
      max_missing: 0
    psu: {type: integer, min: 0, max: 4, max_missing: 0}
    stratum: {type: integer, min: 0, max: 300, max_missing: 0}
    exam_weight: {type: number, min: 0, max: 150000, max_missing: 0}
    # Demographic
    age_months: {type: integer, min: 0, max: 71, max_missing: 0, label: Age, unit: months}
    sex: {type: binary, levels: [1, 2], max_missing: 0, label: Sex, unit: "1 male, 2 female"}
    # 1 Mexican American, 2 other Hispanic, 3 NH white, 4 NH black, 5 other
    race_ethnicity:
      {type: nominal, levels: [1, 2, 3, 4, 5], max_missing: 0,
       label: Race and ethnicity,
       unit: "1 Mexican American, 2 other Hispanic, 3 white, 4 black, 5 other"}
    born_in_us: {type: binary, levels: [0, 1], max_missing: 0.15, label: Born in the US}
    exam_season:
      {type: binary, levels: [1, 2], max_missing: 0,
       label: Season of examination, unit: "1 Nov-Apr, 2 May-Oct"}
    # Anthropometry
    weight_kg: {type: number, min: 1, max: 60, max_missing: 0.15, label: Weight, unit: kg}
    lenhei_cm:
      {type: number, min: 35, max: 150, max_missing: 0.15, label: Length or height, unit: cm}
    recumbent_length_cm: {type: number, min: 35, max: 130, max_missing: 0.4}
    standing_height_cm: {type: number, min: 65, max: 150, max_missing: 0.6}
    # Measurement quality
    measure: {type: binary, levels: [L, H], max_missing: 0.15} # L lying, H standing
    # 1 could not obtain, 3 clothing, 4 medical appliance
    weight_comment: {type: nominal, levels: [1, 3, 4]}
    # 1 reliable, 2 not reliable, 4 breast milk reported (no totals), 5 not done
    diet_recall_status: {type: nominal, levels: [1, 2, 4, 5], max_missing: 0}
    # Other measures of body size: natural leaks, and never predictors
    bmi: {type: number, min: 5, max: 50, max_missing: 0.6}
    # 1 under, 2 normal, 3 overweight, 4 obese
    cdc_bmi_category: {type: ordinal, levels: [1, 2, 3, 4], max_missing: 0.9}
    arm_circumference_cm: {type: number, min: 0, max: 40, max_missing: 0.25}
    upper_arm_length_cm: {type: number, min: 0, max: 40, max_missing: 0.25}
    waist_cm: {type: number, min: 0, max: 150, max_missing: 0.65}
    head_circumference_cm: {type: number, min: 0, max: 60, max_missing: 0.95}
    triceps_skinfold_mm: {type: number, min: 0, max: 40, max_missing: 0.65}
    subscapular_skinfold_mm: {type: number, min: 0, max: 40, max_missing: 0.65}
    # 1 overweight, 2 underweight, 3 about right
    parent_weight_opinion: {type: nominal, levels: [1, 2, 3], max_missing: 0.7}
    told_overweight: {type: binary, levels: [0, 1], max_missing: 0.55}
    # Household
    family_interview_spanish:
      {type: binary, levels: [0, 1], max_missing: 0.3, label: Interviewed in Spanish}
    household_size:
      {type: integer, min: 1, max: 7, max_missing: 0, label: Household size, unit: people}
    family_size: {type: integer, min: 1, max: 7, max_missing: 0.4, label: Family size, unit: people}
    household_children_0_5: {type: integer, min: 0, max: 3, max_missing: 0.75}
    household_children_6_17: {type: integer, min: 0, max: 3, max_missing: 0.75}
    household_adults_60plus: {type: integer, min: 0, max: 2, max_missing: 0.75}
    head_sex:
      {type: binary, levels: [1, 2], max_missing: 0.15,
       label: Household head's sex, unit: "1 male, 2 female"}
    head_age_years:
      {type: integer, min: 14, max: 80, max_missing: 0.25, label: Household head's age, unit: years}
    head_age_group:
      {type: ordinal, levels: [1, 2, 3, 4], max_missing: 0,
       label: Household head's age group, unit: "1 under 20, 2 20-39, 3 40-59, 4 older"}
    # 1 less than high school, 2 high school or some college, 3 college graduate
    head_education:
      {type: ordinal, levels: [1, 2, 3], max_missing: 0.15,
       label: Household head's education, unit: 1 below high school to 3 degree}
    # 1 less than high school, 2 high school or some college, 3 college graduate
    head_spouse_education:
      {type: ordinal, levels: [1, 2, 3], max_missing: 0.55,
       label: Spouse's education, unit: 1 below high school to 3 degree}
    head_marital_status:
      {type: nominal, levels: [1, 2, 3], max_missing: 0.15,
       label: Household head's marital status, unit: "1 partnered, 2 formerly married, 3 never married"}
    head_born_in_us:
      {type: binary, levels: [0, 1], max_missing: 0.3, label: Household head born in the US}
    smoking_inside_home:
      {type: binary, levels: [0, 1], max_missing: 0.15, label: Smoking in the home}
    # Socioeconomic
    income_poverty_ratio:
      {type: number, min: 0, max: 5, max_missing: 0.2, label: Income-to-poverty ratio}
    # 1 <5k, 2 5-10k, 3 10-15k, 4 15-20k, 5 20-25k, 6 25-35k, 7 35-45k, 8 45-55k, 9 55-65k, 10
    # 65-75k, 11 75k+
    household_income_band:
      {type: ordinal, levels: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11], max_missing: 0.25,
       label: Annual income band, unit: 1 lowest to 11 highest}
    monthly_poverty_index:
      {type: number, min: 0, max: 5, max_missing: 0.55, label: Monthly poverty index}
    income_from_wages: {type: binary, levels: [0, 1], max_missing: 0.55, label: Income from wages}
    income_from_cash_assistance:
      {type: binary, levels: [0, 1], max_missing: 0.55, label: Income from cash assistance}
    rooms_in_home: {type: integer, min: 1, max: 12, max_missing: 0.15, label: Rooms in the home}
    home_tenure:
      {type: nominal, levels: [1, 2, 3], max_missing: 0.2,
       label: Housing, unit: "1 owned, 2 rented, 3 other"}
    # 1 full, 2 marginal, 3 low, 4 very low
    household_food_security:
      {type: ordinal, levels: [1, 2, 3, 4], max_missing: 0.2,
       label: Household food security, unit: 1 full to 4 very low}
    child_food_security:
      {type: ordinal, levels: [1, 2, 3, 4], max_missing: 0.2,
       label: Child food security, unit: 1 best to 4 worst}
    emergency_food:
      {type: binary, levels: [0, 1], max_missing: 0.35, label: "Emergency food, past year"}
    household_wic:
      {type: binary, levels: [0, 1], max_missing: 0.3, label: "WIC benefits, past year"}
    food_stamps_ever: {type: binary, levels: [0, 1], max_missing: 0.55, label: Ever had food stamps}
    grocery_spend_usd:
      {type: integer, min: 0, max: 8400, max_missing: 0.55,
       label: Spending on groceries, unit: USD in 30 days}
    eating_out_spend_usd:
      {type: integer, min: 0, max: 8400, max_missing: 0.55,
       label: Spending on eating out, unit: USD in 30 days}
    # Health
    insured: {type: binary, levels: [0, 1], max_missing: 0.15, label: Health insurance}
    uninsured_gap_last_year:
      {type: binary, levels: [0, 1], max_missing: 0.2, label: "Insurance gap, past year"}
    mobility_limitation: {type: binary, levels: [0, 1], max_missing: 0.65}
    early_intervention: {type: binary, levels: [0, 1], max_missing: 0.75}
    general_health:
      {type: ordinal, levels: [1, 2, 3, 4, 5], max_missing: 0.15,
       label: General health, unit: 1 excellent to 5 poor}
    usual_care_place: {type: binary, levels: [0, 1], max_missing: 0.15, label: Usual place of care}
    # 0 none, 1 one, 2 2-3, 3 4-9, 4 10-12, 5 13+
    healthcare_visits_band:
      {type: ordinal, levels: [0, 1, 2, 3, 4, 5], max_missing: 0.2,
       label: "Care visits, past year", unit: 0 none to 5 over twelve}
    hospitalised_last_year:
      {type: binary, levels: [0, 1], max_missing: 0.2, label: "Hospital stay, past year"}
    asthma_ever: {type: binary, levels: [0, 1], max_missing: 0.4, label: Ever had asthma}
    anaemia_treatment:
      {type: binary, levels: [0, 1], max_missing: 0.4, label: Recent anaemia treatment}
    hepatitis_b_doses:
      {type: ordinal, levels: [1, 2, 3], max_missing: 0.25,
       label: Hepatitis B vaccine, unit: "1 three doses or more, 2 fewer, 3 none"}
    haemoglobin_g_dl: {type: number, min: 3, max: 22, max_missing: 0.6}
    # Birth
    mother_age_at_birth:
      {type: integer, min: 14, max: 45, max_missing: 0.2,
       label: Mother's age at the birth, unit: years}
    mother_smoked_pregnancy:
      {type: binary, levels: [0, 1], max_missing: 0.2, label: Smoking in pregnancy}
    birth_weight_g:
      {type: integer, min: 400, max: 6500, max_missing: 0.15, label: Birth weight, unit: g}
    newborn_special_care:
      {type: binary, levels: [0, 1], max_missing: 0.65, label: Special care as a newborn}
    mother_wic_pregnancy:
      {type: binary, levels: [0, 1], max_missing: 0.55, label: WIC benefits in pregnancy}
    # Feeding
    ever_breastfed: {type: binary, levels: [0, 1], max_missing: 0.15, label: Ever breastfed}
    still_breastfeeding: {type: binary, levels: [0, 1], max_missing: 0.45, label: Still breastfed}
    age_stopped_breastfeeding_days:
      {type: integer, min: 0, max: 2000, max_missing: 0.55,
       label: Age at last breastfeeding, unit: days}
    ever_formula: {type: binary, levels: [0, 1], max_missing: 0.15, label: Ever fed formula}
    age_first_formula_days:
      {type: integer, min: 0, max: 1000, max_missing: 0.25, label: Age at first formula, unit: days}
    still_formula: {type: binary, levels: [0, 1], max_missing: 0.25, label: Still fed formula}
    age_stopped_formula_days:
      {type: integer, min: 0, max: 2000, max_missing: 0.5, label: Age at last formula, unit: days}
    age_first_other_food_days: {type: integer, min: 0, max: 2000, max_missing: 0.65}
    age_first_daily_solids_days:
      {type: integer, min: 0, max: 1500, max_missing: 0.7,
       label: Age at first daily solids, unit: days}
    started_milk: {type: binary, levels: [0, 1], max_missing: 0.2, label: Ever fed milk}
    age_first_milk_days:
      {type: integer, min: 0, max: 3000, max_missing: 0.4, label: Age at first milk, unit: days}
    # 0 never, 1 rarely, 2 sometimes, 3 daily
    milk_frequency:
      {type: ordinal, levels: [0, 1, 2, 3], max_missing: 0.6,
       label: Milk drinking, unit: 0 never to 3 daily}
    meals_away_per_week: {type: integer, min: 0, max: 22, max_missing: 0.7}
    fast_food_meals_per_week: {type: integer, min: 0, max: 22, max_missing: 0.8}
    ready_to_eat_per_month: {type: integer, min: 0, max: 150, max_missing: 0.7}
    frozen_meals_per_month: {type: integer, min: 0, max: 200, max_missing: 0.7}
    # Behaviour
    attends_school: {type: binary, levels: [0, 1], max_missing: 0.9}
    tv_hours: {type: number, min: 0, max: 5, max_missing: 0.6}
    computer_hours: {type: number, min: 0, max: 5, max_missing: 0.6}
    active_days_per_week: {type: integer, min: 0, max: 7, max_missing: 0.8}
    # Diet, from one 24-hour recall
    diet_energy_kcal:
      {type: number, min: 0, max: 6000, max_missing: 0.3, label: Energy intake, unit: kcal/day}
    diet_protein_g: {type: number, min: 0, max: 300, max_missing: 0.3, label: Protein, unit: g/day}
    diet_carbohydrate_g:
      {type: number, min: 0, max: 1000, max_missing: 0.3, label: Carbohydrate, unit: g/day}
    diet_sugars_g: {type: number, min: 0, max: 800, max_missing: 0.3, label: Sugars, unit: g/day}
    diet_fibre_g: {type: number, min: 0, max: 100, max_missing: 0.3, label: Fibre, unit: g/day}
    diet_fat_g: {type: number, min: 0, max: 300, max_missing: 0.3, label: Total fat, unit: g/day}
    diet_saturated_fat_g:
      {type: number, min: 0, max: 150, max_missing: 0.3, label: Saturated fat, unit: g/day}
    diet_monounsaturated_fat_g:
      {type: number, min: 0, max: 150, max_missing: 0.3, label: Monounsaturated fat, unit: g/day}
    diet_polyunsaturated_fat_g:
      {type: number, min: 0, max: 80, max_missing: 0.3, label: Polyunsaturated fat, unit: g/day}
    diet_cholesterol_mg:
      {type: number, min: 0, max: 2000, max_missing: 0.3, label: Cholesterol, unit: mg/day}
    diet_calcium_mg:
      {type: number, min: 0, max: 8000, max_missing: 0.3, label: Calcium, unit: mg/day}
    diet_iron_mg: {type: number, min: 0, max: 150, max_missing: 0.3, label: Iron, unit: mg/day}
    diet_zinc_mg: {type: number, min: 0, max: 80, max_missing: 0.3, label: Zinc, unit: mg/day}
    diet_sodium_mg:
      {type: number, min: 0, max: 20000, max_missing: 0.3, label: Sodium, unit: mg/day}
    diet_potassium_mg:
      {type: number, min: 0, max: 15000, max_missing: 0.3, label: Potassium, unit: mg/day}
    diet_vitamin_a_mcg:
      {type: number, min: 0, max: 15000, max_missing: 0.3, label: Vitamin A, unit: µg RAE/day}
    diet_vitamin_c_mg:
      {type: number, min: 0, max: 2000, max_missing: 0.3, label: Vitamin C, unit: mg/day}
    diet_folate_mcg:
      {type: number, min: 0, max: 3000, max_missing: 0.3, label: Folate, unit: µg/day}
    diet_caffeine_mg:
      {type: number, min: 0, max: 500, max_missing: 0.3, label: Caffeine, unit: mg/day}
    diet_number_of_foods:
      {type: number, min: 0, max: 60, max_missing: 0.25, label: Foods eaten in a day}
    diet_plain_water_g:
      {type: number, min: 0, max: 6000, max_missing: 0.45, label: Plain water, unit: g/day}

predictors:
  primary:
    columns: [
      weight_kg, lenhei_cm, age_months, sex, race_ethnicity, born_in_us, exam_season,
      family_interview_spanish, household_size, family_size, head_sex, head_age_years,
      head_age_group, head_education, head_spouse_education, head_marital_status, head_born_in_us,
      income_poverty_ratio, household_income_band, monthly_poverty_index, income_from_wages,
      income_from_cash_assistance, rooms_in_home, home_tenure, household_food_security,
      child_food_security, emergency_food, household_wic, food_stamps_ever, grocery_spend_usd,
      eating_out_spend_usd, insured, uninsured_gap_last_year, mother_age_at_birth,
      mother_smoked_pregnancy, birth_weight_g, newborn_special_care, mother_wic_pregnancy,
      ever_breastfed, still_breastfeeding, age_stopped_breastfeeding_days, ever_formula,
      age_first_formula_days, still_formula, age_stopped_formula_days, age_first_daily_solids_days,
      started_milk, age_first_milk_days, milk_frequency, diet_energy_kcal, diet_protein_g,
      diet_carbohydrate_g, diet_sugars_g, diet_fibre_g, diet_fat_g, diet_saturated_fat_g,
      diet_monounsaturated_fat_g, diet_polyunsaturated_fat_g, diet_cholesterol_mg, diet_calcium_mg,
      diet_iron_mg, diet_zinc_mg, diet_sodium_mg, diet_potassium_mg, diet_vitamin_a_mcg,
      diet_vitamin_c_mg, diet_folate_mcg, diet_caffeine_mg, diet_number_of_foods,
      diet_plain_water_g, general_health, usual_care_place, healthcare_visits_band,
      hospitalised_last_year, asthma_ever, anaemia_treatment, hepatitis_b_doses, smoking_inside_home
    ]
