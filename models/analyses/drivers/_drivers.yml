models:
  - name: churnline__importance
    description: >-
      Permutation importance: one row per model and feature, and per common category of a text
      feature. It shows what the model relies on, not what causes churn.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [model, feature, level]}}
    columns:
      - name: model
        data_type: varchar
        description: >-
          `classifier`, with the analysis `importance`, or `survival_forest`, with `survival`.
      - name: feature
        data_type: varchar
        description: The column, as in `churnline__features`.
      - name: level
        data_type: varchar
        description: >-
          One category of a text feature, or NULL for the whole feature. An empty string denotes a
          missing value.
      - name: importance
        data_type: double
        description: The decrease in held-out AUC, or concordance, when the feature is permuted.
      - name: importance_low
        data_type: double
        description: The lower bound of its 95% interval, by resampling customers.
      - name: importance_high
        data_type: double
        description: The upper bound.
