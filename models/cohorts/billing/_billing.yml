models:
  - name: int_churnline__currency_rates
    description: >-
      One row per currency in `subscriptions`, with its exchange rate and the minor units in one
      unit. Fails the build if a rate is missing or inverted.

  - name: int_churnline__price_basis
    description: >-
      One row. Whether `mrr_column` is a price per billing interval, and per unit of quantity. Fails
      the build if the data leaves that ambiguous.

  - name: int_churnline__billed_rows
    description: >-
      The rows of `subscriptions` without one-off charges and unpaid final invoices, with revenue in
      the reporting currency.

  - name: int_churnline__exports
    description: >-
      One row per file or export date of `subscriptions`, with its order, and whether a later full
      export replaces it.

  - name: int_churnline__versioned_rows
    description: >-
      The billed rows without duplicates and void subscriptions. `version_index` orders the rows
      that share a subscription and a start.

  - name: int_churnline__subscription_versions
    description: >-
      One row per subscription and day on which it was observed, with its items summed, and the day
      on which its status shows that it stopped.

  - name: int_churnline__version_periods
    description: >-
      One row per interval in which a subscription ran unchanged. If it stopped on an unknown day,
      that was between `known_until` and `ended_on`.

  - name: int_churnline__invoice_periods
    description: >-
      One row per interval that invoice lines cover at one monthly revenue. A proration divides its
      billing cycle.

  - name: int_churnline__billed_periods
    description: >-
      The periods of `subscriptions`, whichever kind of export it is, with each trial as a period of
      its own. `is_end_given` is false where an end is inferred, or only divides a period.

  - name: int_churnline__export_validation
    description: >-
      One row. Fails the build if the statuses, versions or periods of `subscriptions` are
      ambiguous.
