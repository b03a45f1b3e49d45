models:
  - name: churnline__backtest
    description: >-
      One row per scenario and date, with the analysis `backtest`: a rolling-origin evaluation of
      the chosen algorithm, with the model and cutoff fitted on the label windows closed by that
      date. Limits are not applied.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, prediction_date]}}
    columns:
      - name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - name: prediction_date
        data_type: date
        description: "{{ doc('churnline_prediction_date') }}"
      - name: scored_rows
        data_type: bigint
        description: "{{ doc('churnline_scored_rows') }}"
      - name: churn_rate
        data_type: double
        description: "{{ doc('churnline_churn_rate') }}"
      - name: mean_probability
        data_type: double
        description: The mean calibrated probability, for comparison with `churn_rate`.
      - name: roc_auc
        data_type: double
        description: "{{ doc('churnline_roc_auc') }}"
      - name: average_precision
        data_type: double
        description: "{{ doc('churnline_average_precision') }}"
      - name: calibrated_brier_score
        data_type: double
        description: The mean squared error of the calibrated probabilities.
      - name: cutoff
        data_type: double
        description: "{{ doc('churnline_cutoff') }}"
      - name: cost_per_customer
        data_type: double
        description: "{{ doc('churnline_cost_per_customer') }}"
      - name: kept_since
        data_type: date
        description: >-
          The first date of the backtest. The `kept_` columns use its model and cutoff, frozen.
      - name: kept_roc_auc
        data_type: double
        description: The AUC of the frozen model on this date.
      - name: kept_cutoff
        data_type: double
        description: The cutoff of the frozen model.
      - name: extra_cost_per_customer
        data_type: double
        description: >-
          The cost of the frozen model and cutoff on this date, minus the cost after refitting.
      - name: extra_cost_per_customer_low
        data_type: double
        description: The lower bound of its paired 90% interval.
      - name: extra_cost_per_customer_high
        data_type: double
        description: The upper bound.

  - name: churnline__split_cutoffs
    description: >-
      One row per scenario, policy and repeat, with the analysis `splits`: the cutoff after a refit
      on another random split, evaluated on that split's test rows.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, policy, repeat]}}
    columns:
      - name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - name: policy
        data_type: varchar
        description: "{{ doc('churnline_policy') }}"
      - name: repeat
        data_type: integer
        description: The number of the split, from 1.
      - name: cutoff
        data_type: double
        description: "{{ doc('churnline_cutoff') }}"
      - name: flagged_share
        data_type: double
        description: "{{ doc('churnline_flagged_share') }}"
      - name: cost_per_customer
        data_type: double
        description: "{{ doc('churnline_cost_per_customer') }}"
      - name: roc_auc
        data_type: double
        description: "{{ doc('churnline_roc_auc') }}"

  - name: churnline__score_drift
    description: >-
      One row per decile of the validation scores, with its share of live customers. Empty if there
      are no live customers.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [band]}}
    columns:
      - name: band
        data_type: integer
        description: The decile, lowest scores first. Scores with equal probability share a band.
      - name: score_from
        data_type: double
        description: The lowest validation score in it.
      - name: validation_rows
        data_type: bigint
        description: Validation rows in it.
      - name: live_rows
        data_type: bigint
        description: Live customers in it.
      - name: validation_share
        data_type: double
        description: Its share of validation.
      - name: live_share
        data_type: double
        description: Its share of live customers.
      - name: stability_index
        data_type: double
        description: >-
          Its term of the population stability index (PSI). A sum above 0.25 is a large shift.
