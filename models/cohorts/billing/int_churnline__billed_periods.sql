{{ config(enabled=churnline.has_input('subscriptions')) }}

{% set format = churnline.fetch_subscription_format(ref('stg_churnline__subscriptions_profile')) %}
{% set version_periods = ref('int_churnline__version_periods') %}
{% set invoice_periods = ref('int_churnline__invoice_periods') if churnline.has_billing_system() %}

with periods as (
    select * from {{ invoice_periods if format.is_invoice_lines else version_periods }}
),

-- A trial's dates divide a period into the parts before, during and after it.
parts as (
    {{ churnline.select_literal_rows(
        ['before', 'trial', 'after'] if 'trial_end' in format.columns else ['after'], 'part'
    ) }}
),

divided as (
    select
        periods.*,
        parts.part,
        coalesce(trial_started_on, term_started_on) as trial_from,
        case part
            when 'before' then started_on
            when 'trial' then greatest(started_on, trial_from)
            else greatest(started_on, trial_ended_on)
        end as from_on,
        case part
            when 'before' then least(ended_on, trial_from, trial_ended_on)
            when 'trial' then least(ended_on, trial_ended_on)
            else ended_on
        end as until_on,
        until_on = ended_on as is_last
    from periods
    cross join parts
    where part = 'after' or trial_ended_on is not null
)

select
    customer_id,
    from_on as started_on,
    until_on as ended_on,
    if(part = 'after', greatest(term_started_on, trial_ended_on), term_started_on) as term_started_on,
    is_last and is_end_given as is_end_given,
    is_last and is_terminated as is_terminated,
    if(is_last, known_until, null) as known_until,
    if(is_last, end_kind, 'churn') as end_kind,
    if(is_last, end_reason, null) as end_reason,
    is_cancelling,
    notice_on,
    renewal_on,
    is_trial or part = 'trial' as is_trial,
    if(part = 'trial', 0, mrr_units) as mrr_units,
    mrr_known_on,
    customer_value,
    segment,
    has_skipped_period
from divided
where from_on < until_on or part = 'after' and from_on = divided.ended_on and from_on = divided.started_on
