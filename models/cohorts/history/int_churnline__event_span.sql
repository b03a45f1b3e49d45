{{ config(enabled=churnline.has_input('events')) }}

with event_days as (
    select * from {{ ref('int_churnline__event_days') }}
),

customers as (
    select * from {{ ref('int_churnline__customers') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

days as (
    select
        days.event_on,
        sum(days.events) as events,
        min(days.first_known_on) as known_on,
        min(customers.customer_id) as customer_id
    from event_days as days
    inner join customers on days.example_customer_key = customers.customer_key
    cross join settings
    where settings.complete_before is null or days.event_on < settings.complete_before
    group by days.event_on
),

cumulative as (
    select
        *,
        (event_on - min(event_on) over ())::integer as days_before,
        (max(event_on) over () - event_on)::integer as days_after,
        sum(events) over (order by event_on) - events as events_before,
        sum(events) over (order by event_on desc) - events as events_after,
        sum(events) over (order by event_on range interval 89 days preceding) / 90 as recent_rate,
        sum(events) over (order by event_on desc range interval 89 days preceding) / 90 as next_rate
    from days
),

-- Leading or trailing events are outliers if they span more than 7 days, number under 5% of the other events, and
-- occur at under 5% of the daily rate of the adjacent 90 days.
relative_rates as (
    select
        *,
        if(
            days_before > 7 and events_before < events_after / 20,
            events_before / days_before / next_rate, null
        ) as head_rate,
        if(
            days_after > 7 and events_after < (events_before + events) / 20,
            events_after / days_after / recent_rate, null
        ) as tail_rate
    from cumulative
)

select
    coalesce(min_by(event_on, head_rate) filter (where head_rate < 0.05), min(event_on))
        as first_event_on,
    coalesce(min_by(events_before, head_rate) filter (where head_rate < 0.05), 0)::bigint
        as early_outliers,
    min(known_on) as first_known_on,
    max(event_on) as last_event_on,
    max_by(customer_id, event_on) as last_customer_id,
    min_by(event_on, tail_rate) filter (where tail_rate < 0.05) as last_regular_event_on,
    coalesce(min_by(events_after, tail_rate) filter (where tail_rate < 0.05), 0)::bigint
        as late_outliers,
    coalesce(sum(events) filter (where event_on > current_date + 1), 0)::bigint as future_events
from relative_rates
