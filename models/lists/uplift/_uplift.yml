models:
  - name: int_churnline__uplift_rows
    description: >-
      The input of the uplift model: each offer's trial rows, and the live customers if they have
      the trial's features. An offer is a scenario and an arm.

  - name: int_churnline__uplift_trials
    description: >-
      One row per offer and customer of its trial, with the predicted and the observed uplift.

  - name: int_churnline__offer_prices
    description: One row per scenario and offer, with the cost parameters that apply.

  - name: int_churnline__live_uplifts
    description: >-
      One row per scenario that lists by uplift and live customer within the trial's probability
      range, with the expected saving from the customer's predicted uplift.

  - name: churnline__uplift_curves
    description: >-
      With the analysis `uplift`: Qini and profit curves over a trial's customers for each targeting
      order, at steps of about 1%.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, arm, targeting, customers]}}
    columns:
      - name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - name: arm
        data_type: varchar
        description: "{{ doc('churnline_arm') }}"
      - name: targeting
        data_type: varchar
        description: >-
          The targeting order: `uplift`, `risk`, or `random`, which is a straight line between two
          rows.
      - name: customers
        data_type: bigint
        description: The cumulative number of the trial's customers in that order.
      - name: contacted_share
        data_type: double
        description: >-
          `customers` as a share of the trial.
      - name: qini
        data_type: double
        description: >-
          The Qini value: treated non-churners among those customers, minus control non-churners
          scaled to the treated count.
      - name: profit_per_customer
        data_type: double
        description: >-
          The profit from contacting those customers, divided by the trial's customer count.

  - name: churnline__uplift_policies
    description: >-
      With the analysis `uplift`: one row per scenario, arm and targeting policy, evaluated on
      held-out customers of the trial. Limits are not applied.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, arm, targeting]}}
    columns:
      - name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - name: arm
        data_type: varchar
        description: "{{ doc('churnline_arm') }}"
      - name: targeting
        data_type: varchar
        description: >-
          `uplift` or `risk`, which contact customers with a positive expected profit by that
          measure, or `everybody`.
      - name: contacted_share
        data_type: double
        description: The share of the trial that it would contact.
      - name: profit_per_customer
        data_type: double
        description: The profit over contacting nobody, per customer of the trial.
      - name: profit_per_customer_low
        data_type: double
        description: The lower bound of its 95% interval.
      - name: profit_per_customer_high
        data_type: double
        description: The upper bound.
      - name: gain_over_risk
        data_type: double
        description: Its profit minus that of targeting by risk.
      - name: gain_over_risk_low
        data_type: double
        description: The lower bound of that paired 95% interval.
      - name: gain_over_risk_high
        data_type: double
        description: The upper bound.
      - name: is_recommended
        data_type: boolean
        description: >-
          True for `uplift` if `profit_per_customer` and `gain_over_risk_low` are both positive.
