{{ config(materialized='view', enabled=churnline.has_input('subscriptions')) }}

{% set periods = ref('int_churnline__billed_periods') %}
{% set revenue_steps = ref('int_churnline__revenue_steps') if churnline.has_mrr() %}
{% set counts = churnline.fetch_first_row(
    'select count(customer_value) as value, count(renewal_on) as renewal, count(mrr_units) as mrr from ' ~ periods
) %}
{% set has_mrr = churnline.has_mrr() and (counts.mrr or churnline.get_setting('mrr_column')) %}
{% set days = churnline.get_setting('observation_days') | int %}

with raw_contracts as (
    select * from {{ ref('int_churnline__contracts') }}
),

dates as (
    select * from {{ ref('int_churnline__prediction_dates') }}
),

members as (
    select * from {{ ref('int_churnline__subscription_members') }}
),

contracts as (
    select
        raw_contracts.*,
        dates.observed_from,
        dates.label_from,
        dates.label_until,
        -- An annual contract can end only on the anniversary of its period. 29 February maps to 28 February.
        month(raw_contracts.period_started_on) as start_month,
        least(day(raw_contracts.period_started_on), case when start_month = 2 then 28 else 31 end) as start_day,
        greatest(year(dates.label_from), year(raw_contracts.period_started_on) + 1) as first_year
    from raw_contracts
    inner join dates on raw_contracts.prediction_date = dates.prediction_date
)

select
    customer_id,
    prediction_date,
    (prediction_date - members.episode_started_on)::bigint as tenure_days,
    members.earlier_spells,
    contracts.current_periods,
    contracts.days_since_period_start,
    contracts.days_lapsed,
    greatest(
        {{ churnline.is_in_window('make_date(first_year, start_month, start_day)', 'contracts') }},
        {{ churnline.is_in_window('make_date(first_year + 1, start_month, start_day)', 'contracts') }}
    ) as anniversary_in_window,
    {% if counts.renewal or churnline.get_setting('renewal_column') %}
        contracts.days_to_renewal,
        {{ churnline.is_in_window('contracts.renewal_on', 'contracts') }} as renewal_in_window,
    {% endif %}
    {% if has_mrr %}
        case when contracts.is_mrr_known then members.mrr end as mrr,
        (latest.units - earlier.units)::double / 10000 as mrr_change_{{ days }}d,
        latest.last_change::double / 10000 as mrr_last_change,
        (prediction_date - latest.changed_on)::bigint as mrr_days_unchanged,
        latest.units / nullif(latest.peak_units, 0) as mrr_share_of_peak,
    {% endif %}
    {% if counts.value %}
        contracts.customer_value,
    {% endif %}
    contracts.customer_value as churnline_value,
    contracts.segment as churnline_segment
from members
inner join contracts using (customer_id, prediction_date)
{% if has_mrr %}
    left join (
        {{ churnline.join_prior_revenue(
            '(select customer_id, prediction_date from contracts where is_mrr_known)', revenue_steps
        ) }}
    ) as latest using (customer_id, prediction_date)
    left join (
        select
            customer_id,
            prediction_date + {{ days }} as prediction_date,
            {{ 'settled_units as ' if days > churnline.get_setting('grace_days') | int }}units
        from (
            {{ churnline.join_prior_revenue(
                '(select customer_id, observed_from as prediction_date from contracts)', revenue_steps
            ) }}
        )
    ) as earlier using (customer_id, prediction_date)
{% endif %}
