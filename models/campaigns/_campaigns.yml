models:
  - name: int_churnline__campaign_outcomes
    description: >-
      One row per campaign and customer, with the supplied label or, once the label window has
      closed, the label derived from the history.

  - name: int_churnline__trial_rows
    description: >-
      One row per measured campaign, treated arm, and customer in that arm or in the control.

  - name: int_churnline__campaign_strata
    description: >-
      One row per campaign, treated arm, stratum and risk quintile. `risk_band` 0 aggregates all
      quintiles.

  - name: churnline__campaigns
    description: One row per campaign, with whether it can be measured yet.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [campaign]}}
    columns:
      - &campaign
        name: campaign
        data_type: varchar
        description: "{{ doc('churnline_campaign') }}"
      - &scenario
        name: scenario
        data_type: varchar
        description: "{{ doc('churnline_campaign_scenario') }}"
      - name: launched_on
        data_type: date
        description: The prediction date of its list.
      - name: label_until
        data_type: date
        description: The day after its label window.
      - name: customers
        data_type: bigint
        description: Customers listed, in all arms, except `repeat_contacts`.
      - &control_customers
        name: control_customers
        data_type: bigint
        description: "{{ doc('churnline_control_customers') }}"
      - name: outcomes
        data_type: bigint
        description: Customers whose outcome is known.
      - name: holdout_share
        data_type: double
        description: The intended holdout share, if the input has it.
      - name: arms
        data_type: bigint
        description: The number of arms, including the control.
      - name: status
        data_type: varchar
        description: >-
          `open` until 95% of outcomes are final. Then `measured`, or `one_arm` if it lacks a
          control or a treated arm.
      - name: repeat_contacts
        data_type: bigint
        description: >-
          Listed customers whose label window in an earlier campaign was still open. They are
          measured only in that campaign.

  - name: churnline__campaign_effects
    description: One row per measured campaign and treated arm, by intention to treat.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [campaign, scenario, arm]}}
    columns:
      - *campaign
      - &arm
        name: arm
        data_type: varchar
        description: "{{ doc('churnline_arm') }}"
      - *scenario
      - &treated_customers
        name: treated_customers
        data_type: bigint
        description: "{{ doc('churnline_treated_customers') }}"
      - *control_customers
      - &treated_churn_rate
        name: treated_churn_rate
        data_type: double
        description: "{{ doc('churnline_treated_churn_rate') }}"
      - &control_churn_rate
        name: control_churn_rate
        data_type: double
        description: "{{ doc('churnline_control_churn_rate') }}"
      - &churn_reduction
        name: churn_reduction
        data_type: double
        description: "{{ doc('churnline_churn_reduction') }}"
      - &churn_reduction_low
        name: churn_reduction_low
        data_type: double
        description: "{{ doc('churnline_churn_reduction_low') }}"
      - &churn_reduction_high
        name: churn_reduction_high
        data_type: double
        description: "{{ doc('churnline_churn_reduction_high') }}"
      - &is_inconclusive
        name: is_inconclusive
        data_type: boolean
        description: "{{ doc('churnline_is_inconclusive') }}"
      - &save_rate
        name: save_rate
        data_type: double
        description: "{{ doc('churnline_save_rate') }}"
      - &save_rate_low
        name: save_rate_low
        data_type: double
        description: "{{ doc('churnline_save_rate_low') }}"
      - &save_rate_high
        name: save_rate_high
        data_type: double
        description: "{{ doc('churnline_save_rate_high') }}"
      - &net_saving
        name: net_saving
        data_type: double
        description: "{{ doc('churnline_net_saving') }}"
      - &net_saving_low
        name: net_saving_low
        data_type: double
        description: "{{ doc('churnline_net_saving_low') }}"
      - &net_saving_high
        name: net_saving_high
        data_type: double
        description: "{{ doc('churnline_net_saving_high') }}"
      - &reach_rate
        name: reach_rate
        data_type: double
        description: The share of treated customers who were reached. NULL without a call log.
      - &churn_reduction_reached
        name: churn_reduction_reached
        data_type: double
        description: The reduction in the churn rate of the customers who were reached.
      - &churn_reduction_reached_low
        name: churn_reduction_reached_low
        data_type: double
        description: The lower bound of its 95% interval.
      - &churn_reduction_reached_high
        name: churn_reduction_reached_high
        data_type: double
        description: The upper bound of its 95% interval.

  - name: churnline__pooled_effects
    description: One row per scenario and treated arm, over all its measured campaigns.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, arm]}}
    columns:
      - *scenario
      - *arm
      - &campaigns
        name: campaigns
        data_type: bigint
        description: "{{ doc('churnline_campaigns') }}"
      - *treated_customers
      - *control_customers
      - *treated_churn_rate
      - *control_churn_rate
      - *churn_reduction
      - *churn_reduction_low
      - *churn_reduction_high
      - *is_inconclusive
      - *save_rate
      - *save_rate_low
      - *save_rate_high
      - *net_saving
      - *net_saving_low
      - *net_saving_high
      - *reach_rate
      - *churn_reduction_reached
      - *churn_reduction_reached_low
      - *churn_reduction_reached_high

  - name: churnline__effects_by_risk
    description: The pooled effects by risk quintile, for campaigns that have a `probability`.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, arm, risk_band]}}
    columns:
      - *scenario
      - *arm
      - name: risk_band
        data_type: integer
        description: The quintile of `probability` within the campaign, from 1 (lowest) to 5.
      - *campaigns
      - *treated_customers
      - *control_customers
      - *treated_churn_rate
      - *control_churn_rate
      - *churn_reduction
      - *churn_reduction_low
      - *churn_reduction_high
      - *is_inconclusive
      - *save_rate
      - *save_rate_low
      - *save_rate_high
      - *net_saving
      - *net_saving_low
      - *net_saving_high
      - *reach_rate
      - *churn_reduction_reached
      - *churn_reduction_reached_low
      - *churn_reduction_reached_high

  - name: int_churnline__arm_balance
    description: >-
      One row per covariate in `campaigns`, with whether it is balanced across arms. Raises an error
      if assignment shares differ by group in a way that confounds the effect.

  - name: int_churnline__offers
    description: >-
      One row per scenario and treated arm, with the measured save rate, its variance, and the range
      of churn probabilities that the campaigns covered.

  - name: int_churnline__campaign_checks
    description: >-
      One row per campaign, with its checks for sample ratio mismatch, differential attrition and
      early labels. Only a valid campaign sets a save rate or an uplift model.

  - name: stg_churnline__contacts_profile
    description: One row per raw column of `stg_churnline__contacts`, with its parse options.

  - name: stg_churnline__contacts
    description: >-
      The `contacts` input, one row per attempt. `campaign` is NULL for a call that belongs to none.

  - name: int_churnline__attempts
    description: One row per campaign and customer with a logged attempt.

  - name: int_churnline__reach
    description: >-
      One row per scenario whose campaigns have been worked, with the shares attempted and reached.

  - name: churnline__campaign_progress
    description: One row per campaign and arm, with what is known so far.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [campaign, arm]}}
    columns:
      - name: campaign
        data_type: varchar
        description: "{{ doc('churnline_campaign') }}"
      - name: arm
        data_type: varchar
        description: The assigned arm.
      - name: is_interim
        data_type: boolean
        description: >-
          Whether the campaign is open. If so, the counts will change, and are no estimate of its
          effect.
      - name: is_control
        data_type: boolean
        description: Whether the arm is the control.
      - name: customers
        data_type: bigint
        description: Customers in the arm, except repeat contacts.
      - name: churned
        data_type: bigint
        description: Those known to have churned.
      - name: stayed
        data_type: bigint
        description: Those known to have stayed.
      - name: churned_share
        data_type: double
        description: >-
          `churned` as a share of `customers`.
      - name: attempted
        data_type: bigint
        description: Those with a logged attempt. NULL if the campaign has no call log.
      - name: reached
        data_type: bigint
        description: Those who were reached. NULL if the campaign has no call log.

  - name: churnline__programme_total
    description: One row, with what all measured campaigns spent and saved.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [campaigns]}}
    columns:
      - name: campaigns
        data_type: bigint
        description: The measured campaigns that have costs.
      - name: contacts
        data_type: bigint
        description: Their treated customers with an outcome.
      - name: spend
        data_type: double
        description: What their contacts and incentives cost.
      - name: net_saving
        data_type: double
        description: >-
          Their saving against their holdouts, net of that spend. NULL until one is measured.
      - name: net_saving_low
        data_type: double
        description: The lower bound of its 95% interval.
      - name: net_saving_high
        data_type: double
        description: The upper bound of its 95% interval.
      - name: open_campaigns
        data_type: bigint
        description: The campaigns that are still open, which the other columns leave out.
      - name: open_spend
        data_type: double
        description: The contact cost of their lists.
