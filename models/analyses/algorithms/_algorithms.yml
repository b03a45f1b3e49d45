models:
  - name: int_churnline__candidate_counts
    description: Confusion counts at every cutoff of each candidate, on validation.

  - name: churnline__algorithms
    description: >-
      One row per algorithm tried, compared on validation. With `resampling`, each is tried without
      it too.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [algorithm, resampling]}}
    columns:
      - name: algorithm
        data_type: varchar
        description: >-
          The algorithm's name. One with plus signs is the mean of those algorithms' scores.
      - name: resampling
        data_type: varchar
        description: How the training rows were rebalanced, or `none`.
      - name: is_chosen
        data_type: boolean
        description: >-
          True for the selected candidate, which has the lowest `relative_cost` under the configured
          `resampling`.
      - name: relative_cost
        data_type: double
        description: >-
          The minimum misclassification cost, divided by that of the cheaper baseline (flag nobody
          or everybody), averaged over scenarios.
      - name: roc_auc
        data_type: double
        description: "{{ doc('churnline_roc_auc') }}"
      - name: average_precision
        data_type: double
        description: "{{ doc('churnline_average_precision') }}"
      - name: top_decile_lift
        data_type: double
        description: "{{ doc('churnline_top_decile_lift') }}"
      - name: average_precision_mean
        data_type: double
        description: The mean of the folds' average precisions.
      - name: average_precision_spread
        data_type: double
        description: Their standard deviation. NULL where there is one fold.

  - name: churnline__resampling_effects
    description: >-
      One row per scenario, if `resampling` is set, with the savings from resampling and from cutoff
      tuning. All values are per customer, on validation, for the chosen algorithm.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario]}}
    columns:
      - name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - name: plain_cost_at_half
        data_type: double
        description: The cost without resampling, at a cutoff of 0.5.
      - name: plain_cost_at_best
        data_type: double
        description: The cost without resampling, at the minimum-cost cutoff.
      - name: resampled_cost_at_half
        data_type: double
        description: The cost with resampling, at a cutoff of 0.5.
      - name: resampled_cost_at_best
        data_type: double
        description: The cost with resampling, at the minimum-cost cutoff.
      - name: saving_from_resampling_alone
        data_type: double
        description: The saving from resampling, at a cutoff of 0.5.
      - name: saving_from_cutoff_alone
        data_type: double
        description: The saving from cutoff tuning, without resampling.
      - name: saving_from_resampling_after_cutoff
        data_type: double
        description: The additional saving from resampling, after cutoff tuning.
