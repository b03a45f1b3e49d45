models:
  - name: churnline__input_columns
    description: One row per column of each input, with its role and parse options.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [input, column_name]}}
    columns:
      - name: input
        data_type: varchar
        description: The input that has the column.
      - name: column_name
        data_type: varchar
        description: The column's name in the input.
      - name: given_type
        data_type: varchar
        description: The column's type in the input. Every column of a text file is `VARCHAR`.
      - name: role
        data_type: varchar
        description: >-
          The column's role, such as `label` or `start`, or else `feature`, `excluded` or `unused`.
      - name: read_as
        data_type: varchar
        description: >-
          `id`, `number`, `date`, `time`, `boolean`, `category` or `text`.
      - name: decimal_mark
        data_type: varchar
        description: The decimal separator used, if numbers were parsed from text.
      - name: date_order
        data_type: varchar
        description: >-
          `day first` or `month first`, if the date format is ambiguous.
      - name: values_left_out
        data_type: varchar
        description: Up to five non-numeric values of a numeric feature that were parsed as missing.

  - name: churnline__build_status
    description: >-
      One row per model of churnline. If any is not current, the database holds a mixture of builds.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [relation]}}
    columns:
      - name: relation
        data_type: varchar
        description: The model's name.
      - name: build_id
        data_type: varchar
        description: The id of the dbt invocation that built it.
      - name: built_at
        data_type: timestamp
        description: >-
          The build time, in UTC. NULL if the model was not built since the last build of the
          settings.
      - name: is_current
        data_type: boolean
        description: Whether it was built, not as an empty run, after all of its upstream models.

  - name: churnline__launch_rows
    description: >-
      The snapshot of the contact list that a launch stores: one row per `list_scenario` and
      customer, with the arm, costs, label window and features of that date. With a `campaign`
      column added, it is a valid `campaigns` input.
    config:
      access: public
    data_tests:
      - churnline.has_key: {arguments: {columns: [list_scenario, customer_id]}}

  - name: int_churnline__model_metadata
    description: One row with the metadata that the model file stores, as JSON.
