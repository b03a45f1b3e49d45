{{ config(
    enabled=churnline.get_input_mode() == 'events' and not churnline.is_score_only()
    or var.has_var('churnline_panel_return_curve')
) }}

{% if var.has_var('churnline_panel_return_curve') %}
    -- depends_on: {{ ref('stg_churnline__settings') }}
    select * from {{ var('churnline_panel_return_curve') }}
{% else %}

    with inactivity_periods as (
        select * from {{ ref('int_churnline__inactivity_periods') }}
    ),

    span as (
        select * from {{ ref('int_churnline__event_span') }}
    ),

    lengths as (
        select
            quiet_days,
            sum(period_count) as period_count,
            sum(if(has_returned, period_count, 0)) as returns
        from inactivity_periods
        where last_active_on >= (select first_event_on from span)
        group by quiet_days
    ),

    days as (
        select {{ churnline.unnest_range('max_quiet_days + 1') }} as quiet_days
        from (select max(quiet_days) as max_quiet_days from lengths) as bounds
    ),

    -- A right-censored inactivity period is in the risk set only for the days on which it was observed.
    exposure as (
        select
            days.quiet_days,
            coalesce(lengths.returns, 0) as returns,
            sum(lengths.period_count) over (order by days.quiet_days desc)::bigint as quiet_spells,
            quiet_spells - coalesce(lengths.period_count - lengths.returns, 0) as at_risk_count
        from days
        left join lengths on days.quiet_days = lengths.quiet_days
    ),

    -- Kaplan-Meier estimate, truncated where the risk set has fewer than 30 inactivity periods.
    survival as (
        select
            quiet_days::bigint as quiet_days,
            quiet_spells,
            exp(coalesce(sum(ln(nullif(1 - returns / at_risk_count, 0))) over (
                order by quiet_days rows between unbounded preceding and 1 preceding
            ), 0)) as still_quiet_share,
            floor(max(quiet_days) over () / 2)::bigint as follow_up_days
        from exposure
        where at_risk_count >= 30
    ),

    -- follow_up_days is the same for every row. A shrinking follow-up would create a spurious elbow.
    curve as (
        select
            survival.*,
            greatest(1 - later.still_quiet_share / survival.still_quiet_share, 0) as return_share
        from survival
        inner join survival as later on survival.quiet_days + survival.follow_up_days = later.quiet_days
        where survival.quiet_days <= survival.follow_up_days and survival.follow_up_days > 0
    ),

    extremes as (
        select max(return_share) as max_return_share, min(return_share) as min_return_share from curve
    ),

    -- The elbow is the first day on which return_share has fallen by 90% of its range and is at most 0.2.
    suggestion as (
        select min(quiet_days) as suggested_label_days
        from curve
        cross join extremes
        where
            max_return_share >= 2 * min_return_share + 0.1
            and return_share <= least(min_return_share + (max_return_share - min_return_share) / 10, 0.2)
            and quiet_days between 1 and 0.8 * follow_up_days
    )

    select
        curve.*,
        coalesce(curve.quiet_days = suggestion.suggested_label_days, false) as is_suggested
    from curve
    cross join suggestion
    order by curve.quiet_days

{% endif %}
