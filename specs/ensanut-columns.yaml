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
    weight_kg: {type: number, min: 1, max: 60, missing: [222.222, 222.2], unit: kg, label: Weight}
    height_cm:
      {type: number, min: 35, max: 150, missing: [222.222, 222.2], unit: cm,
       label: Length or height}
    age_months: {type: number, min: 0, unit: months, label: Age}
    sex: {type: binary, levels: [female, male], label: Sex}
    # Parents' age, size and education
    mother_age_years:
      {type: number, min: 14, max: 60, max_missing: 0.2, label: Mother's age, unit: years}
    mother_weight_kg:
      {type: number, min: 35, max: 160, max_missing: 0.45, label: Mother's weight, unit: kg}
    mother_height_cm:
      {type: number, min: 130, max: 190, max_missing: 0.45, label: Mother's height, unit: cm}
    mother_waist_cm:
      {type: number, min: 55, max: 160, max_missing: 0.55, label: Mother's waist, unit: cm}
    father_age_years:
      {type: number, min: 14, max: 80, max_missing: 0.35, label: Father's age, unit: years}
    father_weight_kg:
      {type: number, min: 40, max: 170, max_missing: 0.75, label: Father's weight, unit: kg}
    father_height_cm:
      {type: number, min: 140, max: 200, max_missing: 0.75, label: Father's height, unit: cm}
    father_waist_cm:
      {type: number, min: 60, max: 170, max_missing: 0.8, label: Father's waist, unit: cm}
    mother_education:
      label: Mother's education
      type: ordinal
      levels: [none, primary, lower_secondary, upper_secondary, degree]
      max_missing: 0.15
    father_education:
      label: Father's education
      type: ordinal
      levels: [none, primary, lower_secondary, upper_secondary, degree]
      max_missing: 0.35
    # Household
    household_size:
      {type: number, min: 2, max: 15, max_missing: 0.1, label: Household size, unit: people}
    children_under_5: {type: number, min: 1, max: 5, max_missing: 0.1, label: Children under 5}
    siblings: {type: number, min: 0, max: 10, max_missing: 0.2, label: Siblings}
    father_at_home: {type: binary, levels: [no, yes], max_missing: 0.15, label: Father at home}
    grandparent_at_home:
      {type: binary, levels: [no, yes], max_missing: 0.15, label: Grandparent at home}
    # Socioeconomic
    wealth_tertile:
      {type: ordinal, levels: [low, middle, high], max_missing: 0.15, label: Wealth tertile}
    food_security:
      {type: ordinal, levels: [severe, moderate, mild, secure], max_missing: 0.2,
       label: Food security}
    health_insurance: {type: binary, levels: [no, yes], max_missing: 0.15, label: Health insurance}
    social_programme:
      {type: binary, levels: [no, yes], max_missing: 0.2, label: In a social programme}
    mother_employed: {type: binary, levels: [no, yes], max_missing: 0.2, label: Mother employed}
    rooms: {type: number, min: 1, max: 12, max_missing: 0.15, label: Rooms in the home}
    piped_water: {type: binary, levels: [no, yes], max_missing: 0.15, label: Piped water}
    indigenous_language:
      {type: binary, levels: [no, yes], max_missing: 0.15, label: Indigenous language}
    # Geography
    region:
      {type: nominal, levels: [capital, north, centre, south], max_missing: 0.1, label: Region}
    locality:
      {type: nominal, levels: [metropolitan, urban, rural], max_missing: 0.1, label: Locality}
    marginalisation:
      {type: ordinal, levels: [low, medium, high], max_missing: 0.15, label: Marginalisation}
    # Birth and early life
    birth_weight_g:
      {type: number, min: 600, max: 5500, max_missing: 0.35, label: Birth weight, unit: g}
    birth_length_cm:
      {type: number, min: 30, max: 60, max_missing: 0.55, label: Birth length, unit: cm}
    gestation_weeks:
      {type: number, min: 24, max: 43, max_missing: 0.4, label: Gestation, unit: weeks}
    birth_order: {type: number, min: 1, max: 12, max_missing: 0.25, label: Birth order}
    multiple_birth: {type: binary, levels: [no, yes], max_missing: 0.25, label: Multiple birth}
    gestational_diabetes:
      {type: binary, levels: [no, yes], max_missing: 0.4, label: Gestational diabetes}
    pregnancy_hypertension:
      {type: binary, levels: [no, yes], max_missing: 0.4, label: Hypertension in pregnancy}
    smoked_in_pregnancy:
      {type: binary, levels: [no, yes], max_missing: 0.4, label: Smoking in pregnancy}
    # Prenatal care and delivery
    prenatal_visits: {type: number, min: 0, max: 25, max_missing: 0.4, label: Prenatal visits}
    prenatal_care_first_trimester:
      {type: binary, levels: [no, yes], max_missing: 0.4, label: Care in the first trimester}
    prenatal_supplements:
      {type: binary, levels: [no, yes], max_missing: 0.4, label: Prenatal supplements}
    delivery: {type: binary, levels: [vaginal, caesarean], max_missing: 0.35, label: Delivery}
    # Breast and formula feeding
    feeding_type:
      {type: nominal, levels: [formula, mixed, breast], max_missing: 0.7, label: Type of feeding}
    ever_breastfed: {type: binary, levels: [no, yes], max_missing: 0.35, label: Ever breastfed}
    breastfed_first_hour:
      {type: binary, levels: [no, yes], max_missing: 0.5, label: Breastfed in the first hour}
    exclusive_breastfeeding_months:
      {type: number, min: 0, max: 12, max_missing: 0.55,
       label: Exclusive breastfeeding, unit: months}
    breastfeeding_months:
      {type: number, min: 0, max: 48, max_missing: 0.55, label: Any breastfeeding, unit: months}
    formula_start_months:
      {type: number, min: 0, max: 24, max_missing: 0.65, label: Age at first formula, unit: months}
    formula_feeds_per_day:
      {type: number, min: 0, max: 12, max_missing: 0.65, label: Formula feeds, unit: a day}
    bottle_use: {type: binary, levels: [no, yes], max_missing: 0.5, label: Bottle use}
    # Complementary feeding
    solids_start_months:
      {type: number, min: 1, max: 15, max_missing: 0.5, label: Age at first solids, unit: months}
    cow_milk_start_months:
      {type: number, min: 1, max: 36, max_missing: 0.6,
       label: Age at first cow's milk, unit: months}
    sweet_drinks_start_months:
      {type: number, min: 1, max: 48, max_missing: 0.6,
       label: Age at first sweet drinks, unit: months}
    meals_per_day: {type: number, min: 1, max: 8, max_missing: 0.25, label: Meals, unit: a day}
    food_groups: {type: number, min: 0, max: 8, max_missing: 0.35, label: Food groups eaten}
    # Diet, per day unless named otherwise
    protein_g: {type: number, min: 0, max: 160, max_missing: 0.35, label: Protein, unit: g/day}
    carbohydrate_g:
      {type: number, min: 0, max: 600, max_missing: 0.35, label: Carbohydrate, unit: g/day}
    fat_g: {type: number, min: 0, max: 180, max_missing: 0.35, label: Fat, unit: g/day}
    fibre_g: {type: number, min: 0, max: 60, max_missing: 0.35, label: Fibre, unit: g/day}
    added_sugar_g:
      {type: number, min: 0, max: 250, max_missing: 0.35, label: Added sugar, unit: g/day}
    fruit_portions:
      {type: number, min: 0, max: 10, max_missing: 0.35, label: Fruit, unit: portions/day}
    vegetable_portions:
      {type: number, min: 0, max: 10, max_missing: 0.35, label: Vegetables, unit: portions/day}
    dairy_portions:
      {type: number, min: 0, max: 10, max_missing: 0.35, label: Dairy, unit: portions/day}
    sweet_drinks_ml:
      {type: number, min: 0, max: 2000, max_missing: 0.35, label: Sweet drinks, unit: ml/day}
    snacks_per_week: {type: number, min: 0, max: 35, max_missing: 0.35, label: Snacks, unit: a week}
    # Sleep
    night_sleep_hours:
      {type: number, min: 4, max: 15, max_missing: 0.25, label: Sleep at night, unit: hours}
    nap_hours: {type: number, min: 0, max: 8, max_missing: 0.3, label: Naps, unit: hours/day}
    regular_bedtime: {type: binary, levels: [no, yes], max_missing: 0.25, label: Regular bedtime}
    sleeps_through_night:
      {type: binary, levels: [no, yes], max_missing: 0.25, label: Sleeps through the night}
    # Mobility, activity and behaviour
    walking_age_months:
      {type: number, min: 7, max: 30, max_missing: 0.4, label: Age at first walking, unit: months}
    limited_mobility: {type: binary, levels: [no, yes], max_missing: 0.2, label: Limited mobility}
    active_play_hours:
      {type: number, min: 0, max: 10, max_missing: 0.35, label: Active play, unit: hours/day}
    outdoor_days_per_week:
      {type: number, min: 0, max: 7, max_missing: 0.35, label: Outdoor play, unit: days/week}
    screen_hours:
      {type: number, min: 0, max: 12, max_missing: 0.35, label: Screen time, unit: hours/day}
    eats_at_screen: {type: binary, levels: [no, yes], max_missing: 0.35, label: Eats at a screen}
    # Family history
    mother_obesity:
      {type: binary, levels: [no, yes], max_missing: 0.6, label: Obesity in the mother}
    father_obesity:
      {type: binary, levels: [no, yes], max_missing: 0.85, label: Obesity in the father}
    grandparent_obesity:
      {type: binary, levels: [no, yes], max_missing: 0.4, label: Obesity in a grandparent}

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
