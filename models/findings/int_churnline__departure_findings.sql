{{ config(enabled=churnline.get_history_finding_groups().departure) }}

{% set episodes = ref('int_churnline__subscription_episodes') if churnline.has_input('subscriptions') %}
{% set customers = ref('int_churnline__customers') if churnline.has_input('subscriptions') %}
{% set inactivity_periods = ref('int_churnline__inactivity_periods') if not churnline.has_input('subscriptions') %}

with history as (
    select * from {{ ref('int_churnline__history') }}
),

settings as (
    select label_days, grace_days from {{ ref('stg_churnline__settings') }}
),

activity as (
    select * from {{ ref('int_churnline__activity') }}
),

event_types as (
    select * from {{ ref('int_churnline__event_types') }}
),

staged_event_types as (
    select * from {{ ref('stg_churnline__event_types') }}
),

history_windows as (
    select * from history
    cross join settings
),

churn_dates as (
    {% if churnline.has_input('subscriptions') %}
        select customer_key, ended_on as churned_on
        from {{ episodes }}
        inner join {{ customers }} using (customer_id)
        cross join history_windows
        where ended_on < complete_before - grace_days
    {% else %}
        select customer_key, last_active_on as churned_on
        from {{ inactivity_periods }} cross join history_windows
        where quiet_days >= label_days
    {% endif %}
),

-- Events on or after counted_before may precede a churn that is not yet observable.
censoring as (
    select
        complete_before - 30 - {{ 'grace_days' if churnline.has_input('subscriptions') else 'label_days' }}
            as counted_before
    from history_windows
    -- The comparison needs at least two event types.
    where (select count(*) from event_types) >= 2
),

events as (
    select activity.customer_key, activity.event_on, activity.type_key
    from activity
    inner join censoring on activity.event_on < censoring.counted_before
    {% if not churnline.has_input('subscriptions') %}
        where activity.customer_key in (select customer_key from {{ inactivity_periods }})
    {% endif %}
),

last_events as (
    select events.type_key, count(*) as last_events, count(distinct events.customer_key) as churners
    from events
    semi join churn_dates
        on
            events.customer_key = churn_dates.customer_key
            and events.event_on between churn_dates.churned_on - 30 and churn_dates.churned_on
    group by events.type_key
),

types as (
    select names.event_type, totals.events, coalesce(last_events.last_events, 0) as last_events, last_events.churners
    from (select type_key, count(*) as events from events group by type_key) as totals
    left join last_events on totals.type_key is not distinct from last_events.type_key
    left join (select distinct type_key, event_type from staged_event_types) as names
        on totals.type_key = names.type_key
),

shares as (
    select
        *,
        last_events / events as share,
        (sum(last_events) over () - last_events) / nullif(sum(events) over () - events, 0) as other_share
    from types
)

select {{ churnline.select_finding('cancellation_step', 'event_type') }}
from shares
where event_type is not null and churners >= 10 and share >= 0.5 and share >= 3 * other_share
