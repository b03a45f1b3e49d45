models:
  - name: int_churnline__subscription_features
    description: >-
      One row per date and customer under contract, from the periods that started before the date.

  - name: int_churnline__attribute_features
    description: One row per cohort member who had a version of `attributes` on the date.

  - name: int_churnline__model_rows
    description: One row per cohort member, with every feature as a finite number or as text.

  - name: int_churnline__screening_sample
    description: One row per user-supplied feature and sampled train or validation row.

  - name: int_churnline__univariate_aucs
    description: One row per user-supplied feature, with its cross-validated univariate AUC.

  - name: int_churnline__label_means
    description: >-
      One row per feature that is a target encoding: each value equals the churn rate of the rows
      that have it.

  - name: churnline__features
    description: >-
      One row per customer and prediction date, with what was known at 00:00 on that date. The other
      columns depend on the inputs, so there is no contract; `churnline__feature_columns` lists
      them.
    config: {access: public}
    data_tests:
      - churnline.has_key: {arguments: {columns: [customer_id, prediction_date]}}
    columns:
      - name: customer_id
        data_type: string
        description: "{{ doc('churnline_customer_id') }}"
      - &prediction_date
        name: prediction_date
        data_type: date
        description: "{{ doc('churnline_prediction_date') }}"

  - name: churnline__feature_columns
    description: One row per column of `churnline__features`, with whether the model uses it.
    config: &public
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [feature]}}
    columns:
      - name: feature
        data_type: string
        description: The column's name.
      - name: input
        data_type: string
        description: The input that it comes from.
      - name: kind
        data_type: string
        description: >-
          The parsed type: `number`, `boolean`, `date` or `text`.
      - name: solo_auc
        data_type: double
        description: >-
          Its cross-validated univariate AUC, on rows outside test. NULL for features that churnline
          builds.
      - name: is_used
        data_type: boolean
        description: Whether the model uses it.
      - name: left_out_reason
        data_type: string
        description: >-
          `gives_label_away`, `only_leavers_have`, `recorded_late`, `holds_group_mean_label`,
          `looks_like_id`, `missing_when_live`, `unlike_when_live`, `skewed_when_live`,
          `feed_stopped`, `overwritten`, `grows_with_date` or `never_varies`. `keep_columns` overrides
          any of them.
      - name: description
        data_type: string
        description: A readable description. For a user-supplied column, its name.

  - name: churnline__input_coverage
    description: >-
      One row per prediction date and input, with the share of the cohort that the input covers.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [prediction_date, input]}}
    columns:
      - *prediction_date
      - name: input
        data_type: string
        description: The input's name.
      - name: customers
        data_type: bigint
        description: The size of the cohort.
      - name: covered_customers
        data_type: bigint
        description: >-
          How many have a row that applies on the date or, for events, any activity before it.
      - name: covered_share
        data_type: double
        description: >-
          `covered_customers / customers`.
      - name: is_covered
        data_type: boolean
        description: >-
          False if `covered_share` is at most 80% of its maximum over all dates, or if the event log
          does not span the feature window.

  - name: int_churnline__folds
    description: >-
      The split assignments stored in `int_churnline__feature_rows`, with the value and segment as
      of the prediction date.

  - name: int_churnline__churner_only_values
    description: >-
      One row per user-supplied feature with a value that almost no non-churner has. If live
      customers lack it too, it was written at churn. `verdict` is NULL if there are too few live
      rows to decide.

  - name: int_churnline__feature_rows
    description: >-
      One row per cohort member that a build reads, with its split and every feature. For a large
      event log, these are the sampled customers and the test and live dates.

  - name: int_churnline__feature_catalogue
    description: >-
      One row per feature that the inputs provide, with its source, its description and its reason
      templates. Includes the features in `exclude_columns`.

  - name: int_churnline__stopped_features
    description: The features that aggregate an event type with an ongoing outage.

  - name: int_churnline__cohort_features
    description: >-
      One row per cohort member, with its split and every feature. A view, since a build reads only
      a sample of a large event log.

  - name: int_churnline__unscored_rows
    description: >-
      The cohort members outside the sample of a large event log, who get no features or score.
