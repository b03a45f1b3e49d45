models:
  - name: int_churnline__cutoff_ranges
    description: >-
      One row per score set, policy, range of cost ratios and split. Recommendations and what-if
      queries all look up their cutoff here.

  - name: int_churnline__constrained_cutoffs
    description: >-
      One row per scenario with limits and policy (`steady` or `cheapest`), with the best validation
      cutoff that satisfies the limits.

  - name: churnline__cost_per_cutoff
    description: One row per scenario, split and distinct score, and one that flags nobody.
    config: &public
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, split, cutoff]}}
    columns:
      - &scenario
        name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - &split
        name: split
        data_type: varchar
        description: "{{ doc('churnline_split') }}"
      - &is_reporting_split
        name: is_reporting_split
        data_type: boolean
        description: "{{ doc('churnline_is_reporting_split') }}"
      - &cutoff
        name: cutoff
        data_type: double
        description: "{{ doc('churnline_cutoff') }}"
      - &flagged
        name: flagged
        data_type: bigint
        description: "{{ doc('churnline_flagged') }}"
      - &tp
        name: tp
        data_type: bigint
        description: "{{ doc('churnline_tp') }}"
      - &fp
        name: fp
        data_type: bigint
        description: "{{ doc('churnline_fp') }}"
      - &fn
        name: fn
        data_type: bigint
        description: "{{ doc('churnline_fn') }}"
      - &tn
        name: tn
        data_type: bigint
        description: "{{ doc('churnline_tn') }}"
      - &precision
        name: precision
        data_type: double
        description: "{{ doc('churnline_precision') }}"
      - &recall
        name: recall
        data_type: double
        description: "{{ doc('churnline_recall') }}"
      - &accuracy
        name: accuracy
        data_type: double
        description: "{{ doc('churnline_accuracy') }}"
      - &flagged_share
        name: flagged_share
        data_type: double
        description: "{{ doc('churnline_flagged_share') }}"
      - &total_cost
        name: total_cost
        data_type: double
        description: "{{ doc('churnline_total_cost') }}"
      - &cost_per_customer
        name: cost_per_customer
        data_type: double
        description: "{{ doc('churnline_cost_per_customer') }}"

  - name: churnline__cost_curve
    description: >-
      `churnline__cost_per_cutoff` downsampled for charts. It keeps one point per percent flagged,
      more in the tails, every policy's cutoff, and each minimum.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, split, cutoff]}}
    columns:
      - *scenario
      - *split
      - *is_reporting_split
      - *cutoff
      - *flagged
      - *tp
      - *fp
      - *fn
      - *tn
      - *precision
      - *recall
      - *accuracy
      - *flagged_share
      - *total_cost
      - *cost_per_customer

  - name: churnline__break_even_ranges
    description: >-
      One row per policy, range of cost ratios and split. The cutoff is chosen on validation and
      counted on every split. The ranges cover every ratio above 0.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [policy, split, cost_ratio_from]}}
      - churnline.holds:
          name: churnline_ranges_are_not_empty
          arguments:
            condition: cost_ratio_to is null or cost_ratio_from < cost_ratio_to
    columns:
      - &policy
        name: policy
        data_type: varchar
        description: "{{ doc('churnline_policy') }}"
      - name: cost_ratio_from
        data_type: double
        description: "{{ doc('churnline_cost_ratio_from') }}"
      - name: cost_ratio_to
        data_type: double
        description: "{{ doc('churnline_cost_ratio_to') }}"
      - *split
      - *is_reporting_split
      - *cutoff
      - *flagged
      - *tp
      - *fp
      - *fn
      - *tn
      - *precision
      - *recall
      - *accuracy
      - *flagged_share

  - name: churnline__cutoff_by_ratio
    description: >-
      One row per policy, cost ratio and split, for BI tools that cannot call a macro. The ratios
      are tenths up to 10, whole numbers up to 100, tens up to 1,000, and each scenario's own.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [policy, split, cost_ratio]}}
    columns:
      - *policy
      - &cost_ratio
        name: cost_ratio
        data_type: double
        description: "{{ doc('churnline_cost_ratio') }}"
      - *split
      - *is_reporting_split
      - *cutoff
      - *flagged
      - *tp
      - *fp
      - *fn
      - *tn
      - *precision
      - *recall
      - *accuracy
      - *flagged_share

  - name: churnline__policies
    description: >-
      One row per scenario, policy and split. `steady` is the break-even point of the calibration
      curve, and `cheapest` is the empirical cost minimum; both satisfy the scenario's limits.
      `bayes` is `1 / (1 + cost_ratio)` on the raw score; `f1` and `youden` maximise those metrics;
      `current` is `current_cutoff`; `nobody` and `everybody` flag no rows and all rows. Each is
      chosen on validation and priced on every split.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, policy, split]}}
    columns:
      - *scenario
      - *policy
      - name: is_recommended
        data_type: boolean
        description: Whether this is the policy in `churnline__recommendations`.
      - &is_feasible
        name: is_feasible
        data_type: boolean
        description: "{{ doc('churnline_is_feasible') }}"
      - *split
      - *is_reporting_split
      - *cutoff
      - *flagged
      - *tp
      - *fp
      - *fn
      - *tn
      - *precision
      - *recall
      - *accuracy
      - *flagged_share
      - *total_cost
      - *cost_per_customer
      - &cost_per_customer_low
        name: cost_per_customer_low
        data_type: double
        description: "{{ doc('churnline_cost_per_customer_low') }}"
      - &cost_per_customer_high
        name: cost_per_customer_high
        data_type: double
        description: "{{ doc('churnline_cost_per_customer_high') }}"
      - &cross_fitted_cost_per_customer
        name: cross_fitted_cost_per_customer
        data_type: double
        description: "{{ doc('churnline_cross_fitted_cost_per_customer') }}"
      - &limit_cost_per_customer
        name: limit_cost_per_customer
        data_type: double
        description: "{{ doc('churnline_limit_cost_per_customer') }}"

  - name: churnline__recommendations
    description: One row per scenario, with the recommended cutoff priced on the reporting split.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario]}}
    columns:
      - *scenario
      - *cost_ratio
      - *policy
      - *cutoff
      - name: cutoff_low
        data_type: double
        description: >-
          The lower bound of a 90% interval for the best cutoff. NULL where a limit sets the cutoff,
          or contact is never profitable.
      - name: cutoff_high
        data_type: double
        description: >-
          The upper bound of that interval. Also NULL if the interval includes flagging nobody.
      - name: band_low
        data_type: double
        description: >-
          The lowest cutoff whose expected misclassification cost is within `band_margin` of the
          minimum.
      - name: band_high
        data_type: double
        description: The highest such cutoff. NULL if it flags nobody.
      - *is_feasible
      - name: evaluated_on
        data_type: varchar
        description: The split that the counts and costs come from.
      - *flagged
      - *flagged_share
      - name: flagged_share_low
        data_type: double
        description: The share of validation that `cutoff_high` flags.
      - name: flagged_share_high
        data_type: double
        description: The share of validation that `cutoff_low` flags.
      - *precision
      - *recall
      - *total_cost
      - *cost_per_customer
      - *cost_per_customer_low
      - *cost_per_customer_high
      - *cross_fitted_cost_per_customer
      - *limit_cost_per_customer
      - name: baseline_policy
        data_type: varchar
        description: >-
          The cheaper of `nobody` and `everybody`. It is `nobody` if the limits rule out everybody.
      - name: saving_per_customer
        data_type: double
        description: The saving against `baseline_policy`. Negative if the baseline costs less.
      - name: saving_per_customer_low
        data_type: double
        description: The lower bound of a 90% interval for `saving_per_customer`.
      - name: saving_per_customer_high
        data_type: double
        description: The upper bound of that interval.
      - name: saving_per_customer_vs_current
        data_type: double
        description: The saving against `current_cutoff`. NULL if there is none.
      - name: saving_per_customer_vs_current_low
        data_type: double
        description: The lower bound of a 90% interval for that saving.
      - name: saving_per_customer_vs_current_high
        data_type: double
        description: The upper bound of that interval.
      - name: saving_per_customer_vs_nobody
        data_type: double
        description: The saving against contacting nobody.
      - name: saving_per_customer_vs_everybody
        data_type: double
        description: The saving against contacting everybody.
      - name: is_inconclusive
        data_type: boolean
        description: >-
          Whether the 95% interval of the measured effect contains zero. NULL for an assumed
          scenario.
      - name: campaigns
        data_type: bigint
        description: >-
          The number of prediction dates summed in the counts and `total_cost`. Each is one
          campaign.
      - name: first_date
        data_type: date
        description: The first of those dates.
      - name: last_date
        data_type: date
        description: The last of those dates.
      - name: customers_per_campaign
        data_type: double
        description: The mean number of customers on a date.
      - name: saving_per_campaign
        data_type: double
        description: The mean saving on a date, against `baseline_policy`.

  - name: churnline_best_cutoff
    description: >-
      A table macro, `churnline_best_cutoff(cost_fn, cost_fp, cost_tp := 0, cost_tn := 0, policy :=
      ...)`. One row per split, with the cutoff for those costs, its counts and its cost.
    config: {access: public}
    columns:
      - *split
      - *is_reporting_split
      - *cutoff
      - *flagged
      - *tp
      - *fp
      - *fn
      - *tn
      - *precision
      - *recall
      - *accuracy
      - *flagged_share
      - *total_cost
      - *cost_per_customer

  - name: churnline_cost_at
    description: >-
      A table macro, `churnline_cost_at(cutoff, cost_fn, cost_fp, cost_tp := 0, cost_tn := 0)`. One
      row per split, with the counts and cost of that cutoff.
    config: {access: public}
    columns:
      - *split
      - *is_reporting_split
      - *cutoff
      - *flagged
      - *tp
      - *fp
      - *fn
      - *tn
      - *precision
      - *recall
      - *accuracy
      - *flagged_share
      - *total_cost
      - *cost_per_customer

  - name: int_churnline__baseline_cutoffs
    description: One row per scenario and baseline policy, such as `f1` or `current`.

  - name: int_churnline__policy_costs
    description: One row per policy's cutoff and split, with its exact counts and cost.

  - name: int_churnline__policy_cutoffs
    description: >-
      One row per score set, scenario and policy, with its cutoff. If a limit moves the cutoff, a
      second row holds the constrained cutoff, and only that row has `is_in_use`.

