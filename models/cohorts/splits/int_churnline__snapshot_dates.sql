{{ config(enabled=churnline.has_input('attributes')) }}

with versions as (
    select * from {{ ref('stg_churnline__attributes') }}
),

customers as (
    select * from {{ ref('int_churnline__customers') }}
),

members as (
    select * from {{ ref('int_churnline__members') }}
),

first_versions as (
    select
        customers.customer_key,
        min(coalesce(versions.churnline_valid_from, date '1000-01-01')) as first_valid_at
    from versions
    inner join customers on versions.customer_id = customers.customer_id
    group by customers.customer_key
),

dates as (
    select
        members.prediction_date,
        members.closes_on,
        bool_or(members.status = 'live') as is_live,
        count(*) as customers,
        count(*) filter (where members.is_churned) as churners,
        count(*) filter (where (first_versions.first_valid_at <= members.prediction_date) is not true)
        / count(*) as unknown_share
    from members
    left join first_versions on members.customer_key = first_versions.customer_key
    where members.is_member
    group by members.prediction_date, members.closes_on
),

live_baseline as (
    select max(unknown_share) as live_unknown_share from dates
    where is_live
),

-- A dbt snapshot dates a first version by its last update, such as a cancellation. So before the snapshot began, a
-- missing version leaks the label. Such dates have a much higher unknown_share than the live date.
flagged as (
    select
        *,
        coalesce(unknown_share > 0.01 + 1.5 * live_unknown_share + 3 * sqrt(live_unknown_share / customers), false)
            as has_leakage
    from dates
    cross join live_baseline
),

valid_dates as (
    select *, max(prediction_date) over () as test_date from flagged
    where not has_leakage and churners > 0
)

-- If fewer than 50 churners would remain for training, keep the dates and rely on feature screening instead.
select prediction_date, unknown_share, live_unknown_share
from flagged
where has_leakage and (select sum(churners) from valid_dates where closes_on <= test_date) >= 50
