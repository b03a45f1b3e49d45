models:
  - name: int_churnline__score_statistics
    description: >-
      One row with the validation AUC, the churn rate and the mean probabilities of labelled and
      live rows, which the three checks read.

  - name: int_churnline__direction_validation
    description: One row. Raises an error if supplied scores are inverted.

  - name: int_churnline__leakage_validation
    description: >-
      One row. Raises an error if live probabilities contradict a nearly perfect AUC, which
      indicates target leakage.

  - name: int_churnline__sampling_validation
    description: >-
      One row. Raises an error if churners appear to be oversampled in the labelled rows.

  - name: int_churnline__skew_validation
    description: >-
      One row per feature that was excluded for skew. Raises an error if the other features cannot
      replace it.
