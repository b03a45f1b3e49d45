models:
  - name: stg_churnline__scores
    description: >-
      The `scores` input, typed. In every staging model, `churnline_problem` holds the validation
      error of a row. Any invalid row fails the build, unless `skip_bad_rows` drops it.

  - name: stg_churnline__labelled_rows
    description: The `customers` or `panel` input, with the user's other columns typed as features.

  - name: stg_churnline__events
    description: >-
      One row per event. A view, so that the log is stored only once, as `int_churnline__activity`.

  - name: stg_churnline__subscriptions
    description: >-
      The `subscriptions` input, one row per period, version, item or invoice line. An open period
      ends on 9999-12-31.

  - name: stg_churnline__attributes
    description: The `attributes` input, one row per version of a customer.

  - name: stg_churnline__extra_features
    description: The `extra_features` input, one row per customer and prediction date.

  - name: stg_churnline__campaigns
    description: >-
      The `campaigns` input, one row per campaign and customer. Its other columns are features for
      uplift.

  - name: stg_churnline__event_ids
    description: >-
      One row per distinct raw customer id in the events, so that each id is parsed once and not per
      event.

  - name: stg_churnline__event_types
    description: >-
      One row per distinct raw event type, with its normalized name and integer `type_key`.

  - name: stg_churnline__panel_origin
    description: >-
      One row. The JSON metadata of a panel built by churnline, or NULL for any other panel.

  - name: stg_churnline__past_runs
    description: One row per prediction date in the run history, from its run of record.

  - name: stg_churnline__past_rows
    description: >-
      The scores and contact list rows of `stg_churnline__past_runs`. For a large run, only the
      sampled rows.

  - name: stg_churnline__event_overlap
    description: >-
      Empty. Raises an error if two of the event files that the command read contain the same
      events.

  - name: stg_churnline__launches
    description: >-
      The campaigns that were launched or exported from this database, in the columns of
      `stg_churnline__campaigns`.

  - name: stg_churnline__exchange_rates
    description: The `exchange_rates` input, one row per currency.
