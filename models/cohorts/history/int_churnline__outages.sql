{{ config(enabled=churnline.has_input('events')) }}

with event_days as (
    select * from {{ ref('int_churnline__event_days') }}
),

history as (
    select * from {{ ref('int_churnline__history') }}
),

span as (
    select * from {{ ref('int_churnline__event_span') }}
),

feeds as (
    -- One feed per event type, plus one for all types combined (the rollup row).
    select
        grouping(days.event_type) = 1 as is_whole_feed,
        days.event_type,
        days.event_on,
        sum(days.events) as events,
        any_value(history.complete_before) as complete_before
    from event_days as days
    cross join history
    cross join span
    where days.event_on >= span.first_event_on and days.event_on < history.complete_before
    group by days.event_on, rollup (days.event_type)
),

rates as (
    select
        *,
        sum(events) over trailing_90_days / 90 as recent_rate,
        count(*) over trailing_90_days as recent_days
    from feeds
    window trailing_90_days as (
        partition by is_whole_feed, event_type order by event_on range interval 89 days preceding
    )
),

-- Drop trailing days with under 10% of recent_rate, so that a feed with only residual events counts as stopped.
days as (
    select * from rates
    qualify
        event_on <= max(if(10 * events >= recent_rate, event_on, null)) over (partition by is_whole_feed, event_type)
),

gaps as (
    select
        is_whole_feed,
        event_type,
        event_on + 1 as outage_from,
        coalesce(lead(event_on) over (partition by is_whole_feed, event_type order by event_on), complete_before)
            as outage_until,
        (outage_until - outage_from)::integer as outage_days,
        outage_until = complete_before as is_ongoing,
        recent_rate,
        recent_days
    from days
),

-- A recurring gap, such as a weekend or a billing cycle, is not an outage: require more than twice the length of the
-- fourth-longest gap.
outages as (
    select * from gaps
    qualify
        outage_days >= 3
        and outage_days * recent_rate >= 30
        and outage_days > 2 * coalesce(nth_value(outage_days, 4) over (
            partition by is_whole_feed, event_type order by outage_days desc
            rows between unbounded preceding and unbounded following
        ), 0)
),

daily_totals as (
    select event_on, events from feeds
    where is_whole_feed
),

compared as (
    select
        outages.is_whole_feed,
        outages.event_type,
        outages.outage_from,
        outages.outage_until,
        outages.outage_days,
        outages.is_ongoing,
        any_value(outages.recent_rate) as feed_rate,
        any_value(outages.recent_days) as recent_days,
        sum(if(daily_totals.event_on < outages.outage_from, daily_totals.events, 0)) / 90 as rate_before,
        sum(if(daily_totals.event_on < outages.outage_from, 0, daily_totals.events))
        / least(outages.outage_days, 90) as rate_since
    from outages
    inner join daily_totals
        on outages.outage_from - 90 <= daily_totals.event_on and outages.outage_from + 90 > daily_totals.event_on
    group by
        outages.is_whole_feed, outages.event_type, outages.outage_from, outages.outage_until, outages.outage_days,
        outages.is_ongoing
)

select
    is_whole_feed,
    event_type,
    outage_from,
    outage_until,
    outage_days,
    is_ongoing,
    -- Require a fall in total volume, which excludes renamed, rare and one-off event types.
    is_ongoing and not is_whole_feed and recent_days >= 10 and feed_rate >= rate_before / 20
    and rate_since < rate_before - feed_rate / 4 as shrinks_totals
from compared
