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
    description: Weight, kg
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 60.0
  height_cm:
    description: Length or height, cm
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 35.0
    less_than_or_equal_to: 150.0
  age_months:
    description: Age, months
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
  sex:
    description: Sex
    nullable: true
    isin:
    - female
    - male
  mother_age_years:
    description: Mother's age, years
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 14.0
    less_than_or_equal_to: 60.0
  mother_weight_kg:
    description: Mother's weight, kg
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 35.0
    less_than_or_equal_to: 160.0
  mother_height_cm:
    description: Mother's height, cm
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 130.0
    less_than_or_equal_to: 190.0
  mother_waist_cm:
    description: Mother's waist, cm
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 55.0
    less_than_or_equal_to: 160.0
  father_age_years:
    description: Father's age, years
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 14.0
    less_than_or_equal_to: 80.0
  father_weight_kg:
    description: Father's weight, kg
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 40.0
    less_than_or_equal_to: 170.0
  father_height_cm:
    description: Father's height, cm
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 140.0
    less_than_or_equal_to: 200.0
  father_waist_cm:
    description: Father's waist, cm
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 60.0
    less_than_or_equal_to: 170.0
  mother_education:
    description: Mother's education
    nullable: true
    isin:
    - none
    - primary
    - lower_secondary
    - upper_secondary
    - degree
  father_education:
    description: Father's education
    nullable: true
    isin:
    - none
    - primary
    - lower_secondary
    - upper_secondary
    - degree
  household_size:
    description: Household size, people
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 2.0
    less_than_or_equal_to: 15.0
  children_under_5:
    description: Children under 5
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 5.0
  siblings:
    description: Siblings
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 10.0
  father_at_home:
    description: Father at home
    nullable: true
    isin:
    - 'no'
    - 'yes'
  grandparent_at_home:
    description: Grandparent at home
    nullable: true
    isin:
    - 'no'
    - 'yes'
  wealth_tertile:
    description: Wealth tertile
    nullable: true
    isin:
    - low
    - middle
    - high
  food_security:
    description: Food security
    nullable: true
    isin:
    - severe
    - moderate
    - mild
    - secure
  health_insurance:
    description: Health insurance
    nullable: true
    isin:
    - 'no'
    - 'yes'
  social_programme:
    description: In a social programme
    nullable: true
    isin:
    - 'no'
    - 'yes'
  mother_employed:
    description: Mother employed
    nullable: true
    isin:
    - 'no'
    - 'yes'
  rooms:
    description: Rooms in the home
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 12.0
  piped_water:
    description: Piped water
    nullable: true
    isin:
    - 'no'
    - 'yes'
  indigenous_language:
    description: Indigenous language
    nullable: true
    isin:
    - 'no'
    - 'yes'
  region:
    description: Region
    nullable: true
    isin:
    - capital
    - north
    - centre
    - south
  locality:
    description: Locality
    nullable: true
    isin:
    - metropolitan
    - urban
    - rural
  marginalisation:
    description: Marginalisation
    nullable: true
    isin:
    - low
    - medium
    - high
  birth_weight_g:
    description: Birth weight, g
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 600.0
    less_than_or_equal_to: 5500.0
  birth_length_cm:
    description: Birth length, cm
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 30.0
    less_than_or_equal_to: 60.0
  gestation_weeks:
    description: Gestation, weeks
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 24.0
    less_than_or_equal_to: 43.0
  birth_order:
    description: Birth order
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 12.0
  multiple_birth:
    description: Multiple birth
    nullable: true
    isin:
    - 'no'
    - 'yes'
  gestational_diabetes:
    description: Gestational diabetes
    nullable: true
    isin:
    - 'no'
    - 'yes'
  pregnancy_hypertension:
    description: Hypertension in pregnancy
    nullable: true
    isin:
    - 'no'
    - 'yes'
  smoked_in_pregnancy:
    description: Smoking in pregnancy
    nullable: true
    isin:
    - 'no'
    - 'yes'
  prenatal_visits:
    description: Prenatal visits
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 25.0
  prenatal_care_first_trimester:
    description: Care in the first trimester
    nullable: true
    isin:
    - 'no'
    - 'yes'
  prenatal_supplements:
    description: Prenatal supplements
    nullable: true
    isin:
    - 'no'
    - 'yes'
  delivery:
    description: Delivery
    nullable: true
    isin:
    - vaginal
    - caesarean
  feeding_type:
    description: Type of feeding
    nullable: true
    isin:
    - formula
    - mixed
    - breast
  ever_breastfed:
    description: Ever breastfed
    nullable: true
    isin:
    - 'no'
    - 'yes'
  breastfed_first_hour:
    description: Breastfed in the first hour
    nullable: true
    isin:
    - 'no'
    - 'yes'
  exclusive_breastfeeding_months:
    description: Exclusive breastfeeding, months
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 12.0
  breastfeeding_months:
    description: Any breastfeeding, months
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 48.0
  formula_start_months:
    description: Age at first formula, months
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 24.0
  formula_feeds_per_day:
    description: Formula feeds, a day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 12.0
  bottle_use:
    description: Bottle use
    nullable: true
    isin:
    - 'no'
    - 'yes'
  solids_start_months:
    description: Age at first solids, months
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 15.0
  cow_milk_start_months:
    description: Age at first cow's milk, months
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 36.0
  sweet_drinks_start_months:
    description: Age at first sweet drinks, months
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 48.0
  meals_per_day:
    description: Meals, a day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 1.0
    less_than_or_equal_to: 8.0
  food_groups:
    description: Food groups eaten
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 8.0
  protein_g:
    description: Protein, g/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 160.0
  carbohydrate_g:
    description: Carbohydrate, g/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 600.0
  fat_g:
    description: Fat, g/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 180.0
  fibre_g:
    description: Fibre, g/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 60.0
  added_sugar_g:
    description: Added sugar, g/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 250.0
  fruit_portions:
    description: Fruit, portions/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 10.0
  vegetable_portions:
    description: Vegetables, portions/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 10.0
  dairy_portions:
    description: Dairy, portions/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 10.0
  sweet_drinks_ml:
    description: Sweet drinks, ml/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 2000.0
  snacks_per_week:
    description: Snacks, a week
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 35.0
  night_sleep_hours:
    description: Sleep at night, hours
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 4.0
    less_than_or_equal_to: 15.0
  nap_hours:
    description: Naps, hours/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 8.0
  regular_bedtime:
    description: Regular bedtime
    nullable: true
    isin:
    - 'no'
    - 'yes'
  sleeps_through_night:
    description: Sleeps through the night
    nullable: true
    isin:
    - 'no'
    - 'yes'
  walking_age_months:
    description: Age at first walking, months
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 7.0
    less_than_or_equal_to: 30.0
  limited_mobility:
    description: Limited mobility
    nullable: true
    isin:
    - 'no'
    - 'yes'
  active_play_hours:
    description: Active play, hours/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 10.0
  outdoor_days_per_week:
    description: Outdoor play, days/week
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 7.0
  screen_hours:
    description: Screen time, hours/day
    dtype: float64
    nullable: true
    coerce: true
    greater_than_or_equal_to: 0.0
    less_than_or_equal_to: 12.0
  eats_at_screen:
    description: Eats at a screen
    nullable: true
    isin:
    - 'no'
    - 'yes'
  mother_obesity:
    description: Obesity in the mother
    nullable: true
    isin:
    - 'no'
    - 'yes'
  father_obesity:
    description: Obesity in the father
    nullable: true
    isin:
    - 'no'
    - 'yes'
  grandparent_obesity:
    description: Obesity in a grandparent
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
