models:
  - name: int_churnline__snapshot_dates
    description: >-
      One row per prediction date that is excluded because `attributes` covers too few of its
      customers.

  - name: int_churnline__split_dates
    description: >-
      One row per prediction date that has a cohort, with flags relative to the test date.

  - name: int_churnline__dated_splits
    description: >-
      One row per cohort member. The latest labelled date is test, and labels still open then are
      purged.

  - name: int_churnline__undated_splits
    description: >-
      One row per customer. Test is a stratified 20% sample, unless the input has a split.

  - name: int_churnline__weights
    description: >-
      One row per labelled row in a campaign, or per labelled row if `churn_rate` is set, with its
      integer sample weight. `was_contacted` is NULL if the row is in no campaign.

  - name: int_churnline__roles
    description: >-
      One row per cohort member, whose role is the split unless a campaign contacted them.

  - name: int_churnline__customer_folds
    description: One row per customer who is in a cohort, with the fold that all their rows share.

  - name: int_churnline__split_assignments
    description: >-
      One row per cohort member, with its final split, its fold, and which models train on it.

  - name: churnline__cohorts
    description: One row per customer and prediction date, with the label and the split.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [customer_id, prediction_date]}}
    columns:
      - name: customer_id
        data_type: string
        description: "{{ doc('churnline_customer_id') }}"
      - name: prediction_date
        data_type: date
        description: "{{ doc('churnline_prediction_date') }}"
      - name: is_churned
        data_type: boolean
        description: "{{ doc('churnline_is_churned') }}"
      - name: split
        data_type: string
        description: "{{ doc('churnline_split') }}"
      - name: unused_reason
        data_type: string
        description: >-
          Why the split is `unused`. Each reason is a column of `churnline__cohort_audit`.

  - name: churnline__cohort_audit
    description: >-
      One row per prediction date, accounting for every customer. `customers_seen` is `already_left
      + gave_notice + on_trial + paused + entered`, and `entered` is the sum of the twelve columns
      after it and `other_ending`.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [prediction_date]}}
      - churnline.holds:
          name: churnline_cohort_audit_adds_up
          arguments:
            condition: >-
              customers_seen = already_left + gave_notice + on_trial + paused + entered
              and entered = window_open + left_in_blackout + not_covered + purged + kept_apart
              + set_aside + too_old + contacted + train + validation + test + live + other_ending
    columns:
      - name: prediction_date
        data_type: date
        description: "{{ doc('churnline_prediction_date') }}"
      - name: customers_seen
        data_type: bigint
        description: Customers with a subscription or, without that input, activity before the date.
      - name: already_left
        data_type: bigint
        description: >-
          Not in the cohort, because their subscription had ended or they had been inactive for
          `label_days`.
      - name: gave_notice
        data_type: bigint
        description: Not in the cohort, because they had given notice.
      - name: on_trial
        data_type: bigint
        description: Not in the cohort, because they were on trial.
      - name: entered
        data_type: bigint
        description: The size of the cohort.
      - name: window_open
        data_type: bigint
        description: Unused, because the outcome is not known yet.
      - name: left_in_blackout
        data_type: bigint
        description: >-
          Unused, because they churned in the gap window, before a campaign could reach them.
      - name: not_covered
        data_type: bigint
        description: Unused, because the event log does not span the date's windows.
      - name: purged
        data_type: bigint
        description: >-
          Used only to train the live model, because the label was still open on the test date.
      - name: kept_apart
        data_type: bigint
        description: Used only to train the live model, because of `separate_customers`.
      - name: set_aside
        data_type: bigint
        description: Marked `unused` in the input.
      - name: too_old
        data_type: bigint
        description: Before `train_window_days`.
      - name: contacted
        data_type: bigint
        description: Treated by a campaign, so their label does not show the untreated outcome.
      - name: train
        data_type: bigint
        description: Used for training, and not scored.
      - name: validation
        data_type: bigint
        description: Scored by a model that was not trained on them. Cutoffs are chosen on these.
      - name: test
        data_type: bigint
        description: Scored and reported.
      - name: live
        data_type: bigint
        description: Scored, with the outcome not yet known.
      - name: labelled
        data_type: bigint
        description: How many of the cohort have a label.
      - name: churners
        data_type: bigint
        description: "{{ doc('churnline_churners') }}"
      - name: churn_rate
        data_type: double
        description: "{{ doc('churnline_churn_rate') }}"
      - name: paused
        data_type: bigint
        description: Not in the cohort, because they were paused.
      - name: other_ending
        data_type: bigint
        description: Unused, because their end reason is not in `churn_reasons`.

  - name: int_churnline__cohort_dates
    description: >-
      One row per prediction date that has a cohort, with its label counts. A date is excluded if
      survivorship bias or a migration removed its churners.
