models:
  - name: int_churnline__skew_sample
    description: >-
      One row per user-supplied feature, or supplied score, of a sample of training rows and of live
      rows.

  - name: int_churnline__feature_profiles
    description: >-
      One row per feature, with its training distribution and its relation to other features. A
      stored model keeps it.

  - name: int_churnline__training_skew
    description: >-
      One row per feature, with the type of training-serving skew that its live values show, if
      any.
