# Every setting is declared here, and only here. After a change, run `make generated`.
#
#   default      The value used if the setting is unset.
#   section      Starts a new section of docs/settings.md.
#   is_required  Whether it must have a value. Any value must cast to data_type.
#   check        A SQL predicate that the value must satisfy.
#   expected     The valid values, as stated in the validation error.
#   shapes       `windows` if it must match both a stored model and a panel, or `panel` if only a
#                panel.
#   on_spark     Whether a model that runs on Spark reads it from this table.
models:
  - name: stg_churnline__settings
    description: One row with every setting, typed and validated.
    columns:
      - name: customer_id_column
        data_type: varchar
        description: >-
          The column that identifies a customer. Without one, `scores` and `customers` use the row
          number.
        config:
          meta:
            section: Columns of scores, customers and panels
            default: customer_id
            is_required: true
            expected: a column name
      - name: label_column
        data_type: varchar
        description: The churn label column. A missing label marks a live customer.
        config:
          meta:
            default: is_churned
            is_required: true
            expected: a column name
      - name: churned_value
        data_type: varchar[]
        description: >-
          The label values that mean churned; any other means retained. Not needed for yes/no,
          true/false or 1/0.
        config:
          meta:
            default: []
      - name: churn_rate
        data_type: double
        description: >-
          The true churn rate, if the labelled rows were balanced, oversampled or undersampled.
        config:
          meta:
            default: null
            check: churn_rate >= 0.001 and churn_rate <= 0.999
            expected: a share such as 0.08, from 0.001 to 0.999
      - name: score_column
        data_type: varchar
        description: The column of `scores` that holds the score. Higher means likelier to churn.
        config:
          meta:
            default: score
            is_required: true
            expected: a column name
      - name: higher_is_safer
        data_type: boolean
        description: >-
          Whether a higher score means less likely to churn, as with a health score. Scores are then
          negated.
        config:
          meta:
            default: false
            is_required: true
            expected: true or false
      - name: compare_columns
        data_type: varchar[]
        description: Other score columns of `scores`, to compare with `score_column` by cost.
        config:
          meta:
            default: []
      - name: split_column
        data_type: varchar
        description: The optional column that holds train, validation, test, live or unused.
        config:
          meta:
            default: split
            is_required: true
            expected: a column name
      - name: split_date_column
        data_type: varchar
        description: A date column of `customers`. The latest 20% of rows become the test split.
        config:
          meta:
            default: null
      - name: duration_column
        data_type: varchar
        description: The column of `customers` that holds tenure, up to churn or up to now.
        config:
          meta:
            default: null
      - name: duration_unit
        data_type: varchar
        description: >-
          The unit of `duration_column`: `days`, `months` or `years`.
        config:
          meta:
            default: days
            is_required: true
            check: duration_unit in ('days', 'months', 'years')
            expected: days, months or years
      - name: segment_column
        data_type: varchar
        description: >-
          The optional column that defines segments, each of which may get its own cutoff.
        config:
          meta:
            default: null
            shapes: panel
      - name: prediction_date_column
        data_type: varchar
        description: >-
          The prediction date column of `panel` or `extra_features`, and optionally of `scores`.
        config:
          meta:
            default: prediction_date
            is_required: true
            expected: a column name
      - name: exclude_columns
        data_type: varchar[]
        description: Columns to exclude from the features.
        config:
          meta:
            default: []
      - name: keep_columns
        data_type: varchar[]
        description: >-
          Columns to use even if they look like an id, target leakage or training-serving skew.
        config:
          meta:
            default: []
      - name: events_id_column
        data_type: varchar
        description: The id column of `events`, if it is not `customer_id_column`.
        config:
          meta:
            section: Events
            default: null
            shapes: panel
      - name: event_time_column
        data_type: varchar
        description: The timestamp column of `events`.
        config:
          meta:
            default: event_at
            is_required: true
            expected: a column name
            shapes: panel
      - name: event_type_column
        data_type: varchar
        description: The optional column of `events` that holds the event type.
        config:
          meta:
            default: event_type
            is_required: true
            expected: a column name
            shapes: panel
      - name: amount_column
        data_type: varchar
        description: >-
          The optional column of `events` that holds a monetary amount. Refunds are negative.
        config:
          meta:
            default: amount
            is_required: true
            expected: a column name
            shapes: panel
      - name: quantity_column
        data_type: varchar
        description: >-
          With `unit_price_column`, gives the amount of an order line. Without it, the column of
          `subscriptions` that multiplies `mrr_column`, or `none`.
        config:
          meta:
            default: null
            check: quantity_column is not null or unit_price_column is null
            expected: set together with unit_price_column
            shapes: panel
      - name: unit_price_column
        data_type: varchar
        description: With `quantity_column`, gives the amount of an order line.
        config:
          meta:
            default: null
            shapes: panel
      - name: event_columns
        data_type: varchar[]
        description: >-
          Other columns of `events` to build features from: the sum and mean of numbers, and the
          distinct count and mode of text.
        config:
          meta:
            default: []
            check: len(event_columns) <= 20
            expected: a list of at most 20 column names
            shapes: panel
      - name: loaded_at_column
        data_type: varchar
        description: >-
          The column of `events` that holds the load time. An event counts as known only from then.
        config:
          meta:
            default: null
            shapes: panel
      - name: activity_types
        data_type: varchar[]
        description: The event types that count as activity. By default, all do.
        config:
          meta:
            default: []
            shapes: windows
      - name: refunds_are_activity
        data_type: boolean
        description: Whether an event with a negative amount counts as activity.
        config:
          meta:
            default: true
            is_required: true
            expected: true or false
            shapes: windows
            on_spark: true
      - name: subscriptions_id_column
        data_type: varchar
        description: The id column of `subscriptions`, if it is not `customer_id_column`.
        config:
          meta:
            section: Subscriptions
            default: null
            shapes: panel
      - name: start_column
        data_type: varchar
        description: The column of `subscriptions` that holds a period's first day.
        config:
          meta:
            default: started_at
            is_required: true
            expected: a column name
            shapes: panel
      - name: end_column
        data_type: varchar
        description: >-
          The column of `subscriptions` that holds the first day no longer covered. A missing value
          means the period is open.
        config:
          meta:
            default: ended_at
            is_required: true
            expected: a column name
            shapes: panel
      - name: notice_column
        data_type: varchar
        description: >-
          The column of `subscriptions` that holds the cancellation notice date. From then the
          customer is excluded from cohorts.
        config:
          meta:
            default: null
            shapes: panel
      - name: renewal_column
        data_type: varchar
        description: >-
          The column of `subscriptions` that holds the renewal date as agreed when the period began.
          In `scores`, `customers` or `panel`, it sets only `contact_deadline`.
        config:
          meta:
            default: null
            shapes: panel
      - name: trial_column
        data_type: varchar
        description: >-
          The column of `subscriptions` that marks a trial, as yes/no or as the date that it ends.
          Customers on trial are not in a cohort.
        config:
          meta:
            default: null
            shapes: panel
      - name: end_reason_column
        data_type: varchar
        description: The column of `subscriptions` that holds the reason a period ended.
        config:
          meta:
            default: null
            shapes: panel
      - name: churn_reasons
        data_type: varchar[]
        description: >-
          The end reasons that count as churn, with `(blank)` for none. Any other reason leaves the
          row unlabelled. By default, all count.
        config:
          meta:
            default: []
            shapes: windows
      - name: pause_reasons
        data_type: varchar[]
        description: The end reasons that begin a pause.
        config:
          meta:
            default: []
            shapes: windows
      - name: max_pause_days
        data_type: integer
        description: >-
          The maximum length of a pause. A longer one counts as churn on the day it began.
        config:
          meta:
            default: 100
            is_required: true
            check: max_pause_days between 1 and 3650
            expected: a whole number from 1 to 3650
            shapes: windows
      - name: mrr_column
        data_type: varchar
        description: >-
          The column of `subscriptions` that holds a period's monthly revenue, or its price per
          billing interval.
        config:
          meta:
            default: null
            shapes: panel
      - name: mrr_in_cents
        data_type: boolean
        description: >-
          Whether `mrr_column` is in hundredths of the unit of `costs`, as in many billing systems.
        config:
          meta:
            default: false
            is_required: true
            expected: true or false
            shapes: windows
      - name: contraction_share
        data_type: double
        description: >-
          A sustained decrease in monthly revenue of at least this share also counts as churn.
        config:
          meta:
            default: null
            check: contraction_share > 0 and contraction_share <= 1
            expected: a share such as 0.3
            shapes: windows
      - name: value_column
        data_type: varchar
        description: The optional column that holds the cost of losing the customer.
        config:
          meta:
            default: customer_value
            is_required: true
            expected: a column name
            shapes: panel
      - name: billing_system
        data_type: varchar
        description: >-
          `stripe` or `chargebee`: the vendor whose column names, units and statuses `subscriptions`
          has.
        config:
          meta:
            section: Billing exports
            default: null
            shapes: windows
      - name: status_column
        data_type: varchar
        description: >-
          The column of `subscriptions` that holds the status. This and the next three are found by
          their usual names if unset, and ignored if `none`.
        config:
          meta:
            default: null
            shapes: panel
      - name: interval_column
        data_type: varchar
        description: >-
          The column of `subscriptions` that holds the billing interval that `mrr_column` is a price
          for.
        config:
          meta:
            default: null
            shapes: panel
      - name: currency_column
        data_type: varchar
        description: >-
          The column of `subscriptions` that holds the currency of its amounts.
        config:
          meta:
            default: null
            shapes: panel
      - name: subscription_id_column
        data_type: varchar
        description: >-
          The column of `subscriptions` that identifies a subscription across its versions.
        config:
          meta:
            default: null
            shapes: panel
      - name: attributes_id_column
        data_type: varchar
        description: The id column of `attributes`, if it is not `customer_id_column`.
        config:
          meta:
            section: Attributes and extra features
            default: null
            shapes: panel
      - name: valid_from_column
        data_type: varchar
        description: The column of `attributes` that holds the start of a row's validity.
        config:
          meta:
            default: dbt_valid_from
            is_required: true
            expected: a column name
            shapes: panel
      - name: valid_to_column
        data_type: varchar
        description: The optional column of `attributes` that holds the end of a row's validity.
        config:
          meta:
            default: dbt_valid_to
            is_required: true
            expected: a column name
            shapes: panel
      - name: static_columns
        data_type: varchar[]
        description: >-
          The columns that never change, for an `attributes` table with no validity dates. Only
          these are used.
        config:
          meta:
            default: []
            shapes: panel
      - name: extra_features_id_column
        data_type: varchar
        description: The id column of `extra_features`, if it is not `customer_id_column`.
        config:
          meta:
            default: null
            shapes: panel
      - name: observation_days
        data_type: integer
        description: How many days before a prediction date the features cover.
        config:
          meta:
            section: Time
            default: 90
            is_required: true
            check: observation_days between 2 and 3650
            expected: a whole number from 2 to 3650
            shapes: windows
            on_spark: true
      - name: gap_days
        data_type: integer
        description: >-
          How many days you need to act, after the scoring day. The label window starts after them.
        config:
          meta:
            default: 7
            is_required: true
            check: gap_days between 0 and 3650
            expected: a whole number from 0 to 3650
            shapes: windows
            on_spark: true
      - name: label_days
        data_type: integer
        description: The length of the window in which churn is counted.
        config:
          meta:
            default: 90
            is_required: true
            check: label_days between 1 and 3650
            expected: a whole number from 1 to 3650
            shapes: windows
            on_spark: true
      - name: grace_days
        data_type: integer
        description: The longest break between subscription periods that still counts as a renewal.
        config:
          meta:
            default: 7
            is_required: true
            check: grace_days between 0 and 3650
            expected: a whole number from 0 to 3650
            shapes: windows
            on_spark: true
      - name: prediction_dates
        data_type: varchar[]
        description: >-
          `monthly`, `weekly` (Mondays), or a list of dates. Monthly dates are the first of each
          month, unless billing is on one day of it.
        config:
          meta:
            default: monthly
            is_required: true
            check: >-
              prediction_dates in (['monthly'], ['weekly']) or list_bool_and([
              regexp_full_match(day, '\d{4}-\d\d-\d\d') and try_cast(day as date) is not null for
              day in prediction_dates ])
            expected: monthly, weekly, or a list of dates such as 2026-03-01
            shapes: panel
      - name: complete_before
        data_type: date
        description: >-
          The data is complete before 00:00 on this day. By default, the day of the latest event.
        config:
          meta:
            default: null
            check: complete_before <= current_date + 1
            expected: a date such as 2026-06-30, and not in the future
            on_spark: true
      - name: time_zone
        data_type: varchar
        description: >-
          The time zone that defines day boundaries. Timestamps with no offset are assumed to be in
          it.
        config:
          meta:
            default: UTC
            is_required: true
            check: time_zone = 'UTC' or time_zone in (select name from pg_timezone_names())
            expected: a zone name such as UTC or Europe/Paris
            shapes: windows
      - name: algorithm
        data_type: varchar
        description: >-
          `additive`, `logistic`, `forest`, `boosting`, `catboost`, `network`, a mean such as
          `forest+boosting`, `custom` for your `estimator`, or `auto` for an ensemble weighted on
          validation.
        config:
          meta:
            section: The model
            default: auto
            is_required: true
            check: >-
              algorithm = 'auto' or list_has_all(['additive', 'logistic', 'forest', 'boosting',
              'catboost', 'network', if(estimator is null, 'forest', 'custom')], split(algorithm, '+'))
            expected: >-
              auto, additive, logistic, forest, boosting, catboost, network, several joined by +, or
              custom with an estimator
      - name: algorithm_params
        data_type: varchar[]
        description: >-
          scikit-learn parameters, each as `forest.max_depth=20`. In YAML, a mapping works too.
        config:
          meta:
            default: []
      - name: estimator
        data_type: varchar
        description: >-
          The import path of a scikit-learn classifier of your own, which becomes the algorithm
          `custom`.
        config:
          meta:
            default: null
      - name: resampling
        data_type: varchar
        description: >-
          `none`, `class_weights` or `smote`, applied to training rows only.
        config:
          meta:
            default: none
            is_required: true
            check: resampling in ('none', 'class_weights', 'smote')
            expected: none, class_weights or smote
      - name: train_window_days
        data_type: integer
        description: >-
          Train only on prediction dates within this many days of the latest usable one. By default,
          on all.
        config:
          meta:
            default: null
            check: train_window_days > 0
            expected: a whole number above 0
            on_spark: true
      - name: model_file
        data_type: varchar
        description: The path to save the fitted model to or, with `score_only`, to load it from.
        config:
          meta:
            default: null
            on_spark: true
      - name: score_only
        data_type: boolean
        description: Score live customers with `model_file`, and fit nothing.
        config:
          meta:
            default: false
            is_required: true
            check: not score_only or model_file is not null
            expected: true or false, and true only with a model_file
            on_spark: true
      - name: separate_customers
        data_type: boolean
        description: >-
          Test only on 20% of the customers, who are excluded from training on every date.
        config:
          meta:
            default: false
            is_required: true
            expected: true or false
            on_spark: true
      - name: random_seed
        data_type: integer
        description: >-
          The seed for the splits and the fit, so that the same input gives the same output.
        config:
          meta:
            default: 42
            is_required: true
            check: random_seed >= 0
            expected: a whole number from 0 to 2147483647
            on_spark: true
      - name: analyses
        data_type: varchar[]
        description: >-
          The slow analyses to run: `splits`, `backtest`, `importance`, `survival`, `uplift`, or
          `all` or `none`. By default none, except in the demo.
        config:
          meta:
            default: null
            check: >-
              list_has_all(['splits', 'backtest', 'importance', 'survival', 'uplift', 'all',
              'none'], analyses)
            expected: a list from splits, backtest, importance, survival, uplift, all and none
      - name: split_repeats
        data_type: integer
        description: The number of additional splits that the `splits` analysis evaluates.
        config:
          meta:
            default: 5
            is_required: true
            check: split_repeats between 1 and 100
            expected: a whole number from 1 to 100
      - name: cost_ratios
        data_type: double[]
        description: >-
          More scenarios, each as the cost of a false negative when a false positive costs 1. `7`
          adds `miss_7x`.
        config:
          meta:
            section: Costs and findings
            default: []
            check: >-
              len(cost_ratios) <= 200 and len([ratio for ratio in cost_ratios if isfinite(ratio) and
              ratio > 0]) = len(cost_ratios)
            expected: a list of at most 200 numbers above 0
      - name: current_cutoff
        data_type: double
        description: >-
          The cutoff that you use today. If unset, 0.5 is assumed where scores lie between 0 and 1.
        config:
          meta:
            default: null
            check: isfinite(current_cutoff)
            expected: a finite number
      - name: band_margin
        data_type: double
        description: >-
          The band holds the cutoffs whose expected error cost exceeds the minimum by at most this
          share.
        config:
          meta:
            default: 0.02
            is_required: true
            check: band_margin between 0 and 1
            expected: a share such as 0.02
      - name: save_rate_certainty
        data_type: double
        description: >-
          The prior strength of an assumed save rate, as an equivalent number of churners. With 20,
          a rate of 0.3 is Beta(6, 14).
        config:
          meta:
            default: 20
            is_required: true
            check: save_rate_certainty between 1 and 10000
            expected: a number from 1 to 10000
      - name: calibration_bins
        data_type: integer
        description: How many bins `churnline__calibration_bins` has.
        config:
          meta:
            default: 10
            is_required: true
            check: calibration_bins between 2 and 100
            expected: a whole number from 2 to 100
      - name: fail_on
        data_type: varchar[]
        description: >-
          The findings that fail the build, so that nothing is published. `warning` matches all
          warnings.
        config:
          meta:
            default: []
      - name: history
        data_type: varchar
        description: >-
          The directory that stores each run's predictions, for the track record. In dbt, set it to
          `true` to store them in the table `churnline_history`.
        config:
          meta:
            default: null
      - name: contact_by
        data_type: varchar
        description: >-
          How the contact list selects customers: by `uplift`, by per-customer `value`, or by
          `cutoff`. `auto` uses the first that applies, and uplift only if a trial shows that it
          performs better.
        config:
          meta:
            section: Campaigns
            default: auto
            is_required: true
            check: contact_by in ('auto', 'cutoff', 'value', 'uplift')
            expected: auto, cutoff, value or uplift
      - name: owner_column
        data_type: varchar
        description: >-
          The column that names who works the account, in any input with a row per customer. It is
          never a feature.
        config:
          meta:
            default: null
            shapes: panel
      - name: holdout_share
        data_type: double
        description: >-
          The share of a contact list held out as a control group, to measure the effect of contact.
        config:
          meta:
            default: 0.1
            is_required: true
            check: holdout_share >= 0 and holdout_share < 1
            expected: a share such as 0.1
      - name: cooldown_days
        data_type: integer
        description: >-
          How many days a contacted customer is excluded from later lists. By default, until the
          campaign's label window ends.
        config:
          meta:
            default: null
            check: cooldown_days between 0 and 3650
            expected: a whole number from 0 to 3650
      - name: arm_column
        data_type: varchar
        description: The column of `campaigns` that holds each customer's treatment arm.
        config:
          meta:
            default: arm
            is_required: true
            expected: a column name
      - name: control_arm
        data_type: varchar
        description: The name of the control (untreated) arm.
        config:
          meta:
            default: holdout
            is_required: true
            expected: the name of an arm
      - name: strata_column
        data_type: varchar
        description: >-
          The column of `campaigns` that holds the randomization stratum, if arm shares differ by
          stratum.
        config:
          meta:
            default: null
      - name: campaigns_id_column
        data_type: varchar
        description: The id column of `campaigns`, if it is not `customer_id_column`.
        config:
          meta:
            default: null
      - name: campaigns_label_column
        data_type: varchar
        description: The label column of `campaigns`, if it is not `label_column`.
        config:
          meta:
            default: null
      - name: suppress_id_column
        data_type: varchar
        description: The id column of `suppress`, if it is not `customer_id_column`.
        config:
          meta:
            default: null
      - name: date_format
        data_type: varchar
        description: The date format, such as `%d/%m/%Y`. Needed only where dates are ambiguous.
        config:
          meta:
            section: Files
            default: null
            check: >-
              regexp_matches(date_format, '%-?[Yy]') and not regexp_matches(date_format,
              '%([^-YymdbBHIMSpfgaA]|-[^mdHIMS]|$)')
            expected: a format such as %d/%m/%Y, with a year and no time zone
      - name: decimal_separator
        data_type: varchar
        description: >-
          `.` or `,`. Needed only where numbers are ambiguous.
        config:
          meta:
            default: null
            check: decimal_separator in ('.', ',')
            expected: >-
              "." or ","
            on_spark: true
      - name: sheet
        data_type: varchar
        description: >-
          The sheet to read, in a workbook that has several. Only the command opens files.
        config:
          meta:
            default: null
      - name: encoding
        data_type: varchar
        description: >-
          The encoding of CSV and TSV files with no byte-order mark, such as `cp1252`. UTF-8 if unset.
        config:
          meta:
            default: null
      - name: column_names
        data_type: varchar[]
        description: >-
          The column names, in order, for any file that has that many columns and no header.
        config:
          meta:
            default: []
      - name: skip_bad_rows
        data_type: double
        description: >-
          The maximum share of invalid rows in a history input. They are dropped, and counted in a
          finding.
        config:
          meta:
            default: 0
            is_required: true
            check: skip_bad_rows >= 0 and skip_bad_rows < 1
            expected: a share such as 0.01
            on_spark: true
      - name: memory_limit
        data_type: varchar
        description: >-
          How much memory DuckDB may use before it spills to disk, such as `2GB`. The command's
          default is 5GB, or half the machine's if that is less. In your own dbt project, set it in
          the profile instead.
        config:
          meta:
            section: The machine, and the demo
            default: null
            check: regexp_full_match(memory_limit, '(?i)[\d.]+ ?[MGT]i?B')
            expected: a size such as 2GB
      - name: threads
        data_type: integer
        description: >-
          How many cores to use. By default, all. In your own dbt project, set it in the profile
          instead.
        config:
          meta:
            default: null
            check: threads between 1 and 4096
            expected: a whole number above 0
      - name: spill_folder
        data_type: varchar
        description: >-
          The directory to which DuckDB spills data that does not fit in memory. By default, beside
          the database. In your own dbt project, set it in the profile instead.
        config:
          meta:
            default: null
      - name: steps_apart
        data_type: boolean
        description: >-
          In your own dbt project, whether the `stg_` and `int_` models use a separate schema:
          churnline's schema name with the suffix `_steps`.
        config:
          meta:
            default: false
            is_required: true
            expected: true or false
      - name: demo_customers
        data_type: integer
        description: How many customers the simulated business has.
        config:
          meta:
            default: 3000
            is_required: true
            check: demo_customers > 0
            expected: a whole number above 0
