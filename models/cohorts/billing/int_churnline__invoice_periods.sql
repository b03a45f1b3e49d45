{{ config(materialized='view', enabled=churnline.has_input('subscriptions') and churnline.has_billing_system()) }}

{% set format = churnline.fetch_subscription_format(ref('stg_churnline__subscriptions_profile')) %}
{% set cycle = 'customer_id, subscription_id, ended_on' %}

-- Metered usage is billed in arrears, so its line says nothing of the period that is running.
with lines as (
    select *, coalesce(duration_days, (ended_on - started_on)::integer) as line_days
    from {{ ref('int_churnline__versioned_rows') }}
    where
        {{ format.is_invoice_lines }} and version_index = version_count and not is_metered
        and started_on < ended_on and ended_on < date '9999-12-31'
),

-- Paused collection voids each invoice, or keeps it as a draft. One that was replaced is no pause.
pauses as (
    select customer_id as paused_id, subscription_id as paused_subscription_id, started_on as paused_on
    from {{ ref('int_churnline__billed_rows') }}
    where {{ format.is_invoice_lines }} and not is_proration and not is_metered
    group by customer_id, subscription_id, started_on
    having bool_and(state = 'void')
),

-- A proration covers the rest of the cycle that ends with it. Before a first full cycle, that is a month or a year.
cycles as (
    select
        *,
        day(ended_on - day(ended_on)::integer) as month_days,
        case
            when not is_proration then line_days
            else coalesce(
                min(case when not is_proration then line_days end) over (partition by {{ cycle }}),
                case when line_days <= 31 then day(ended_on - day(ended_on)::integer) else 365 end
            )
        end as cycle_days
    from lines
),

estimates as (
    select
        *,
        abs(price) * cycle_days / line_days as estimated_price,
        round(cycle_days / {{ churnline.get_days_per_month() }}) as whole_months,
        case
            when cycle_days = 28 and month_days > 29 and month(ended_on) != 2 then 4 * 12 / 52
            when whole_months > 0 and abs(cycle_days - whole_months * {{ churnline.get_days_per_month() }}) < 3.5
                then whole_months
            when round(cycle_days) % 7 = 0 then round(cycle_days) / 7 * 12 / 52
            else round(cycle_days) * 12 / 365
        end as cycle_months
    from cycles
),

-- A proration is rounded to the minor unit. An earlier full price within that error is its exact price.
full_prices as (
    select coalesce(currency, '') as currency, price, min(started_on) as first_billed_on from lines
    where not is_proration and price > 0
    group by coalesce(currency, ''), price
),

matches as (
    select
        prorations.currency as match_currency,
        prorations.started_on as match_date,
        prorations.estimated_price as match_estimate,
        min_by(full_prices.price, (abs(full_prices.price - prorations.estimated_price), full_prices.price))
            as exact_price
    from (
        select distinct coalesce(currency, '') as currency, started_on, estimated_price, line_days, cycle_days
        from estimates
        where is_proration
    ) as prorations
    inner join full_prices
        on
            prorations.currency = full_prices.currency and prorations.started_on >= full_prices.first_billed_on
            and abs(full_prices.price - prorations.estimated_price)
            <= (prorations.cycle_days / 2 + prorations.estimated_price / 24) / prorations.line_days
    group by prorations.currency, prorations.started_on, prorations.estimated_price
),

priced as (
    select
        estimates.*,
        {% if format.columns.get('mrr', {}).price_basis == 'line' %}
            {{ churnline.to_fixed_point(
                'revenue * coalesce(coalesce(exact_price, estimated_price) / nullif(abs(price), 0), 1) / cycle_months'
            ) }}
        {% else %}
            {{ churnline.to_fixed_point('revenue') }}
        {% endif %} as line_units
    from estimates
    left join matches
        on
            estimates.is_proration and coalesce(estimates.currency, '') = matches.match_currency
            and estimates.started_on = matches.match_date and estimates.estimated_price = matches.match_estimate
),

steps as (
    select
        {{ cycle }},
        started_on,
        lead(started_on) over by_date as next_started_on,
        max(max(case when not is_proration then started_on end)) over by_date as cycle_started_on,
        sum(sum(line_units)) over by_date as mrr_units,
        min(min(line_units)) over by_date as largest_credit,
        max(notice_on) as notice_on,
        max(converted_value) as customer_value,
        max(segment) as segment,
        bool_or(has_skipped_period) as has_skipped_period
    from priced
    group by {{ cycle }}, started_on
    window by_date as (partition by {{ cycle }} order by started_on)
)

select
    customer_id,
    started_on,
    coalesce(next_started_on, ended_on) as ended_on,
    coalesce(cycle_started_on, started_on) as term_started_on,
    next_started_on is null as is_end_given,
    false as is_terminated,
    null::date as known_until,
    case when pauses.paused_on is not null and next_started_on is null then 'pause' else 'churn' end as end_kind,
    null::string as end_reason,
    false as is_cancelling,
    notice_on,
    steps.ended_on as renewal_on,
    -- Free periods before the first charge are a trial.
    coalesce(max(mrr_units) over (partition by customer_id, subscription_id order by started_on) = 0, false)
        as is_trial,
    null::date as trial_started_on,
    null::date as trial_ended_on,
    mrr_units::bigint as mrr_units,
    started_on as mrr_known_on,
    customer_value,
    segment,
    has_skipped_period
from steps
left join pauses
    on
        steps.customer_id = pauses.paused_id and steps.ended_on = pauses.paused_on
        and steps.subscription_id is not distinct from pauses.paused_subscription_id
-- A credit for all of the unused time ends the cycle early.
where coalesce(largest_credit >= 0 or mrr_units > -0.02 * largest_credit, true)
