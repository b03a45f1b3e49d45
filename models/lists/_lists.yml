models:
  - name: stg_churnline__suppress
    description: The `suppress` input, one row per id. Rows with no id are counted under NULL.

  - name: int_churnline__list_cutoffs
    description: >-
      One row per scenario with `min_recall` or `min_precision`, with the cutoffs that satisfy them.

  - name: int_churnline__live_customers
    description: >-
      One row per customer on the latest live date, with the holdout assignment (`arm`) and any
      exclusion reason.

  - name: churnline__contact_list
    description: >-
      One row per scenario and live customer selected for contact, in descending priority. Never
      contact the arm `holdout`.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, customer_id]}}
    columns:
      - name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - name: rank
        data_type: bigint
        description: The position in the list, from 1.
      - name: customer_id
        data_type: varchar
        description: "{{ doc('churnline_customer_id') }}"
      - name: score
        data_type: double
        description: "{{ doc('churnline_score') }}"
      - name: probability
        data_type: double
        description: "{{ doc('churnline_probability') }}"
      - name: customer_value
        data_type: double
        description: The per-customer value, or else the scenario's default.
      - name: expected_saving
        data_type: double
        description: The expected saving from contacting this customer, net of the contact cost.
      - name: arm
        data_type: varchar
        description: >-
          The holdout assignment: `contact`, or `holdout` for the uncontacted control group. Limits
          count only `contact`.
      - name: prediction_date
        data_type: date
        description: The date of the list. For live customers with no date, the build date.
      - name: offer
        data_type: varchar
        description: >-
          The offer to make: the scenario's offer or, in a plan, the one allocated to this customer.
      - name: reasons
        data_type: varchar
        description: Up to three reasons for the score, strongest first. NULL for supplied scores.
      - name: is_new
        data_type: boolean
        description: >-
          Whether the customer was absent from this list on the previous date in `history`. NULL if
          there is no previous date.
      - name: has_risen
        data_type: boolean
        description: >-
          Whether `probability` has risen since that date by at least 50% and by at least 0.1.
      - name: owner
        data_type: varchar
        description: Who works the account, from `owner_column`. NULL if nobody does.
      - name: contact_deadline
        data_type: date
        description: >-
          The last day on which contact can matter: the day before a contract renews, or else the
          last day of the label window.

  - name: churnline__holdout_sizing
    description: >-
      Power analysis, one row per scenario with a list: the minimum detectable effect at 5%
      significance and 80% power, and the cost of the holdout.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario]}}
    columns:
      - name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - name: contacts
        data_type: bigint
        description: Customers in the arm `contact`.
      - name: holdouts
        data_type: bigint
        description: Customers in the arm `holdout`.
      - name: expected_churn_rate
        data_type: double
        description: The mean probability on the list.
      - name: detectable_churn_reduction
        data_type: double
        description: The minimum detectable absolute reduction in the churn rate.
      - name: detectable_save_rate
        data_type: double
        description: >-
          That reduction as a save rate. Above 1, no effect is detectable at this sample size.
      - name: assumed_save_rate
        data_type: double
        description: >-
          The probability-weighted mean save rate of the list. NULL if costs were given as a cost
          matrix.
      - name: holdouts_needed
        data_type: bigint
        description: >-
          The holdout size needed to detect `assumed_save_rate`. NULL if no split of this list has
          enough power.
      - name: campaigns_needed
        data_type: double
        description: >-
          The number of pooled campaigns of this size needed to detect `assumed_save_rate`.
      - name: holdout_cost
        data_type: double
        description: The expected saving forgone on the holdout.
      - name: needed_holdout_cost
        data_type: double
        description: The expected saving forgone on a holdout of size `holdouts_needed`.

  - name: int_churnline__suppressed
    description: >-
      One row per id in `suppress` and matching customer. `customer_id` is NULL if none matches.

  - name: int_churnline__list_rules
    description: >-
      One row per scenario, with its selection method (`contact_by`), capacity and cutoff
      constraints.

  - name: int_churnline__selected_contacts
    description: The contact list, with the spend and the error terms of each expected saving.

  - name: churnline__forecast
    description: >-
      One row per scenario, with the contact count, spend and expected saving of the current list.
      Amounts are for one campaign, and for the arm `contact`.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario]}}
    columns:
      - name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - name: prediction_date
        data_type: date
        description: The date of the list. NULL if there are no live customers.
      - name: contact_by
        data_type: varchar
        description: >-
          The selection method: `cutoff`, per-customer `value`, `uplift` or `plan`.
      - name: cutoff
        data_type: double
        description: >-
          The live cutoff, if `contact_by` is `cutoff` and the list is not empty. It is adjusted to
          the current base rate, so it may differ from the recommended cutoff.
      - name: live_customers
        data_type: bigint
        description: The number of live customers on that date, listed or not.
      - name: contacts
        data_type: bigint
        description: Customers in the arm `contact`.
      - name: holdouts
        data_type: bigint
        description: Customers in the arm `holdout`.
      - name: spend
        data_type: double
        description: >-
          The total cost if every contact takes the incentive. `budget` limits this amount.
      - name: expected_saving
        data_type: double
        description: The expected saving over contacting nobody, net of the contact cost.
      - name: expected_saving_low
        data_type: double
        description: >-
          The lower bound of its 90% interval, which includes the uncertainty of the base rate and
          of the save rate.
      - name: expected_saving_high
        data_type: double
        description: The upper bound.
      - name: label_from
        data_type: date
        description: The first day of the label window, set by `gap_days`.
      - name: label_until
        data_type: date
        description: The exclusive end of the label window, set by `label_days`.

  - name: int_churnline__priced_contacts
    description: One row per scenario and eligible customer, with the expected saving from contact.

  - name: int_churnline__list_changes
    description: One row per row of the list, compared with the latest run of an earlier date.

  - name: stg_churnline__suppress_profile
    description: One row per raw column of `stg_churnline__suppress`, with its parse options.

  - name: int_churnline__launch_validation
    description: >-
      One row, under plain dbt without `churnline_campaigns`. Raises an error once a launched
      campaign affects labels, which must then be reweighted.

  - name: churnline__owner_forecast
    description: >-
      One row per scenario and owner, with their part of the list. Customers with no owner have a
      row too.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, owner]}}
    columns:
      - name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - name: owner
        data_type: varchar
        description: Who works the account, from `owner_column`. NULL if nobody does.
      - name: live_customers
        data_type: bigint
        description: The owner's live customers.
      - name: capacity
        data_type: bigint
        description: The limit on the owner's contacts. NULL if there is none.
      - name: capacity_used
        data_type: bigint
        description: The contacts that count against it.
      - name: contacts
        data_type: bigint
        description: Customers in the arm `contact`.
      - name: holdouts
        data_type: bigint
        description: Customers in the arm `holdout`.
      - name: spend
        data_type: double
        description: The cost of those contacts.
      - name: expected_saving
        data_type: double
        description: Their expected saving, net of that cost.

  - name: stg_churnline__owners_profile
    description: One row per raw column of `stg_churnline__owners`, with its parse options.

  - name: stg_churnline__owners
    description: The `owners` input, one row per owner.

  - name: int_churnline__open_contacts
    description: The rows of `churnline__work_queue`, before they are ordered.

  - name: churnline__work_queue
    description: One row per launched contact who is still to be reached. It never has a holdout.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [customer_id]}}
    columns:
      - name: campaign
        data_type: varchar
        description: "{{ doc('churnline_campaign') }}"
      - name: owner
        data_type: varchar
        description: The current owner or, for a customer who is no longer live, the last known one.
      - name: priority
        data_type: bigint
        description: >-
          The position in the owner's queue, from 1. It weighs the saving against the deadline.
      - name: customer_id
        data_type: varchar
        description: "{{ doc('churnline_customer_id') }}"
      - name: offer
        data_type: varchar
        description: The offer to make.
      - name: reasons
        data_type: varchar
        description: The reasons for the score at launch.
      - name: expected_saving
        data_type: double
        description: The expected saving at launch.
      - name: contact_deadline
        data_type: date
        description: >-
          The last day on which contact can matter: the day before a contract renews, or else the
          last day of the label window.
      - name: attempt_count
        data_type: bigint
        description: The failed attempts so far.
