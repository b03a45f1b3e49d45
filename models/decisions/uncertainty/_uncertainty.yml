models:
  - name: int_churnline__bootstrap_cutoffs
    description: >-
      One row per score set, scenario, policy and replicate (bootstrap resample or fold), with the
      cutoff selected on it.

  - name: int_churnline__cutoff_intervals
    description: >-
      One row per scenario, with the bootstrap interval for the best cutoff and the band of
      near-optimal cutoffs.

  - name: int_churnline__costs_by_bucket
    description: >-
      The cost of each policy's cutoff within each hash bucket, the unit of bootstrap resampling. A
      cross-fitted row uses the cutoff selected on the other folds.

  - name: int_churnline__saving_intervals
    description: >-
      One row per scenario and alternative policy, with the paired bootstrap interval for the saving
      of the recommended cutoff against it.
