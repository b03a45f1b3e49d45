models:
  - name: int_churnline__class_count_validation
    description: >-
      One row. Raises an error if validation, or the training set, has fewer than 10 rows of either
      class.

  - name: int_churnline__model_inputs
    description: The rows and features that the Python models read.

  - name: int_churnline__scores
    description: One row per customer and prediction date, in the same schema for every input mode.

  - name: int_churnline__stored_model
    description: >-
      One row with the stored model's calibration and cutoffs. Raises an error if one of its
      features depends on an event type that has stopped.

  - name: int_churnline__backtest_plan
    description: >-
      The training and test rows for each of the latest 24 dates that has enough labels with closed
      windows before it.

  - name: int_churnline__split_plan
    description: For each repeat of the analysis `splits`, the split and fold of every labelled row.

  - name: int_churnline__refit_plan
    description: >-
      The union of the backtest plan and the split plan, in the columns that the Python models read.

  - name: int_churnline__refit_score_sets
    description: >-
      The refits as score sets, to be calibrated and priced like `main`. `kept DATE` is the first
      backtest model evaluated on a later date.

  - name: int_churnline__fitted_models
    description: >-
      One row per model (live, and test if `importance` is enabled), fitted or loaded from
      `model_file`. `archive` has the format of a model file.

  - name: int_churnline__candidate_scores
    description: >-
      Each candidate algorithm's out-of-fold score for every validation row, for later dates, and
      for a sample of live rows.

  - name: int_churnline__refit_pairs
    description: >-
      One row per sampled live customer, with the scores from the live model and from the
      cross-validation models.

  - name: int_churnline__skew
    description: >-
      One row per feature, against the profile of this fit or of the stored model. Raises an error
      for skew that a refit cannot avoid.
