models:
  - name: int_churnline__survival_rows
    description: >-
      The input rows and features of the survival models. Built only with the analysis `survival`.

  - name: churnline__survival_curve
    description: >-
      The Kaplan-Meier curve: one row per duration, overall and for each segment. Empty for a panel,
      and for `customers` with no `duration_column`.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [segment, days]}}
    columns:
      - name: segment
        data_type: varchar
        description: The segment at the start of the episode, or NULL for the overall curve.
      - name: days
        data_type: double
        description: Days since the start of the episode.
      - name: at_risk
        data_type: bigint
        description: The number of episodes observed for at least `days`.
      - name: churners
        data_type: bigint
        description: The number of episodes that ended in churn at `days`.
      - name: survival
        data_type: double
        description: The probability of surviving longer than `days`.
      - name: survival_low
        data_type: double
        description: The lower bound of its 95% interval.
      - name: survival_high
        data_type: double
        description: The upper bound.

  - name: churnline__survival_models
    description: One row per model of time to churn, with the analysis `survival`.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [model]}}
    columns:
      - name: model
        data_type: varchar
        description: >-
          `cox` or `survival_forest`.
      - name: training_concordance
        data_type: double
        description: >-
          The concordance index on training rows: the share of pairs in which the earlier churner
          has the higher risk. A random model gives 0.5.
      - name: held_out_concordance
        data_type: double
        description: The concordance index on held-out customers.
      - name: is_best
        data_type: boolean
        description: True for the model with the higher held-out concordance.

  - name: churnline__survival_chances
    description: >-
      One row per live customer and survival model. A probability is NULL if its horizon exceeds the
      longest observed duration.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [customer_id, model]}}
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('churnline_customer_id') }}"
      - name: model
        data_type: varchar
        description: >-
          `cox` or `survival_forest`.
      - name: is_best
        data_type: boolean
        description: True for the model with the higher held-out concordance.
      - name: stay_30_days
        data_type: double
        description: The probability of still being a customer in 30 days.
      - name: stay_90_days
        data_type: double
        description: The probability of still being a customer in 90 days.
      - name: stay_365_days
        data_type: double
        description: The probability of still being a customer in 365 days.
