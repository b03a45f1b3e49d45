{{ config(enabled=churnline.has_input('subscriptions')) }}

with periods as (
    select * from {{ ref('int_churnline__periods') }}
),

history as (
    select * from {{ ref('int_churnline__history') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

period_type as (
    select count(*) filter (where is_end_given) >= 2 * count(distinct customer_id) as are_invoices from periods
),

-- The end date of an invoice is written in advance, so for invoices only start dates show that the feed is current.
ends as (
    select periods.ended_on as updated_on from periods
    cross join period_type
    where periods.is_end_given and not period_type.are_invoices
),

-- Ends are also checked alone, since they may stop while starts still arrive. Their first gap is from the first start.
updates as (
    select 'updates' as feed, started_on as updated_on from periods
    union all
    select 'updates' as feed, updated_on from ends
    union all
    select 'ends' as feed, updated_on from ends
    union all
    select 'ends' as feed, min(started_on) as updated_on from periods
),

days as (
    select
        updates.feed,
        updates.updated_on,
        history.complete_before,
        updates.updated_on = max(updates.updated_on) over (partition by updates.feed) as is_last,
        (
            coalesce(
                lead(updates.updated_on) over (partition by updates.feed order by updates.updated_on),
                history.complete_before
            ) - updates.updated_on
        )::integer as quiet_days,
        sum(count(*)) over (
            partition by updates.feed order by updates.updated_on range interval 89 days preceding
        ) / 90 as recent_rate
    from updates
    inner join history on updates.updated_on < history.complete_before
    group by updates.feed, updates.updated_on, history.complete_before
),

-- The usual gap is the fourth longest. Ends may cluster in one season a year, so theirs is the second longest.
baselines as (
    select feed, quiet_days as usual_gap
    from (
        select *, row_number() over (partition by feed order by quiet_days desc) as gap_rank from days
    ) as ranked
    where gap_rank = if(feed = 'ends', 2, 4)
),

stopped_feeds as (
    select
        max(days.feed) as feed,
        max_by(days.updated_on, days.feed) as updated_on,
        max(days.complete_before) as complete_before
    from days
    inner join baselines on days.feed = baselines.feed
    cross join settings
    where
        days.is_last and days.quiet_days * days.recent_rate >= 30
        and days.quiet_days > 1.2 * baselines.usual_gap + greatest(settings.grace_days, 7)
)

select
    case
        when feed is not null
            then {{ churnline.build_error_expression(
                'Input subscriptions has no {} since {}, {:,} days before complete_before, {}. Its feed seems to have
                stopped. Restore it, or set complete_before to {}.',
                'feed', 'updated_on', '(complete_before - updated_on)::integer', 'complete_before', 'updated_on + 1'
            ) }}
        else true
    end as is_current
from stopped_feeds
