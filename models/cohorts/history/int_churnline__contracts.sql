{{ config(enabled=churnline.has_input('subscriptions')) }}

with periods as (
    select * from {{ ref('int_churnline__periods') }}
),

dates as (
    select prediction_date, is_live, max_break_days from {{ ref('int_churnline__prediction_dates') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

notice_lengths as (
    select
        dates.prediction_date,
        (periods.ended_on - periods.notice_on)::integer as days,
        count(*) as notices
    from periods
    inner join dates on periods.ended_on < dates.prediction_date and periods.notice_on <= periods.ended_on
    group by dates.prediction_date, (periods.ended_on - periods.notice_on)::integer
),

-- A notice counts as withdrawn after 1.25 times the 90th percentile of earlier notice periods.
notice_limits as (
    select prediction_date, min(days + floor(days / 4))::integer as days
    from (
        select
            *,
            sum(notices) over (partition by prediction_date order by days) as cumulative_notices,
            sum(notices) over (partition by prediction_date) as total_notices
        from notice_lengths
    ) as running
    where total_notices >= 20 and 10 * cumulative_notices >= 9 * total_notices
    group by prediction_date
),

recent_periods as (
    select
        periods.*,
        dates.prediction_date,
        -- A billing system clears a notice that is withdrawn, so its notices do not expire.
        periods.is_cancelling and dates.is_live or periods.notice_on < dates.prediction_date and (
            limits.days is null or {{ churnline.has_billing_system() }}
            or greatest(periods.notice_on + limits.days, periods.renewal_on)
            >= dates.prediction_date - settings.grace_days
        ) as is_under_notice,
        periods.is_terminated and (
            periods.ended_on < dates.prediction_date or dates.is_live and periods.known_until < dates.prediction_date
        ) as has_stopped,
        dates.is_live or periods.mrr_known_on < dates.prediction_date as is_mrr_known,
        -- Clamped to prediction_date, since the end of a running period was not yet known on that date.
        least(periods.ended_on, dates.prediction_date) as covered_until
    from periods
    cross join settings
    inner join dates
        on
            periods.started_on < dates.prediction_date
            and periods.ended_on >= dates.prediction_date - dates.max_break_days
    left join notice_limits as limits on dates.prediction_date = limits.prediction_date
),

-- The running periods or, during a grace period or a pause, those that ended last.
current_periods as (
    select * from recent_periods
    qualify covered_until = max(covered_until) over (partition by customer_id, prediction_date)
)

select
    customer_id,
    prediction_date,
    bool_and(coalesce(is_under_notice, false)) as gave_notice,
    bool_and(coalesce(has_stopped, false)) as has_stopped,
    bool_and(coalesce(is_mrr_known, false)) as is_mrr_known,
    bool_and(is_trial) as is_on_trial,
    bool_or(end_kind = 'pause' and ended_on < prediction_date) as is_paused,
    case
        when max(ended_on) > prediction_date then 'running'
        when max(ended_on) = prediction_date then 'due'
        else 'overdue'
    end as renewal_state,
    count(*) as current_periods,
    (prediction_date - max(term_started_on))::bigint as days_since_period_start,
    (prediction_date - max(covered_until))::bigint as days_lapsed,
    max(term_started_on) as period_started_on,
    min(renewal_on) as renewal_on,
    (min(renewal_on) - prediction_date)::bigint as days_to_renewal,
    max_by(segment, (started_on, segment)) filter (where segment is not null) as segment,
    -- Fixed-point (millionths), so that the sum does not depend on row order.
    sum(round(customer_value * 1e6)::decimal(38, 0))::double / 1e6 as customer_value
from current_periods
group by customer_id, prediction_date
having max(ended_on) >= prediction_date - {{ churnline.get_allowed_break_days("bool_or(end_kind = 'pause')") }}
