models:
  - name: churnline__panel
    description: >-
      One row per customer and prediction date, with the label and the features. Passed unfiltered
      as the `panel` input, it gives the same results as the history it was built from. It is the
      last model that runs on Spark. The features depend on the inputs, so there is no contract.
    config: {access: public}
    data_tests:
      - churnline.has_key: {arguments: {columns: [customer_id, prediction_date]}}
    columns:
      - name: customer_id
        data_type: string
        description: "{{ doc('churnline_customer_id') }}"
      - name: prediction_date
        data_type: date
        description: "{{ doc('churnline_prediction_date') }}"
      - name: is_churned
        data_type: boolean
        description: "{{ doc('churnline_is_churned') }}"
      - name: churnline_value
        data_type: double
        description: The customer's value as of the date.
      - name: churnline_segment
        data_type: string
        description: The customer's segment as of the date.
      - name: churnline_closes_on
        data_type: date
        description: The day on which the label became known, or will.
      - name: churnline_status
        data_type: string
        description: >-
          `labelled`, `live`, or why the row cannot be used.
      - name: churnline_has_ended
        data_type: boolean
        description: Whether a live customer's subscription has ended, and is in its grace period.
      - name: churnline_renewal_state
        data_type: string
        description: >-
          Whether the paid period was `running` on the date, was `due` for renewal that day, or was
          `overdue`.
      - name: churnline_churn_known_on
        data_type: date
        description: When churn in the label window became certain, even if that window is open.
      - name: churnline_origin
        data_type: string
        description: In one row only, the settings, findings and row count of the build, as JSON.
