{{ config(enabled=churnline.fits_model() or churnline.may_estimate_values()) }}

{% set span = ref('int_churnline__event_span') if churnline.get_input_mode() == 'events' %}

{% if churnline.get_input_mode() == 'subscriptions' %}

    with history as (
        select * from {{ ref('int_churnline__history') }}
    ),

    billing as (
        select * from {{ ref('int_churnline__billing') }}
    ),

    episodes as (
        select * from {{ ref('int_churnline__subscription_episodes') }}
        where not has_skipped_period
    ),

    periods as (
        select * from {{ ref('int_churnline__periods') }}
    ),

    -- A recently ended period may still be renewed, so censor at complete_before minus the longest allowed break.
    censoring as (
        select history.complete_before - billing.max_break_days as censoring_date
        from history
        cross join billing
    )

    select
        episodes.customer_id,
        episodes.started_on,
        (least(episodes.estimated_end_on, censoring.censoring_date) - episodes.started_on)::integer as days,
        episodes.estimated_end_on < censoring.censoring_date as has_churned,
        max(periods.segment) as segment
    from episodes
    inner join periods using (customer_id, started_on)
    inner join censoring on episodes.started_on < censoring.censoring_date
    group by all

{% elif churnline.get_input_mode() == 'events' %}

    with inactivity_periods as (
        select * from {{ ref('int_churnline__inactivity_periods') }}
    ),

    settings as (
        select * from {{ ref('stg_churnline__settings') }}
    ),

    activity as (
        select * from {{ ref('int_churnline__activity') }}
    ),

    customers as (
        select * from {{ ref('int_churnline__customers') }}
    ),

    -- A customer churns after label_days of inactivity, and starts a new lifetime on returning.
    lifetime_ends as (
        select
            customer_key,
            quiet_days >= label_days as has_churned,
            last_active_on + least(quiet_days, label_days) + 1 as ended_on,
            lag(last_active_on + quiet_days + 1) over (partition by customer_key order by last_active_on)
                as returned_on
        from inactivity_periods
        cross join settings
        cross join {{ span }}
        where customer_key is not null and last_active_on >= first_event_on
    ),

    first_activity as (
        select customer_key, min(event_on) as first_active_on
        from activity
        where
            is_activity and event_on >= (select first_event_on from {{ span }})
            and customer_key in (select customer_key from lifetime_ends)
        group by customer_key
    )

    select
        customers.customer_id,
        coalesce(lifetime_ends.returned_on, first_activity.first_active_on) as started_on,
        (lifetime_ends.ended_on - started_on)::integer as days,
        lifetime_ends.has_churned,
        null::varchar as segment
    from lifetime_ends
    inner join first_activity using (customer_key)
    inner join customers using (customer_key)

{% else %}

    with labelled_rows as (
        select * from {{ ref('stg_churnline__labelled_rows') }}
    )

    select
        customer_id,
        null::date as started_on,
        churnline_duration_days as days,
        is_churned as has_churned,
        churnline_segment as segment
    from labelled_rows
    where churnline_duration_days is not null

{% endif %}
