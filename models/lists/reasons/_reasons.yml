models:
  - name: int_churnline__reason_rows
    description: The features of each listed customer, and of a reference sample of live customers.

  - name: churnline__reasons
    description: >-
      One row per listed customer and reason, up to three. They explain the score, and are not
      causes. Supplied scores have none.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [customer_id, rank]}}
    columns:
      - name: customer_id
        data_type: varchar
        description: "{{ doc('churnline_customer_id') }}"
      - name: rank
        data_type: bigint
        description: 1 for the strongest reason.
      - name: feature
        data_type: varchar
        description: The representative feature of a group of related features.
      - name: value
        data_type: varchar
        description: The customer's value of that feature.
      - name: usual_value
        data_type: varchar
        description: >-
          The median or mode among live customers. For inactivity, the customer's typical interval
          between events, if known.
      - name: effect
        data_type: double
        description: >-
          The decrease in the log-odds of the score when the group's features are set to typical
          values.
      - name: reason
        data_type: varchar
        description: The reason as readable text.
      - name: arm
        data_type: varchar
        description: The customer's arm. A `holdout` must not be contacted.

  - name: int_churnline__reason_features
    description: >-
      One row per feature, with its reason group and its univariate AUC at training time.
