{{ config(enabled=churnline.has_input('subscriptions')) }}

{% set history = ref('int_churnline__history') %}

-- depends_on: {{ ref('int_churnline__export_validation') }}
with subscriptions as (
    select * from {{ ref('int_churnline__billed_periods') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

periods as (
    select
        started_on,
        ended_on,
        is_end_given,
        end_kind = 'pause' and known_until is distinct from started_on as is_dated_pause,
        (started_on - lag(ended_on) over (partition by customer_id order by started_on, ended_on))::integer
            as days_apart
    from subscriptions
),

-- If renewals start one day after the previous ended_on, end dates are inclusive.
end_convention as (
    select
        count(*) filter (where days_apart = 1)
        >= 20 + 4 * count(*) filter (where days_apart in (0, 2, 3)) as ends_are_covered,
        count(*) filter (where ended_on > complete_before) as running_periods,
        coalesce(bool_or(is_dated_pause), false)
        or {{ churnline.get_list_setting('pause_reasons') | length > 0 }} as has_pauses
    from periods
    cross join {{ history }}
),

days as (
    select
        periods.ended_on + end_convention.ends_are_covered::integer as ended_on,
        count(*) as ends
    from periods
    cross join end_convention
    cross join {{ history }} as history
    where periods.is_end_given and periods.ended_on <= history.complete_before
    group by 1
),

ranked as (
    select
        *,
        row_number() over (order by ends desc, ended_on desc) as frequency_rank,
        sum(ends) over (order by ended_on) - ends as earlier_ends,
        sum(ends) over (partition by day(ended_on)) as ends_on_day_of_month,
        count(*) over (partition by day(ended_on)) as months
    from days
),

totals as (
    select
        coalesce(sum(ends), 0)::bigint as ends,
        coalesce(max(ends) filter (where frequency_rank = 2), 0) as second_peak_ends,
        coalesce(max(ends_on_day_of_month) filter (where months >= 3) >= greatest(sum(ends) / 4, 30), false)
            as has_billing_day
    from ranked
)

select
    end_convention.ends_are_covered,
    {{ churnline.get_allowed_break_days('end_convention.has_pauses') }} as max_break_days,
    totals.has_billing_day,
    totals.ends,
    peak.ended_on as peak_end_date,
    peak.ends as peak_end_count,
    coalesce(
        peak.ended_on >= history.complete_before - greatest(settings.grace_days, 1)
        and end_convention.running_periods < peak.ends / 10,
        false
    ) as is_export_day,
    coalesce(peak.earlier_ends < peak.ends / 20, false) as lacks_earlier_ends
from end_convention
cross join totals
cross join {{ history }} as history
cross join settings
left join ranked as peak
    on peak.frequency_rank = 1 and peak.ends >= greatest(30, 0.3 * totals.ends, 8 * totals.second_peak_ends)
