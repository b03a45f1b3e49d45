{{ config(enabled=churnline.may_estimate_values()) }}

{% set tenure_months = ref('int_churnline__tenure_months') %}

with revenues as (
    select * from {{ ref('int_churnline__revenues') }}
    where coalesce(months_ago, 0) = 0 and monthly_revenue is not null
),

costs as (
    select * from {{ ref('stg_churnline__costs') }}
),

value_check as (
    select * from {{ ref('churnline__value_check') }}
),

tenures as (
    select distinct
        costs.scenario, costs.margin, coalesce(costs.discount_rate, 0) as discount_rate, revenues.tenure_month
    from (select distinct tenure_month from revenues) as revenues
    inner join costs on costs.margin is not null
),

months as (
    {{ churnline.add_expected_months('tenures', tenure_months, 60, 'discount_rate') }}
),

-- The survival curve ignores upgrades, downgrades and reactivations, so it is corrected by the historical ratio of
-- paid to expected revenue.
backtest as (
    select least(greatest(coalesce(fsum(paid_revenue) / fsum(expected_revenue), 1), 0.25), 4) as correction
    from value_check
    where is_used
)

select
    months.scenario,
    revenues.customer_id,
    revenues.prediction_date,
    revenues.months_ago is not null as is_live,
    revenues.monthly_revenue,
    round(months.expected_months * backtest.correction, 6) as expected_months,
    months.margin * revenues.monthly_revenue * round(months.expected_months * backtest.correction, 6) as customer_value
from revenues
inner join months on revenues.tenure_month = months.tenure_month
cross join backtest