unit_tests:
  - name: churnline_cutoff_ranges_start_at_break_even_cost_ratios
    description: >-
      Cutoff 0.8 adds 3 true positives and 1 false positive, so it is profitable above a cost ratio
      of 1/3. Cutoff 0.2 adds 1 and 3, so it is profitable above 3. The calibration curve gives 1
      and 3.
    model: int_churnline__cutoff_ranges
    config:
      enabled: "{{ (project_name == 'churnline') | as_bool }}"
    given:
      - input: ref('int_churnline__split_sizes')
        rows:
          - {score_set: main, split: validation, churners: 4, non_churners: 4}
      - input: ref('int_churnline__roc_convex_hull')
        rows:
          - {score_set: main, split: validation, cutoff: 0.8, added_tp: 3, added_fp: 1}
          - {score_set: main, split: validation, cutoff: 0.2, added_tp: 1, added_fp: 3}
      - input: ref('int_churnline__calibration_curves')
        rows:
          - {score_set: main, replicate: 0, score_from: 0.8, probability: 0.5}
          - {score_set: main, replicate: 0, score_from: 0.2, probability: 0.25}
      - input: ref('int_churnline__bucket_bin_counts')
        rows:
          - {score_set: main, split: validation, score_from: 0.8, churners: 3, non_churners: 1}
          - {score_set: main, split: validation, score_from: 0.2, churners: 1, non_churners: 3}
    expect:
      rows:
        - {policy: cheapest, cost_ratio_from: 0, cutoff: null, tp: 0, fp: 0}
        - {policy: cheapest, cost_ratio_from: 0.3333333333333333, cutoff: 0.8, tp: 3, fp: 1}
        - {policy: cheapest, cost_ratio_from: 3, cutoff: 0.2, tp: 4, fp: 4}
        - {policy: steady, cost_ratio_from: 0, cutoff: null, tp: 0, fp: 0}
        - {policy: steady, cost_ratio_from: 1, cutoff: 0.8, tp: 3, fp: 1}
        - {policy: steady, cost_ratio_from: 3, cutoff: 0.2, tp: 4, fp: 4}

  - name: churnline_policy_cutoffs_match_cutoff_ranges_unless_constrained
    description: >-
      At cost_ratio 5 the unconstrained cutoff is 0.2. The limit of scenario capped moves it to 0.8,
      and the unconstrained row is kept to compute the cost of the limit.
    model: int_churnline__policy_cutoffs
    config:
      enabled: "{{ (project_name == 'churnline') | as_bool }}"
    given:
      - input: ref('int_churnline__cutoff_ranges')
        format: csv
        rows: |
          score_set,split,policy,cost_ratio_from,cost_ratio_to,cutoff
          main,validation,steady,0,1,
          main,validation,steady,1,3,0.8
          main,validation,steady,3,,0.2
      - input: ref('churnline__scenarios')
        rows:
          - {scenario: cheap_miss, cost_ratio: 0.5}
          - {scenario: uncapped, cost_ratio: 5}
          - {scenario: capped, cost_ratio: 5}
      - input: ref('int_churnline__constrained_cutoffs')
        rows:
          - {score_set: main, scenario: capped, policy: steady, cutoff: 0.8, is_feasible: true}
      - input: ref('int_churnline__split_sizes')
        rows:
          - {score_set: main, kind: main, has_enough_labels: true}
      - input: ref('int_churnline__baseline_cutoffs')
        rows: []
    expect:
      rows:
        - {scenario: cheap_miss, cutoff: null, is_in_use: true}
        - {scenario: uncapped, cutoff: 0.2, is_in_use: true}
        - {scenario: capped, cutoff: 0.8, is_in_use: true}
        - {scenario: capped, cutoff: 0.2, is_in_use: false}
