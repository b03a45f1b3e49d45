models:
  - name: int_churnline__event_members
    description: >-
      One row per prediction date and customer seen by then, with churn defined by inactivity.

  - name: int_churnline__subscription_members
    description: >-
      One row per prediction date and customer seen by then, with churn defined as the end of a
      subscription episode.

  - name: int_churnline__panel_members
    description: One row per row of the panel, with whether its label can be used.

  - name: int_churnline__active_dates
    description: >-
      One row per customer and page of 63 prediction dates, with three bitmaps of one bit per date:
      seen before the date, in its cohort, and active in its label window.

  - name: int_churnline__members
    description: >-
      One row per prediction date and customer seen by then, with cohort membership, label and
      status, in every dated input mode.

  - name: int_churnline__find_outcomes
    description: >-
      A table macro. It takes the name of a relation or CTE with `customer_id`, `prediction_date`,
      `label_from` and `label_until`, and adds three columns. `outcome` is churned, stayed,
      left_in_blackout, other_ending or not_covered as observed so far, or NULL for an unknown
      customer.
      `is_closed` is whether that is final. `settled_on` is the churn date for subscriptions, or the
      next active day for events.

  - name: int_churnline__accounts
    description: >-
      One row per customer who has a current owner, or a renewal date that can limit the time to
      contact them.
