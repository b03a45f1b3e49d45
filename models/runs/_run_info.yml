models:
  - name: churnline__run_info
    description: One row with the build time, the inputs and every setting.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [version]}}
    columns:
      - name: built_at
        data_type: timestamp
        description: When the build started, in UTC.
      - name: version
        data_type: varchar
        description: The version of churnline.
      - name: inputs
        data_type: varchar
        description: The inputs read, comma-separated.
      - name: is_simulated
        data_type: boolean
        description: Whether the data is the simulated demo.
      - name: model_id
        data_type: varchar
        description: A fingerprint of the validation results. It changes when the model does.
      - name: chosen_algorithm
        data_type: varchar
        description: The algorithm that made the scores, or `supplied`.
      - name: is_current_cutoff_assumed
        data_type: boolean
        description: Whether `current_cutoff` was not set and defaults to 0.5.
      - name: is_in_sample
        data_type: boolean
        description: >-
          Whether a stored model scored a date whose outcomes it was fitted on. Such a run is not
          added to the history.
      - name: is_forward_test
        data_type: boolean
        description: >-
          Whether the test split is verifiably out of time: every training label window closed by
          the first test date.
      # Made from models/staging/_settings.yml by `make generated`.
      - {name: customer_id_column, data_type: varchar, description: As it was set.}
      - {name: label_column, data_type: varchar, description: As it was set.}
      - {name: churned_value, data_type: 'varchar[]', description: As it was set.}
      - {name: churn_rate, data_type: double, description: As it was set.}
      - {name: score_column, data_type: varchar, description: As it was set.}
      - {name: higher_is_safer, data_type: boolean, description: As it was set.}
      - {name: compare_columns, data_type: 'varchar[]', description: As it was set.}
      - {name: split_column, data_type: varchar, description: As it was set.}
      - {name: split_date_column, data_type: varchar, description: As it was set.}
      - {name: duration_column, data_type: varchar, description: As it was set.}
      - {name: duration_unit, data_type: varchar, description: As it was set.}
      - {name: segment_column, data_type: varchar, description: As it was set.}
      - {name: prediction_date_column, data_type: varchar, description: As it was set.}
      - {name: exclude_columns, data_type: 'varchar[]', description: As it was set.}
      - {name: keep_columns, data_type: 'varchar[]', description: As it was set.}
      - {name: events_id_column, data_type: varchar, description: As it was set.}
      - {name: event_time_column, data_type: varchar, description: As it was set.}
      - {name: event_type_column, data_type: varchar, description: As it was set.}
      - {name: amount_column, data_type: varchar, description: As it was set.}
      - {name: quantity_column, data_type: varchar, description: As it was set.}
      - {name: unit_price_column, data_type: varchar, description: As it was set.}
      - {name: event_columns, data_type: 'varchar[]', description: As it was set.}
      - {name: loaded_at_column, data_type: varchar, description: As it was set.}
      - {name: activity_types, data_type: 'varchar[]', description: As it was set.}
      - {name: refunds_are_activity, data_type: boolean, description: As it was set.}
      - {name: subscriptions_id_column, data_type: varchar, description: As it was set.}
      - {name: start_column, data_type: varchar, description: As it was set.}
      - {name: end_column, data_type: varchar, description: As it was set.}
      - {name: notice_column, data_type: varchar, description: As it was set.}
      - {name: renewal_column, data_type: varchar, description: As it was set.}
      - {name: trial_column, data_type: varchar, description: As it was set.}
      - {name: end_reason_column, data_type: varchar, description: As it was set.}
      - {name: churn_reasons, data_type: 'varchar[]', description: As it was set.}
      - {name: pause_reasons, data_type: 'varchar[]', description: As it was set.}
      - {name: max_pause_days, data_type: integer, description: As it was set.}
      - {name: mrr_column, data_type: varchar, description: As it was set.}
      - {name: mrr_in_cents, data_type: boolean, description: As it was set.}
      - {name: contraction_share, data_type: double, description: As it was set.}
      - {name: value_column, data_type: varchar, description: As it was set.}
      - {name: billing_system, data_type: varchar, description: As it was set.}
      - {name: status_column, data_type: varchar, description: As it was set.}
      - {name: interval_column, data_type: varchar, description: As it was set.}
      - {name: currency_column, data_type: varchar, description: As it was set.}
      - {name: subscription_id_column, data_type: varchar, description: As it was set.}
      - {name: attributes_id_column, data_type: varchar, description: As it was set.}
      - {name: valid_from_column, data_type: varchar, description: As it was set.}
      - {name: valid_to_column, data_type: varchar, description: As it was set.}
      - {name: static_columns, data_type: 'varchar[]', description: As it was set.}
      - {name: extra_features_id_column, data_type: varchar, description: As it was set.}
      - {name: observation_days, data_type: integer, description: As it was set.}
      - {name: gap_days, data_type: integer, description: As it was set.}
      - {name: label_days, data_type: integer, description: As it was set.}
      - {name: grace_days, data_type: integer, description: As it was set.}
      - {name: prediction_dates, data_type: 'varchar[]', description: As it was set.}
      - {name: complete_before, data_type: date, description: As it was set.}
      - {name: time_zone, data_type: varchar, description: As it was set.}
      - {name: algorithm, data_type: varchar, description: As it was set.}
      - {name: algorithm_params, data_type: 'varchar[]', description: As it was set.}
      - {name: estimator, data_type: varchar, description: As it was set.}
      - {name: resampling, data_type: varchar, description: As it was set.}
      - {name: train_window_days, data_type: integer, description: As it was set.}
      - {name: model_file, data_type: varchar, description: As it was set.}
      - {name: score_only, data_type: boolean, description: As it was set.}
      - {name: separate_customers, data_type: boolean, description: As it was set.}
      - {name: random_seed, data_type: integer, description: As it was set.}
      - {name: analyses, data_type: 'varchar[]', description: As it was set.}
      - {name: split_repeats, data_type: integer, description: As it was set.}
      - {name: cost_ratios, data_type: 'double[]', description: As it was set.}
      - {name: current_cutoff, data_type: double, description: As it was set.}
      - {name: band_margin, data_type: double, description: As it was set.}
      - {name: save_rate_certainty, data_type: double, description: As it was set.}
      - {name: calibration_bins, data_type: integer, description: As it was set.}
      - {name: fail_on, data_type: 'varchar[]', description: As it was set.}
      - {name: history, data_type: varchar, description: As it was set.}
      - {name: contact_by, data_type: varchar, description: As it was set.}
      - {name: owner_column, data_type: varchar, description: As it was set.}
      - {name: holdout_share, data_type: double, description: As it was set.}
      - {name: cooldown_days, data_type: integer, description: As it was set.}
      - {name: arm_column, data_type: varchar, description: As it was set.}
      - {name: control_arm, data_type: varchar, description: As it was set.}
      - {name: strata_column, data_type: varchar, description: As it was set.}
      - {name: campaigns_id_column, data_type: varchar, description: As it was set.}
      - {name: campaigns_label_column, data_type: varchar, description: As it was set.}
      - {name: suppress_id_column, data_type: varchar, description: As it was set.}
      - {name: date_format, data_type: varchar, description: As it was set.}
      - {name: decimal_separator, data_type: varchar, description: As it was set.}
      - {name: sheet, data_type: varchar, description: As it was set.}
      - {name: encoding, data_type: varchar, description: As it was set.}
      - {name: column_names, data_type: 'varchar[]', description: As it was set.}
      - {name: skip_bad_rows, data_type: double, description: As it was set.}
      - {name: memory_limit, data_type: varchar, description: As it was set.}
      - {name: threads, data_type: integer, description: As it was set.}
      - {name: spill_folder, data_type: varchar, description: As it was set.}
      - {name: steps_apart, data_type: boolean, description: As it was set.}
      - {name: demo_customers, data_type: integer, description: As it was set.}
