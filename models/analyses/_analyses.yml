models:
  - name: int_churnline__ranking_metrics
    description: One row per score set and split, with its discrimination and calibration metrics.

  - name: churnline__model_metrics
    description: One row per split, with the discrimination and calibration metrics of the scores.
    config: &public
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [split]}}
    columns:
      - &split
        name: split
        data_type: varchar
        description: "{{ doc('churnline_split') }}"
      - &is_reporting_split
        name: is_reporting_split
        data_type: boolean
        description: "{{ doc('churnline_is_reporting_split') }}"
      - &scored_rows
        name: scored_rows
        data_type: bigint
        description: "{{ doc('churnline_scored_rows') }}"
      - &churners
        name: churners
        data_type: bigint
        description: "{{ doc('churnline_churners') }}"
      - &churn_rate
        name: churn_rate
        data_type: double
        description: "{{ doc('churnline_churn_rate') }}"
      - &roc_auc
        name: roc_auc
        data_type: double
        description: "{{ doc('churnline_roc_auc') }}"
      - &average_precision
        name: average_precision
        data_type: double
        description: "{{ doc('churnline_average_precision') }}"
      - &top_decile_lift
        name: top_decile_lift
        data_type: double
        description: "{{ doc('churnline_top_decile_lift') }}"
      - &brier_score
        name: brier_score
        data_type: double
        description: "{{ doc('churnline_brier_score') }}"
      - name: calibrated_brier_score
        data_type: double
        description: >-
          The Brier score of `probability`. On validation it is cross-fitted, so each row is out of
          sample.
      - name: mean_probability
        data_type: double
        description: The mean calibrated probability, for comparison with `churn_rate`.

  - name: churnline__new_customer_metrics
    description: >-
      The test metrics, grouped by whether the customer was in the training set. At most two rows.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [is_new_to_model]}}
    columns:
      - name: is_new_to_model
        data_type: boolean
        description: True for test customers who have no training row.
      - *scored_rows
      - *churners
      - *churn_rate
      - *roc_auc
      - *average_precision
      - *top_decile_lift
      - *brier_score

  - name: churnline__calibration_bins
    description: >-
      A reliability diagram: one row per stage, binning, split and non-empty bin. Calibrated bins on
      validation are cross-fitted.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [stage, binning, split, bin]}}
    columns:
      - name: stage
        data_type: varchar
        description: >-
          `raw` for the score, where it lies between 0 and 1, or `calibrated` for `probability`.
      - name: binning
        data_type: varchar
        description: >-
          `equal_width` or `equal_count`.
      - *split
      - *is_reporting_split
      - name: bin
        data_type: integer
        description: The bin's number, from 1 for the lowest.
      - *scored_rows
      - *churners
      - name: mean_prediction
        data_type: double
        description: The mean score or probability in the bin.
      - *churn_rate
      - name: churn_rate_low
        data_type: double
        description: The lower bound of a 95% Wilson interval for the churn rate.
      - name: churn_rate_high
        data_type: double
        description: The upper bound of that interval.

  - name: churnline__curve_points
    description: >-
      One row per split and point of the downsampled curve, for ROC, precision-recall and gains
      charts.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [split, cutoff]}}
    columns:
      - *split
      - *is_reporting_split
      - name: cutoff
        data_type: double
        description: "{{ doc('churnline_cutoff') }}"
      - name: flagged_share
        data_type: double
        description: "{{ doc('churnline_flagged_share') }}"
      - name: false_positive_rate
        data_type: double
        description: The share of non-churners who are flagged.
      - name: recall
        data_type: double
        description: "{{ doc('churnline_recall') }}"
      - name: precision
        data_type: double
        description: "{{ doc('churnline_precision') }}"

  - name: churnline__deciles
    description: One row per split and score decile.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [split, decile]}}
    columns:
      - *split
      - *is_reporting_split
      - name: decile
        data_type: bigint
        description: 1 is the decile with the highest scores.
      - name: cutoff
        data_type: double
        description: The lowest score in the decile.
      - *churn_rate
      - name: lift
        data_type: double
        description: The decile's churn rate divided by the overall churn rate.
      - name: gain
        data_type: double
        description: The share of all churners who are in this decile or a higher one.
      - name: cumulative_lift
        data_type: double
        description: The lift of this decile and the higher ones together.
