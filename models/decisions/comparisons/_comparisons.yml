models:
  - name: churnline__segment_counts
    description: >-
      `churnline__confusion_counts` within each segment. Empty if there is no `segment_column`.
    config: &public
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [segment, split, cutoff]}}
    columns:
      - &segment
        name: segment
        data_type: varchar
        description: "{{ doc('churnline_segment') }}"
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

  - name: churnline__segment_ranges
    description: >-
      `churnline__break_even_ranges` within each segment that has at least 10 of each class in
      validation.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [segment, policy, split, cost_ratio_from]}}
    columns:
      - *segment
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

  - name: churnline__segment_cutoffs
    description: >-
      One row per segment, scenario, policy and split. `shared` is the overall recommended cutoff,
      and `steady` and `cheapest` are chosen per segment. A segment with too few labels uses the
      shared cutoff. Limits are ignored.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [segment, scenario, policy, split]}}
    columns:
      - *segment
      - &scenario
        name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - *policy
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
      - name: total_cost
        data_type: double
        description: "{{ doc('churnline_total_cost') }}"
      - &cost_per_customer
        name: cost_per_customer
        data_type: double
        description: "{{ doc('churnline_cost_per_customer') }}"

  - name: churnline__comparisons
    description: >-
      One row per challenger to the recommended cutoff, and scenario. Each is priced on test or,
      without a test split, cross-fitted on validation. Limits are ignored.
    config: *public
    data_tests:
      - churnline.has_key: {arguments: {columns: [kind, rival, scenario]}}
    columns:
      - name: kind
        data_type: varchar
        description: >-
          `segments` for a cutoff per segment, or `score_column` for another score with its own
          cutoff.
      - name: rival
        data_type: varchar
        description: The name of the segment column or the score column.
      - *scenario
      - name: evaluated_on
        data_type: varchar
        description: The split that the costs come from.
      - *cost_per_customer
      - name: saving_per_customer
        data_type: double
        description: The saving of the challenger against the recommended cutoff.
      - name: saving_per_customer_low
        data_type: double
        description: The lower bound of a paired 90% interval for that saving.
      - name: saving_per_customer_high
        data_type: double
        description: The upper bound of that interval.
      - name: is_better
        data_type: boolean
        description: Whether the whole interval is above 0.
