models:
  - name: stg_churnline__costs
    description: >-
      The `costs` input or else the default costs. One row per scenario, as a cost matrix or as cost
      parameters.

  - name: churnline__scenarios
    description: >-
      One row per cost scenario, with its cost matrix. A misclassification costs more than the
      correct decision, except that cost parameters may give a `cost_ratio` of 0 or less.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario]}}
    columns:
      - name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - name: cost_fn
        data_type: double
        description: "{{ doc('churnline_cost_fn') }}"
      - name: cost_fp
        data_type: double
        description: "{{ doc('churnline_cost_fp') }}"
      - name: cost_tp
        data_type: double
        description: "{{ doc('churnline_cost_tp') }}"
      - name: cost_tn
        data_type: double
        description: "{{ doc('churnline_cost_tn') }}"
      - name: customer_value
        data_type: double
        description: The cost of losing a customer. NULL if the scenario was given as a cost matrix.
      - name: contact_cost
        data_type: double
        description: The cost of contacting one customer.
      - name: save_rate
        data_type: double
        description: >-
          The share of contacted churners who are retained. A measured rate is shrunk toward the
          assumed rate, with a prior strength of `save_rate_certainty`.
      - name: incentive_cost
        data_type: double
        description: The cost of the offer when it is accepted.
      - name: max_flagged_share
        data_type: double
        description: A limit on the share of customers flagged.
      - name: max_flagged
        data_type: double
        description: A limit on the number flagged in one campaign.
      - name: budget
        data_type: double
        description: A limit on the number flagged in one campaign times `cost_fp`.
      - name: min_recall
        data_type: double
        description: The minimum share of churners to flag.
      - name: min_precision
        data_type: double
        description: The minimum share of flagged customers who are churners.
      - name: measured_from
        data_type: varchar
        description: >-
          For a scenario with a measured save rate, the assumed scenario that supplies its other
          costs.
      - name: measured_arm
        data_type: varchar
        description: The treated arm on which it was measured.
      - name: is_inconclusive
        data_type: boolean
        description: >-
          Whether the 95% interval of the measured effect contains zero. NULL for an assumed
          scenario.
      - name: cost_ratio
        data_type: double
        description: "{{ doc('churnline_cost_ratio') }}"
      - name: max_contacts
        data_type: double
        description: >-
          The maximum number of contacts that `max_flagged` and `budget` allow in one campaign.
      - name: save_rate_error
        data_type: double
        description: >-
          The standard error of `save_rate`, from `save_rate_certainty` and any campaigns.
      - name: tried_risk_from
        data_type: double
        description: >-
          The lowest probability that its campaigns covered. Below it, the list uses the assumed
          save rate.
      - name: tried_risk_to
        data_type: double
        description: >-
          The highest probability that its campaigns covered. Above it, the list uses the assumed
          save rate.
      - name: margin
        data_type: double
        description: >-
          The share of revenue that is profit. With it, each customer's value is estimated.
      - name: lost_share
        data_type: double
        description: >-
          The mean share of customer value lost at churn, by which `customer_value` was scaled. It
          is 1 unless `contraction_share` is set.
      - name: plan
        data_type: varchar
        description: The plan in which this is one of the offers.
      - name: plan_budget
        data_type: double
        description: The maximum total spend on the offers of that plan.
      - name: max_flagged_per_owner
        data_type: double
        description: Each owner's capacity in one campaign.
      - name: attempt_rate
        data_type: double
        description: The share of past contacts with a logged attempt. NULL without `contacts`.
      - name: reach_rate
        data_type: double
        description: >-
          The share of past contacts who were reached, by which the list scales `save_rate`. NULL
          without `contacts`.

  - name: stg_churnline__costs_profile
    description: One row per raw column of `stg_churnline__costs`, with its parse options.

unit_tests:
  - name: churnline_cost_parameters_convert_to_cost_matrix_and_ratio
    description: >-
      With contact_cost 5, save_rate 0.25 and customer_value 200, cost_tp is 155. A true positive
      saves 45, so cost_ratio is 9.
    model: churnline__scenarios
    config:
      enabled: "{{ (project_name == 'churnline') | as_bool }}"
    overrides:
      macros:
        churnline.has_campaigns: false
        churnline.may_estimate_values: false
        churnline.has_lost_shares: false
        churnline.has_contacts: false
    given:
      - input: ref('stg_churnline__settings')
        rows:
          - {save_rate_certainty: 20}
      - input: ref('stg_churnline__costs')
        rows:
          - {scenario: call, customer_value: 200, contact_cost: 5, save_rate: 0.25, budget: 52}
          - {scenario: matrix, cost_fn: 6, cost_fp: 2}
    expect:
      rows:
        - {scenario: call, cost_fn: 200, cost_fp: 5, cost_tp: 155, cost_ratio: 9, max_contacts: 10}
        - {scenario: matrix, cost_fn: 6, cost_fp: 2, cost_tp: 0, cost_ratio: 3, max_contacts: null}
