models:
  - name: int_churnline__counts
    description: >-
      One row per score set, split and distinct score, and one per split with a NULL cutoff.
      `new_tp` and `new_fp` count the rows at exactly that score.

  - name: int_churnline__split_sizes
    description: One row per score set and split that has labelled scores.

  - name: int_churnline__roc_convex_hull
    description: >-
      One row per score set, split and vertex of the upper convex hull of (fp, tp). For any costs,
      the minimum-cost cutoff is one of these.

  - name: int_churnline__score_summary
    description: One row of summary statistics over all scores.

  - name: int_churnline__score_sets
    description: >-
      One row per labelled score in each score set. `main` holds the scores of the model in use.
      Each segment, compared column and refit is also a score set, so that the same models count,
      calibrate and price all of them.

  - name: int_churnline__quantile_cutoffs
    description: >-
      At most about 230 rows of the counts per score set and split, selected by rank and independent
      of the labels.

  - name: churnline__confusion_counts
    description: >-
      One row per split and distinct score, and one per split that flags nobody. Equal scores are
      never split.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [split, cutoff]}}
    columns:
      - name: split
        data_type: varchar
        description: "{{ doc('churnline_split') }}"
      - name: is_reporting_split
        data_type: boolean
        description: "{{ doc('churnline_is_reporting_split') }}"
      - name: cutoff
        data_type: double
        description: "{{ doc('churnline_cutoff') }}"
      - name: flagged
        data_type: bigint
        description: "{{ doc('churnline_flagged') }}"
      - name: tp
        data_type: bigint
        description: "{{ doc('churnline_tp') }}"
      - name: fp
        data_type: bigint
        description: "{{ doc('churnline_fp') }}"
      - name: fn
        data_type: bigint
        description: "{{ doc('churnline_fn') }}"
      - name: tn
        data_type: bigint
        description: "{{ doc('churnline_tn') }}"
      - name: precision
        data_type: double
        description: "{{ doc('churnline_precision') }}"
      - name: recall
        data_type: double
        description: "{{ doc('churnline_recall') }}"
      - name: accuracy
        data_type: double
        description: "{{ doc('churnline_accuracy') }}"
      - name: flagged_share
        data_type: double
        description: "{{ doc('churnline_flagged_share') }}"

  - name: int_churnline__count_steps
    description: >-
      The counts at every cutoff, with each score set and split encoded as a `partition_id`.

unit_tests:
  - name: churnline_convex_hull_drops_collinear_and_interior_points
    model: int_churnline__roc_convex_hull
    config:
      enabled: "{{ (project_name == 'churnline') | as_bool }}"
    given:
      - input: ref('int_churnline__split_sizes')
        rows:
          - {partition_id: 1, churners: 3, non_churners: 4}
      - input: ref('int_churnline__count_steps')
        format: csv
        rows: |
          partition_id,cutoff,new_tp,tp,fp
          1,,0,0,0
          1,0.9,1,1,0
          1,0.7,1,2,1
          1,0.5,1,3,2
          1,0.3,0,3,3
          1,0.1,0,3,4
    expect:
      rows:
        - {cutoff: null, tp: 0, fp: 0}
        - {cutoff: 0.9, tp: 1, fp: 0}
        - {cutoff: 0.5, tp: 3, fp: 2}
        - {cutoff: 0.1, tp: 3, fp: 4}
