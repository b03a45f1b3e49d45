{{ config(enabled=churnline.may_estimate_values()) }}

{% set tenure_months = ref('int_churnline__tenure_months') %}

with revenues as (
    select * from {{ ref('int_churnline__revenues') }}
    where months_ago is not null
),

months as (
    {{ churnline.add_expected_months(
        '(select distinct tenure_month, months_ago from revenues)', tenure_months, 'months_ago'
    ) }}
),

live_summary as (
    select avg(coalesce(monthly_revenue = 0, true)::integer) as unpaid_share from revenues
    where months_ago = 0
)

select
    revenues.prediction_date,
    months_ago as months_since,
    count(*) as customers,
    fsum(revenues.monthly_revenue * months.expected_months) as expected_revenue,
    fsum(revenues.paid_since) filter (where revenues.monthly_revenue is not null) as paid_revenue,
    paid_revenue / nullif(expected_revenue, 0) as paid_share,
    -- If the source clears MRR at churn, past churners appear to have paid nothing and the rest to outlive the
    -- survival curve. Such a date has a higher share of zero or null revenue than the live date.
    coalesce(
        count(*) >= 100 and expected_revenue > 0
        and (
            {{ not churnline.has_mrr() }}
            or avg(coalesce(revenues.monthly_revenue = 0, true)::integer) < any_value(live_summary.unpaid_share) + 0.02
        ),
        false
    ) as is_used
from revenues
inner join months using (tenure_month, months_ago)
cross join live_summary
group by revenues.prediction_date, months_ago
order by revenues.prediction_date
