# The columns of the ENSANUT study. This is part of a spec: ensanut.yaml extends it.
#
# The authors' harmonised file and their list of predictors (Table S1) are not public, so these 78
# names, their ranges and their levels are ours, chosen from the domains that the paper lists.
# To use your own file, extend ensanut.yaml and give each column its `name_in_file`, `levels` and
# `missing` codes: see "Mapping your columns" in docs/data-files.md.
extends: child-protocol.yaml

data:
  source: Encuesta Nacional de Salud y Nutrición (ENSANUT) 2018, 2021, 2022 and 2023, Mexico
  obtain: >-
    The harmonised file is not public. Ask the study's authors for it, or build it from the survey
    files at ensanut.insp.mx
  dates: 2018 to 2023
  simulator: child_cohort
  id: child_id
  time: wave
  derived:
    whz:
      kind: who_weight_for_height
      weight_kg: weight_kg
      length_cm: height_cm
      age_months: age_months
      sex: sex
      male: male
      from_60_months: extend # WHO gives no score from 60 months; the study includes ages to 71
  columns:
    child_id: {type: text, max_missing: 0}
    wave: {type: ordinal, levels: [2018, 2021, 2022, 2023], max_missing: 0}
    growth_condition: {type: binary, levels: [no, yes], label: A condition that affects growth}
    bmi: {type: number, min: 5, max: 60, unit: kg/m²}
    whz: {type: number, label: Weight-for-height z-score}
    # The child. The survey writes 222.222 or 222.2 for "not measured".
    weight_kg: {type: number, min: 1, max: 60, missing: [222.222, 222.2], unit: kg}
    height_cm: {type: number, min: 35, max: 150, missing: [222.222, 222.2], unit: cm}
    age_months: {type: number, min: 0, unit: months}
    sex: {type: binary, levels: [female, male]}
    # Parents' age, size and education
    mother_age_years: {type: number, min: 14, max: 60, max_missing: 0.2}
    mother_weight_kg: {type: number, min: 35, max: 160, max_missing: 0.45}
    mother_height_cm: {type: number, min: 130, max: 190, max_missing: 0.45}
    mother_waist_cm: {type: number, min: 55, max: 160, max_missing: 0.55}
    father_age_years: {type: number, min: 14, max: 80, max_missing: 0.35}
    father_weight_kg: {type: number, min: 40, max: 170, max_missing: 0.75}
    father_height_cm: {type: number, min: 140, max: 200, max_missing: 0.75}
    father_waist_cm: {type: number, min: 60, max: 170, max_missing: 0.8}
    mother_education:
      type: ordinal
      levels: [none, primary, lower_secondary, upper_secondary, degree]
      max_missing: 0.15
    father_education:
      type: ordinal
      levels: [none, primary, lower_secondary, upper_secondary, degree]
      max_missing: 0.35
    # Household
    household_size: {type: number, min: 2, max: 15, max_missing: 0.1}
    children_under_5: {type: number, min: 1, max: 5, max_missing: 0.1}
    siblings: {type: number, min: 0, max: 10, max_missing: 0.2}
    father_at_home: {type: binary, levels: [no, yes], max_missing: 0.15}
    grandparent_at_home: {type: binary, levels: [no, yes], max_missing: 0.15}
    # Socioeconomic
    wealth_tertile: {type: ordinal, levels: [low, middle, high], max_missing: 0.15}
    food_security: {type: ordinal, levels: [severe, moderate, mild, secure], max_missing: 0.2}
    health_insurance: {type: binary, levels: [no, yes], max_missing: 0.15}
    social_programme: {type: binary, levels: [no, yes], max_missing: 0.2}
    mother_employed: {type: binary, levels: [no, yes], max_missing: 0.2}
    rooms: {type: number, min: 1, max: 12, max_missing: 0.15}
    piped_water: {type: binary, levels: [no, yes], max_missing: 0.15}
    indigenous_language: {type: binary, levels: [no, yes], max_missing: 0.15}
    # Geography
    region: {type: nominal, levels: [capital, north, centre, south], max_missing: 0.1}
    locality: {type: nominal, levels: [metropolitan, urban, rural], max_missing: 0.1}
    marginalisation: {type: ordinal, levels: [low, medium, high], max_missing: 0.15}
    # Birth and early life
    birth_weight_g: {type: number, min: 600, max: 5500, max_missing: 0.35}
    birth_length_cm: {type: number, min: 30, max: 60, max_missing: 0.55}
    gestation_weeks: {type: number, min: 24, max: 43, max_missing: 0.4}
    birth_order: {type: number, min: 1, max: 12, max_missing: 0.25}
    multiple_birth: {type: binary, levels: [no, yes], max_missing: 0.25}
    gestational_diabetes: {type: binary, levels: [no, yes], max_missing: 0.4}
    pregnancy_hypertension: {type: binary, levels: [no, yes], max_missing: 0.4}
    smoked_in_pregnancy: {type: binary, levels: [no, yes], max_missing: 0.4}
    # Prenatal care and delivery
    prenatal_visits: {type: number, min: 0, max: 25, max_missing: 0.4}
    prenatal_care_first_trimester: {type: binary, levels: [no, yes], max_missing: 0.4}
    prenatal_supplements: {type: binary, levels: [no, yes], max_missing: 0.4}
    delivery: {type: binary, levels: [vaginal, caesarean], max_missing: 0.35}
    # Breast and formula feeding
    feeding_type: {type: nominal, levels: [formula, mixed, breast], max_missing: 0.7}
    ever_breastfed: {type: binary, levels: [no, yes], max_missing: 0.35}
    breastfed_first_hour: {type: binary, levels: [no, yes], max_missing: 0.5}
    exclusive_breastfeeding_months: {type: number, min: 0, max: 12, max_missing: 0.55}
    breastfeeding_months: {type: number, min: 0, max: 48, max_missing: 0.55}
    formula_start_months: {type: number, min: 0, max: 24, max_missing: 0.65}
    formula_feeds_per_day: {type: number, min: 0, max: 12, max_missing: 0.65}
    bottle_use: {type: binary, levels: [no, yes], max_missing: 0.5}
    # Complementary feeding
    solids_start_months: {type: number, min: 1, max: 15, max_missing: 0.5}
    cow_milk_start_months: {type: number, min: 1, max: 36, max_missing: 0.6}
    sweet_drinks_start_months: {type: number, min: 1, max: 48, max_missing: 0.6}
    meals_per_day: {type: number, min: 1, max: 8, max_missing: 0.25}
    food_groups: {type: number, min: 0, max: 8, max_missing: 0.35}
    # Diet, per day unless named otherwise
    protein_g: {type: number, min: 0, max: 160, max_missing: 0.35}
    carbohydrate_g: {type: number, min: 0, max: 600, max_missing: 0.35}
    fat_g: {type: number, min: 0, max: 180, max_missing: 0.35}
    fibre_g: {type: number, min: 0, max: 60, max_missing: 0.35}
    added_sugar_g: {type: number, min: 0, max: 250, max_missing: 0.35}
    fruit_portions: {type: number, min: 0, max: 10, max_missing: 0.35}
    vegetable_portions: {type: number, min: 0, max: 10, max_missing: 0.35}
    dairy_portions: {type: number, min: 0, max: 10, max_missing: 0.35}
    sweet_drinks_ml: {type: number, min: 0, max: 2000, max_missing: 0.35}
    snacks_per_week: {type: number, min: 0, max: 35, max_missing: 0.35}
    # Sleep
    night_sleep_hours: {type: number, min: 4, max: 15, max_missing: 0.25}
    nap_hours: {type: number, min: 0, max: 8, max_missing: 0.3}
    regular_bedtime: {type: binary, levels: [no, yes], max_missing: 0.25}
    sleeps_through_night: {type: binary, levels: [no, yes], max_missing: 0.25}
    # Mobility, activity and behaviour
    walking_age_months: {type: number, min: 7, max: 30, max_missing: 0.4}
    limited_mobility: {type: binary, levels: [no, yes], max_missing: 0.2}
    active_play_hours: {type: number, min: 0, max: 10, max_missing: 0.35}
    outdoor_days_per_week: {type: number, min: 0, max: 7, max_missing: 0.35}
    screen_hours: {type: number, min: 0, max: 12, max_missing: 0.35}
    eats_at_screen: {type: binary, levels: [no, yes], max_missing: 0.35}
    # Family history
    mother_obesity: {type: binary, levels: [no, yes], max_missing: 0.6}
    father_obesity: {type: binary, levels: [no, yes], max_missing: 0.85}
    grandparent_obesity: {type: binary, levels: [no, yes], max_missing: 0.4}

