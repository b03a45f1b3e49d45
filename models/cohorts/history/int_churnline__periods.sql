{{ config(materialized='view', enabled=churnline.has_input('subscriptions')) }}

with subscriptions as (
    select * from {{ ref('int_churnline__billed_periods') }}
),

billing as (
    select * from {{ ref('int_churnline__billing') }}
),

periods as (
    select
        periods.*,
        billing.peak_end_date,
        billing.is_export_day,
        least(periods.ended_on + (billing.ends_are_covered and periods.is_end_given)::integer, date '9999-12-31')
            as first_uncovered_on
    from subscriptions as periods
    cross join billing
)

select
    customer_id,
    started_on,
    case
        when is_export_day and is_end_given and first_uncovered_on = peak_end_date then date '9999-12-31'
        else first_uncovered_on
    end as ended_on,
    term_started_on,
    is_end_given,
    is_terminated,
    known_until,
    has_skipped_period,
    is_cancelling,
    notice_on,
    renewal_on,
    is_trial,
    end_reason,
    end_kind,
    mrr_units,
    mrr_known_on,
    customer_value,
    segment
from periods
