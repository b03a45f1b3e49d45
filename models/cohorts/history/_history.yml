models:
  - name: int_churnline__customers
    description: >-
      One row per customer, with the integer surrogate key used in large tables. Integers are
      several times faster than text to group, join and store.

  - name: int_churnline__offer_events
    description: >-
      One row per event type that occurs almost only for a campaign's treated customers. Sending the
      offer generated it, so it is excluded from the event log.

  - name: int_churnline__activity
    description: Events with a customer, and whether each counts as activity.

  - name: int_churnline__event_days
    description: One row per day and event type that has events.

  - name: int_churnline__event_span
    description: >-
      One row. The first and last days of the event log, and the counts of leading and trailing
      outlier events.

  - name: int_churnline__history
    description: >-
      One row. The day before which the data is complete, and the first date that every input
      covers.

  - name: int_churnline__billing
    description: >-
      One row. The conventions of the period end dates: inclusive or exclusive, on a common billing
      day, or concentrated on one date.

  - name: int_churnline__periods
    description: >-
      The subscription periods, with exclusive end dates. A period truncated at the export date is
      reopened.

  - name: int_churnline__subscription_freshness
    description: >-
      One row. Fails the build if the subscriptions input has stopped, or only its ends have.

  - name: int_churnline__prediction_dates
    description: One row per prediction date, with its windows. Every window is half-open.

  - name: int_churnline__outages
    description: >-
      One row per unusually long interval with no events, in the whole log or in one event type.

  - name: int_churnline__event_coverage
    description: >-
      One row per prediction date. Whether the event log spans its feature window and its label
      window.

  - name: int_churnline__event_censoring_date
    description: >-
      One row. The censoring date: inactivity is observable only before `censoring_date`.

  - name: int_churnline__inactivity_periods
    description: >-
      The inactivity periods that follow active days. A period that is censored or at least
      `label_days` long has its own row, and the others are aggregated by day and length.

  - name: churnline__return_curve
    description: >-
      One row per inactivity length, with the share of customers who return after it. A Kaplan-Meier
      estimate, so that right-censored periods do not count as churn.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [quiet_days]}}
    columns:
      - name: quiet_days
        data_type: bigint
        description: Whole days without activity since an active day.
      - name: quiet_spells
        data_type: bigint
        description: The number of inactivity periods that lasted at least `quiet_days`.
      - name: still_quiet_share
        data_type: double
        description: >-
          The survival function, or the estimated share of inactivity periods that last at least
          `quiet_days`.
      - name: follow_up_days
        data_type: bigint
        description: >-
          The follow-up period for a return. It is half of the longest length that the data
          supports, and the same in every row.
      - name: return_share
        data_type: double
        description: >-
          Of customers inactive for `quiet_days`, the share who return within a further
          `follow_up_days`.
      - name: is_suggested
        data_type: boolean
        description: >-
          Marks the elbow, which is the suggested `label_days`. No row is marked if the curve has
          none.

  - name: int_churnline__subscription_episodes
    description: >-
      One row per subscription episode. Periods at most `grace_days` apart are merged into one
      episode.

  - name: int_churnline__contracts
    description: >-
      One row per date and customer under contract, holding only what was known on the date.

  - name: int_churnline__revenue_steps
    description: >-
      One row per customer and date range of constant monthly revenue, with that revenue in
      fixed-point units of 1/10,000.

  - name: int_churnline__lifetimes
    description: One row per customer lifetime, with its duration until churn or censoring.

  - name: int_churnline__late_feeds
    description: >-
      One row per activity type that starts late in the event log. Before its start, its customers
      would be mislabelled as churned.

unit_tests:
  - name: churnline_episodes_merge_short_gaps_and_nested_periods
    description: >-
      An add-on nested in January and a renewal five days late form one episode. June starts a
      second one.
    model: int_churnline__subscription_episodes
    config:
      enabled: "{{ (project_name == 'churnline') | as_bool }}"
    given:
      - input: ref('int_churnline__subscription_freshness')
        rows: []
      - input: ref('int_churnline__periods')
        format: csv
        rows: |
          customer_id,started_on,ended_on
          a,2026-01-01,2026-02-01
          a,2026-01-05,2026-01-10
          a,2026-02-06,2026-03-06
          a,2026-06-01,2026-07-01
    expect:
      rows:
        - {earlier_spells: 0, started_on: 2026-01-01, ended_on: 2026-03-06}
        - {earlier_spells: 1, started_on: 2026-06-01, ended_on: 2026-07-01}