predictors:
  primary:
    columns: [
      weight_kg, height_cm, age_months, sex, mother_age_years, mother_weight_kg, mother_height_cm,
      mother_waist_cm, father_age_years, father_weight_kg, father_height_cm, father_waist_cm,
      mother_education, father_education, household_size, children_under_5, siblings,
      father_at_home, grandparent_at_home, wealth_tertile, food_security, health_insurance,
      social_programme, mother_employed, rooms, piped_water, indigenous_language, region, locality,
      marginalisation, birth_weight_g, birth_length_cm, gestation_weeks, birth_order,
      multiple_birth, gestational_diabetes, pregnancy_hypertension, smoked_in_pregnancy,
      prenatal_visits, prenatal_care_first_trimester, prenatal_supplements, delivery, feeding_type,
      ever_breastfed, breastfed_first_hour, exclusive_breastfeeding_months, breastfeeding_months,
      formula_start_months, formula_feeds_per_day, bottle_use, solids_start_months,
      cow_milk_start_months, sweet_drinks_start_months, meals_per_day, food_groups, protein_g,
      carbohydrate_g, fat_g, fibre_g, added_sugar_g, fruit_portions, vegetable_portions,
      dairy_portions, sweet_drinks_ml, snacks_per_week, night_sleep_hours, nap_hours,
      regular_bedtime, sleeps_through_night, walking_age_months, limited_mobility,
      active_play_hours, outdoor_days_per_week, screen_hours, eats_at_screen, mother_obesity,
      father_obesity, grandparent_obesity
    ]
