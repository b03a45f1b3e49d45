models:
  - name: int_churnline__tenure_months
    description: >-
      One row per month of tenure, with the log survival probability at its start, and the expected
      fraction of the month that a surviving customer pays for.

  - name: int_churnline__revenues
    description: >-
      One row per customer on the live date, four backtest dates and the evaluated dates, with monthly
      revenue and the revenue paid since. Empty unless a scenario has a `margin`.

  - name: int_churnline__lost_shares
    description: One row per quintile of monthly revenue, with the share of revenue lost at churn.

  - name: churnline__customer_values
    description: >-
      One row per scenario with a `margin` and current customer, with the estimated customer
      lifetime value.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [scenario, customer_id]}}
    columns:
      - name: scenario
        data_type: varchar
        description: "{{ doc('churnline_scenario') }}"
      - name: customer_id
        data_type: varchar
        description: "{{ doc('churnline_customer_id') }}"
      - name: monthly_revenue
        data_type: double
        description: From `mrr_column`, or else the mean monthly spend over the last year.
      - name: expected_months
        data_type: double
        description: >-
          The expected discounted months of revenue over the next five years, corrected by
          `churnline__value_check`.
      - name: customer_value
        data_type: double
        description: The product of `margin`, `monthly_revenue` and `expected_months`.

  - name: churnline__value_check
    description: >-
      One row per backtest date, with the revenue that the survival curve predicted for its
      customers and the revenue that they have paid since.
    config:
      access: public
      contract: {enforced: true}
    data_tests:
      - churnline.has_key: {arguments: {columns: [prediction_date]}}
    columns:
      - name: prediction_date
        data_type: date
        description: The backtest date.
      - name: months_since
        data_type: bigint
        description: The number of months from `prediction_date` to the end of the data.
      - name: customers
        data_type: bigint
        description: The number of customers on `prediction_date`.
      - name: expected_revenue
        data_type: double
        description: The revenue that the survival curve predicted for those months.
      - name: paid_revenue
        data_type: double
        description: The revenue paid in those months.
      - name: paid_share
        data_type: double
        description: The ratio of `paid_revenue` to `expected_revenue`.
      - name: is_used
        data_type: boolean
        description: >-
          Whether this date is used to correct the estimates. It needs at least 100 customers, and
          revenue that was not cleared at churn.

  - name: int_churnline__value_estimates
    description: >-
      One row per scenario with a `margin`, customer and date, with the lifetime value. Covers the
      live date, and the rows of the historical evaluation.
