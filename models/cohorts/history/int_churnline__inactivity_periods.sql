{{ config(enabled=churnline.get_input_mode() == 'events') }}

{% set censoring = ref('int_churnline__event_censoring_date') %}

with activity as (
    select * from {{ ref('int_churnline__activity') }}
),

customers as (
    select * from {{ ref('int_churnline__customers') }}
),

-- These rows only feed curve estimates, for which a sample of 30,000 customers is sufficient.
sampled as (
    select customer_key from customers
    order by {{ churnline.get_shuffle_key('customer_id', 'fold') }}
    limit 30000
),

active_days as (
    select
        activity.customer_key,
        activity.event_on as last_active_on,
        lead(activity.event_on) over (partition by activity.customer_key order by activity.event_on)
            as returned_on
    from activity
    semi join sampled on activity.customer_key = sampled.customer_key
    where
        activity.is_activity
        and activity.event_on < (select censoring_date from {{ censoring }})
),

periods as (
    select
        active_days.*,
        returned_on is not null as has_returned,
        (coalesce(returned_on, censoring.censoring_date) - last_active_on)::integer - 1 as quiet_days
    from active_days
    cross join {{ censoring }} as censoring
)

-- A completed period shorter than label_days does not end a lifetime, so those are aggregated without customer_key.
select
    if(quiet_days >= {{ churnline.get_setting('label_days') | int }} or not has_returned, customer_key, null)
        as customer_key,
    last_active_on,
    has_returned,
    quiet_days,
    count(*) as period_count
from periods
where quiet_days >= 0
group by 1, 2, 3, 4  -- noqa: AM06
