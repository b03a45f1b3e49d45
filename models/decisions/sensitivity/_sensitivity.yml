models:
  - name: churnline__sensitivity
    description: >-
      One row per scenario with cost parameters, parameter and value. One parameter varies at a
      time, the cutoff is reselected with the recommended policy, and limits are ignored.
    config: &public
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, lever, lever_value]}}
    columns:
      - &scenario
        name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - name: lever
        data_type: varchar
        description: >-
          The cost parameter that varies, which is `customer_value`, `contact_cost` or `save_rate`.
      - name: lever_value
        data_type: double
        description: The value of that parameter.
      - name: is_assumed
        data_type: boolean
        description: Whether `lever_value` is the value in the scenario.
      - name: cost_ratio
        data_type: double
        description: "{{ doc('churnline_cost_ratio') }}"
      - &cutoff
        name: cutoff
        data_type: double
        description: "{{ doc('churnline_cutoff') }}"
      - &flagged_share
        name: flagged_share
        data_type: double
        description: "{{ doc('churnline_flagged_share') }}"
      - name: net_saving_per_customer
        data_type: double
        description: "{{ doc('churnline_net_saving_per_customer') }}"

  - name: churnline__break_even_levers
    description: >-
      One row per scenario with cost parameters, with the parameter values at which the campaign
      breaks even.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario]}}
    columns:
      - *scenario
      - name: save_rate
        data_type: double
        description: The scenario's own save rate.
      - name: contact_cost
        data_type: double
        description: The scenario's own contact cost.
      - name: break_even_save_rate
        data_type: double
        description: >-
          Below this rate, the recommended cutoff loses money on the reporting split. NULL if it
          flags no churner.
      - name: break_even_contact_cost
        data_type: double
        description: Above this cost, the recommended cutoff loses money on the reporting split.
      - name: any_cutoff_save_rate
        data_type: double
        description: Below this rate, the recommendation is to contact nobody.
      - name: any_cutoff_contact_cost
        data_type: double
        description: Above this cost, the recommendation is to contact nobody.

  - name: churnline__expected_profit
    description: >-
      One row per scenario with cost parameters and split. Profit is the saving against contacting
      nobody at the best cutoff for that split, so it evaluates the scores and is optimistic as a
      forecast.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, split]}}
    columns:
      - *scenario
      - &split
        name: split
        data_type: varchar
        description: "{{ doc('churnline_split') }}"
      - &is_reporting_split
        name: is_reporting_split
        data_type: boolean
        description: "{{ doc('churnline_is_reporting_split') }}"
      - name: max_profit_per_customer
        data_type: double
        description: The maximum profit (MPC) at the scenario's save rate.
      - name: expected_max_profit_per_customer
        data_type: double
        description: >-
          The expected maximum profit (EMPC), when the save rate has a Beta distribution set by
          `save_rate_certainty`.

  - name: churnline__net_benefit
    description: >-
      One row per threshold probability and split: a decision curve. Contacting nobody has a net
      benefit of 0.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [threshold, split]}}
    columns:
      - name: threshold
        data_type: double
        description: >-
          The churn probability above which contact is profitable, `1 / (1 + cost_ratio)`.
      - *split
      - *is_reporting_split
      - *cutoff
      - name: net_benefit
        data_type: double
        description: >-
          True positives per customer, minus false positives per customer weighted by the odds of
          `threshold`.
      - name: net_benefit_of_everybody
        data_type: double
        description: The net benefit of contacting everybody.

  - name: churnline__value_policies
    description: >-
      One row per scenario with cost parameters, policy and split, priced with per-customer values.
      `by_value` contacts every customer with a positive expected saving, in descending order of
      saving under a size limit. Empty if there is no `value_column`.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, policy, split]}}
    columns:
      - *scenario
      - name: policy
        data_type: varchar
        description: "{{ doc('churnline_policy') }}"
      - *split
      - *is_reporting_split
      - name: flagged
        data_type: bigint
        description: "{{ doc('churnline_flagged') }}"
      - *flagged_share
      - name: total_cost
        data_type: double
        description: >-
          The cost of contacts, offers and lost customers, with per-customer values. A null value
          defaults to the scenario's `customer_value`.
      - name: cost_per_customer
        data_type: double
        description: "{{ doc('churnline_cost_per_customer') }}"
