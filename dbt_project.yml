name: churnline
# The only declaration of the version. pyproject.toml reads this line.
version: &version 0.3.0
profile: churnline
# The Fusion engine, which is dbt 2, does not run these Python models.
require-dbt-version: [">=1.12.0", "<2.0.0"]

# tests/ holds pytest files. The dbt tests are in the YAML beside each model.
test-paths: []

flags:
  send_anonymous_usage_stats: false

models:
  churnline:
    +materialized: table
    +tags: [churnline]
    +post-hook: "{{ churnline.record_build() }}"
    # Only Spark reads this.
    +file_format: parquet

    # The four stages. selectors.yml declares the outputs of each.
    demo: &prepare {+tags: [prepare]}
    staging: *prepare
    cohorts: *prepare
    features: *prepare
    scoring: {+tags: [score]}
    campaigns: &evaluate {+tags: [evaluate]}
    costs: *evaluate
    counts: *evaluate
    calibration: *evaluate
    decisions: *evaluate
    lists: {+tags: [act]}

seeds:
  churnline:
    +file_format: parquet

# Inputs have no default, and the package does nothing until it has one; see docs/dbt.md.
vars:
  churnline:
    churnline__version: *version
    # Made from models/staging/_settings.yml by `make generated`.
    churnline_customer_id_column: customer_id
    churnline_label_column: is_churned
    churnline_churned_value: []
    churnline_churn_rate: null
    churnline_score_column: score
    churnline_higher_is_safer: false
    churnline_compare_columns: []
    churnline_split_column: split
    churnline_split_date_column: null
    churnline_duration_column: null
    churnline_duration_unit: days
    churnline_segment_column: null
    churnline_prediction_date_column: prediction_date
    churnline_exclude_columns: []
    churnline_keep_columns: []
    churnline_events_id_column: null
    churnline_event_time_column: event_at
    churnline_event_type_column: event_type
    churnline_amount_column: amount
    churnline_quantity_column: null
    churnline_unit_price_column: null
    churnline_event_columns: []
    churnline_loaded_at_column: null
    churnline_activity_types: []
    churnline_refunds_are_activity: true
    churnline_subscriptions_id_column: null
    churnline_start_column: started_at
    churnline_end_column: ended_at
    churnline_notice_column: null
    churnline_renewal_column: null
    churnline_trial_column: null
    churnline_end_reason_column: null
    churnline_churn_reasons: []
    churnline_pause_reasons: []
    churnline_max_pause_days: 100
    churnline_mrr_column: null
    churnline_mrr_in_cents: false
    churnline_contraction_share: null
    churnline_value_column: customer_value
    churnline_billing_system: null
    churnline_status_column: null
    churnline_interval_column: null
    churnline_currency_column: null
    churnline_subscription_id_column: null
    churnline_attributes_id_column: null
    churnline_valid_from_column: dbt_valid_from
    churnline_valid_to_column: dbt_valid_to
    churnline_static_columns: []
    churnline_extra_features_id_column: null
    churnline_observation_days: 90
    churnline_gap_days: 7
    churnline_label_days: 90
    churnline_grace_days: 7
    churnline_prediction_dates: monthly
    churnline_complete_before: null
    churnline_time_zone: UTC
    churnline_algorithm: auto
    churnline_algorithm_params: []
    churnline_estimator: null
    churnline_resampling: none
    churnline_train_window_days: null
    churnline_model_file: null
    churnline_score_only: false
    churnline_separate_customers: false
    churnline_random_seed: 42
    churnline_analyses: null
    churnline_split_repeats: 5
    churnline_cost_ratios: []
    churnline_current_cutoff: null
    churnline_band_margin: 0.02
    churnline_save_rate_certainty: 20
    churnline_calibration_bins: 10
    churnline_fail_on: []
    churnline_history: null
    churnline_contact_by: auto
    churnline_owner_column: null
    churnline_holdout_share: 0.1
    churnline_cooldown_days: null
    churnline_arm_column: arm
    churnline_control_arm: holdout
    churnline_strata_column: null
    churnline_campaigns_id_column: null
    churnline_campaigns_label_column: null
    churnline_suppress_id_column: null
    churnline_date_format: null
    churnline_decimal_separator: null
    churnline_sheet: null
    churnline_encoding: null
    churnline_column_names: []
    churnline_skip_bad_rows: 0
    churnline_memory_limit: null
    churnline_threads: null
    churnline_spill_folder: null
    churnline_steps_apart: false
    churnline_demo_customers: 3000
    # Jinja cannot list a package's vars, which it must to refuse a misspelt one.
    churnline__names: >-
      scores customers events subscriptions panel attributes extra_features exchange_rates costs
      campaigns owners contacts suppress customer_id_column label_column churned_value churn_rate
      score_column higher_is_safer compare_columns split_column split_date_column duration_column
      duration_unit segment_column prediction_date_column exclude_columns keep_columns
      events_id_column event_time_column event_type_column amount_column quantity_column
      unit_price_column event_columns loaded_at_column activity_types refunds_are_activity
      subscriptions_id_column start_column end_column notice_column renewal_column trial_column
      end_reason_column churn_reasons pause_reasons max_pause_days mrr_column mrr_in_cents
      contraction_share value_column billing_system status_column interval_column currency_column
      subscription_id_column attributes_id_column valid_from_column valid_to_column
      static_columns extra_features_id_column observation_days gap_days label_days grace_days
      prediction_dates complete_before time_zone algorithm algorithm_params estimator resampling
      train_window_days model_file score_only separate_customers random_seed analyses
      split_repeats cost_ratios current_cutoff band_margin save_rate_certainty calibration_bins
      fail_on history contact_by owner_column holdout_share cooldown_days arm_column control_arm
      strata_column campaigns_id_column campaigns_label_column suppress_id_column date_format
      decimal_separator sheet encoding column_names skip_bad_rows memory_limit threads
      spill_folder steps_apart demo_customers
