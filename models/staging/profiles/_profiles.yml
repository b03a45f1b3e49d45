models:
  - name: stg_churnline__input_profiles
    description: >-
      One row per column of each input except `costs` and `suppress`, with its detected parse
      options. Raises an error if no input has the `value_column` or the `segment_column`.

  - name: stg_churnline__scores_profile
    description: One row per raw column of `stg_churnline__scores`, with its parse options.

  - name: stg_churnline__labelled_rows_profile
    description: One row per raw column of `stg_churnline__labelled_rows`, with its parse options.

  - name: stg_churnline__events_profile
    description: One row per raw column of `stg_churnline__events`, with its parse options.

  - name: stg_churnline__subscriptions_profile
    description: One row per raw column of `stg_churnline__subscriptions`, with its parse options.

  - name: stg_churnline__attributes_profile
    description: One row per raw column of `stg_churnline__attributes`, with its parse options.

  - name: stg_churnline__extra_features_profile
    description: One row per raw column of `stg_churnline__extra_features`, with its parse options.

  - name: stg_churnline__campaigns_profile
    description: One row per raw column of `stg_churnline__campaigns`, with its parse options.

  - name: stg_churnline__exchange_rates_profile
    description: One row per raw column of `stg_churnline__exchange_rates`, with its parse options.
