models:
  - name: int_churnline__calibration
    description: >-
      One row per step of the monotonic calibration curve from score to probability, fitted on
      validation.

  - name: int_churnline__bins
    description: >-
      One row per score set and interval of validation scores. Each bin gets one probability.

  - name: int_churnline__bucket_bin_counts
    description: One row per score set, split, hash bucket and non-empty bin.

  - name: int_churnline__bootstrap_weights
    description: >-
      The weight of each hash bucket in each replicate. Replicate 0 is the original sample, -1 to -5
      each leave out one fold, and 1 to 200 are cluster bootstrap resamples.

  - name: int_churnline__calibrated_counts
    description: >-
      One row per score set, split and probability. Each probability comes from a curve fitted
      without those rows.

  - name: churnline__scores
    description: >-
      One row per customer and prediction date. Training-only and unused rows may have no score.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [customer_id, prediction_date]}}
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('churnline_customer_id') }}"
      - name: prediction_date
        data_type: date
        description: "{{ doc('churnline_prediction_date') }}"
      - name: split
        data_type: varchar
        description: "{{ doc('churnline_split') }}"
      - name: is_reporting_split
        data_type: boolean
        description: "{{ doc('churnline_is_reporting_split') }}"
      - name: score
        data_type: double
        description: "{{ doc('churnline_score') }}"
      - name: probability
        data_type: double
        description: "{{ doc('churnline_probability') }}"
      - name: is_churned
        data_type: boolean
        description: "{{ doc('churnline_is_churned') }}"
      - name: customer_value
        data_type: double
        description: >-
          The value in your data. Otherwise the estimate from a `margin` as of the date, if all
          scenarios agree on it.
      - name: segment
        data_type: varchar
        description: "{{ doc('churnline_segment') }}"
      - name: weight
        data_type: integer
        description: >-
          The frequency weight of the row. It is 1, except that a campaign's holdout customer also
          represents contacted customers, whose rows are `unused`.

  - name: int_churnline__outcomes
    description: >-
      Outcome counts per day, renewal state and calibration step. Includes every label whose window
      has closed, with a score from a model fitted without that customer.

  - name: int_churnline__live_curve
    description: >-
      The calibration curve for live rows, mapped to the live model's score scale and adjusted to
      the base rate of the latest closed labels. Each `_reach` column is the probability of
      surviving the gap window in that renewal state. `error` is in log-odds.

  - name: int_churnline__live_scores
    description: >-
      One row per live customer, with the probability of surviving the gap window and then churning
      in the label window.

  - name: int_churnline__open_outcomes
    description: >-
      One row per prediction date with an open label window and calibration step, with the churn so
      far and the share of a window's churn that is usually known by then. Empty without
      subscriptions.
