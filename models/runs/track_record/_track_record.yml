models:
  - name: int_churnline__live_profile
    description: >-
      One row per feature, with its mean, standard deviation and non-null share among live
      customers, for drift detection across runs.

  - name: int_churnline__past_outcomes
    description: One row per earlier run and sampled customer, with the outcome and its weight.

  - name: int_churnline__run_results
    description: >-
      One row per earlier run, with the expected and observed churn in the elapsed part of its label
      window.

  - name: churnline__score_history
    description: >-
      With `history`: one row per run and live customer, including the current run.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [run_id, customer_id]}}
    columns:
      - name: run_id
        data_type: varchar
        description: The time of the run, in UTC.
      - name: prediction_date
        data_type: date
        description: "{{ doc('churnline_prediction_date') }}"
      - name: customer_id
        data_type: varchar
        description: "{{ doc('churnline_customer_id') }}"
      - name: score
        data_type: double
        description: "{{ doc('churnline_score') }}"
      - name: probability
        data_type: double
        description: "{{ doc('churnline_probability') }}"
      - name: outcome
        data_type: varchar
        description: >-
          Once the window has closed: `churned`, `stayed`, `left_in_blackout` or `other_ending`.
      - name: is_churned
        data_type: boolean
        description: Whether `outcome` is `churned`, the event that `probability` predicts.

  - name: churnline__track_record
    description: >-
      With `history`: one row per earlier prediction date and scenario, with predicted and observed
      results.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [prediction_date, scenario]}}
    columns:
      - name: prediction_date
        data_type: date
        description: "{{ doc('churnline_prediction_date') }}"
      - name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - name: run_id
        data_type: varchar
        description: The latest run for that date.
      - name: model_id
        data_type: varchar
        description: The model that it used.
      - name: status
        data_type: varchar
        description: It is `closed` once the outcomes are final, and `open` until then.
      - name: live_customers
        data_type: bigint
        description: The number of live customers in that run.
      - name: predicted_churn
        data_type: double
        description: Their mean probability.
      - name: observed_churn
        data_type: double
        description: >-
          The share who churned in the label window. Holdouts are weighted to represent contacted
          customers.
      - name: observed_churn_error
        data_type: double
        description: Its standard error, which is larger if a few holdouts have large weights.
      - name: roc_auc
        data_type: double
        description: The ROC AUC of the scores against the final outcomes.
      - name: contacts
        data_type: bigint
        description: The size of the arm `contact`.
      - name: expected_saving
        data_type: double
        description: The expected saving that the run forecast.
      - name: expected_saving_low
        data_type: double
        description: The lower bound of its 90% interval.
      - name: expected_saving_high
        data_type: double
        description: The upper bound.
      - name: realised_saving
        data_type: double
        description: The saving of the list given the observed churn, at the save rate of that run.
      - name: realised_saving_error
        data_type: double
        description: Its standard error, from the Bernoulli variance of the outcomes.
      - name: is_save_rate_assumed
        data_type: boolean
        description: >-
          Whether the save rate behind `realised_saving` was assumed, not measured, for any row of
          the list.
      - name: measured_saving
        data_type: double
        description: >-
          If the list was launched: its saving measured against the holdout, independent of any save
          rate.
      - name: days_watched
        data_type: integer
        description: The number of observed days of the label window.
      - name: expected_so_far
        data_type: double
        description: >-
          The share expected to have churned within `days_watched`. With events alone, the share
          expected not to have returned yet.
      - name: observed_so_far
        data_type: double
        description: The observed value of that share.
      - name: roc_auc_so_far
        data_type: double
        description: The ROC AUC of the scores against the outcomes observed so far.
