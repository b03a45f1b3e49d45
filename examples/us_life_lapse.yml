# US whole life policies (CASdatasets; Milhaud and Dutang, 2018). Run us_life_lapse.sql first.
subscriptions: data/us_life_periods.parquet
complete_before: 2010-05-01
label_days: 365
prediction_dates: [2003-01-01, 2005-01-01, 2007-01-01, 2009-01-01]

# The file has no history, so only what was fixed at issue is used. DJIA was recorded at the end.
attributes: data/us_life_periods.parquet
static_columns:
  - acc.death.rider
  - gender
  - premium.frequency
  - risk.state
  - underwriting.age
  - living.place
  - annual.premium
