models:
  - name: int_churnline__event_types
    description: One row per event type, with the suffix of its feature names.

  - name: int_churnline__known_events
    description: One row per prediction date and event that was known by then.

  - name: int_churnline__recency_frequency_features
    description: >-
      One row per prediction date and customer, with recency and frequency features over all
      history.

  - name: int_churnline__window_features
    description: >-
      One row per date and customer with events in the last `observation_days`, with counts and
      sums.

  - name: int_churnline__variety_features
    description: >-
      One row per prediction date and customer, with the distinct count and the mode of each text
      column in `event_columns`.
