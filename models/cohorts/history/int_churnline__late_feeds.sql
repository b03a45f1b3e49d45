{{ config(enabled=churnline.get_input_mode() == 'events') }}

with event_days as (
    select * from {{ ref('int_churnline__event_days') }}
),

span as (
    select * from {{ ref('int_churnline__event_span') }}
),

event_types as (
    select * from {{ ref('stg_churnline__event_types') }}
),

days as (
    select days.event_on, days.event_type, sum(days.events) as events
    from event_days as days
    cross join span
    left join (select distinct type_key, is_listed from event_types) as types  -- noqa: ST11
        on days.type_key = types.type_key
    where
        days.event_on between span.first_event_on and span.last_event_on
        and {{ 'types.is_listed' if churnline.get_list_setting('activity_types') else 'true' }}
    group by days.event_on, days.event_type
),

starts as (
    select event_type, min(event_on) as starts_on from days
    group by event_type
),

start_windows as (
    select
        starts.event_type,
        starts.starts_on,
        sum(if(days.event_on < starts.starts_on, days.events, 0)) as events_before,
        sum(if(days.event_on < starts.starts_on, 0, days.events)) as events_after,
        sum(if(days.event_type = starts.event_type, days.events, 0)) as type_events,
        count(case when days.event_type = starts.event_type then 1 end) as type_days
    from starts
    inner join days on starts.starts_on - 28 <= days.event_on and starts.starts_on + 28 > days.event_on
    where starts.starts_on > (select min(all_starts.starts_on) + 45 from starts as all_starts)
    group by starts.event_type, starts.starts_on
)

-- Require a rise in total volume, which excludes renamed, rare and one-off event types.
select event_type, starts_on from start_windows
where
    type_days >= 10 and type_events >= greatest(events_after / 5, 100)
    and events_after - events_before > type_events / 2
