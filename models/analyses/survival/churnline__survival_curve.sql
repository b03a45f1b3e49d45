{{ config(enabled=churnline.fits_model()) }}

with lifetimes as (
    select * from {{ ref('int_churnline__lifetimes') }}
    where has_churned is not null
),

grouped as (
    select null::varchar as segment, days, has_churned from lifetimes
    union all
    select segment, days, has_churned from lifetimes
    where segment is not null
),

steps as (
    select
        segment,
        days::double as days,
        (sum(count(*)) over (partition by segment order by days desc))::bigint as at_risk,
        count(*) filter (where has_churned) as churners
    from grouped
    group by segment, days
),

-- Kaplan-Meier, with Greenwood's variance on the log-log scale.
curve as (
    select
        *,
        product(1 - churners / at_risk) over by_days as survival,
        {{ churnline.get_z_95() }} * sqrt(sum(churners / nullif(at_risk * (at_risk - churners), 0)) over by_days)
        / nullif(-ln(nullif(survival, 0)), 0) as margin_of_error
    from steps
    window by_days as (partition by segment order by days)
)

select
    * exclude (margin_of_error),
    coalesce(survival ** exp(margin_of_error), survival) as survival_low,
    coalesce(survival ** exp(-margin_of_error), survival) as survival_high
from curve
order by segment nulls first, days
