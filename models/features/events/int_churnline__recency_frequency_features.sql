{{ config(materialized='view', enabled=churnline.has_input('events')) }}

{% set event_days = ref('int_churnline__event_days') %}
{% set event_types = ref('int_churnline__event_types') %}
{% set groups = churnline.list_event_groups(event_days, event_types) %}
{% set is_activity = churnline.is_activity() %}
{% set season_from = 364 - churnline.get_setting('gap_days') | int %}
{% set label_days = churnline.get_setting('label_days') | int %}
{% set season_until = season_from - label_days %}
{#- active_month_share covers one year, which is too few windows of a long horizon. #}
{% set has_long_horizon = 4 * label_days > 365 %}

with span as (
    select * from {{ ref('int_churnline__event_span') }}
),

events as (
    select
        *,
        {{ is_activity }} and coalesce(gap_days > 0, true) as is_first_of_day,
        case when {{ is_activity }} and gap_days > 0 then gap_days::double end as gap
    from {{ ref('int_churnline__known_events') }}
),

totals as (
    select
        customer_key,
        prediction_date,
        is_needed,
        min(case when {{ is_activity }} then days_ago end) as recency_days,
        max(case when {{ is_activity }} then days_ago end) as age,
        count(case when {{ is_activity }} then 1 end) as events,
        sum(amount_units)::double / 10000 as amount,
        count(gap) as gap_count,
        sum(gap) as gap_total,
        sum(gap * gap) as gap_squares,
        max(gap) as longest_gap,
        count(case when is_first_of_day and days_ago <= 365 then 1 end) as days_this_year,
        count(case when is_first_of_day and days_ago between {{ season_until + 1 }} and {{ season_from }} then 1 end)
            as days_last_season,
        {% for days in [30] + churnline.list_half_lives() %}
            sum(case when is_first_of_day then decay_weight_{{ days }} end) / 1e6 as decayed_days_{{ days }},
        {% endfor %}
        {% if has_long_horizon %}
            bit_count(bit_or(case when {{ is_activity }} then window_bit else 0 end)) as windows,
        {% endif %}
        bit_count(bit_or(case when {{ is_activity }} then month_bit else 0 end)) as months
    from events
    group by customer_key, prediction_date, is_needed
),

spans as (
    select
        totals.*,
        (totals.prediction_date - span.first_event_on)::integer as log_age,
        -- Smoothed by 30 days, so that a new customer does not appear to be active daily.
        (totals.age + 30) / 30 as known_months,
        totals.gap_total / nullif(totals.gap_count, 0) as mean_gap,
        greatest(totals.gap_squares - mean_gap * totals.gap_total, 0) / (mean_gap * mean_gap) as scaled_sum_of_squares
    from totals
    cross join span
)

-- An all-time total would grow with prediction_date, so each feature after the first is a rate, a share or capped.
select
    customer_key as churnline_customer_key,
    prediction_date,
    is_needed as churnline_is_needed,
    age::bigint as days_since_first_event,
    recency_days::bigint as days_since_last_event,
    -- Left-censored: a customer first seen near the start of the event log may have joined years earlier.
    case when log_age - age >= {{ churnline.get_setting('observation_days') | int }} then age::bigint end
        as days_as_customer,
    age / greatest(log_age, age) as seniority,
    case when age is not null then least(gap_count + 1, 5) end as active_days_up_to_5,
    (gap_count + 1) / known_months as active_days_per_month,
    days_this_year / least(known_months, 13) as active_days_per_month_365d,
    round(decayed_days_30 * ln(2) / (1 - power(2, -known_months)), 6) as active_days_per_month_lately,
    {% for days in churnline.list_half_lives() %}
        round(
            decayed_days_{{ days }} * ln(2) * 30 / {{ days }}
            / (1 - power(2, -(age + {{ label_days }} / 3) / {{ days }})),
            6
        ) as weighted_active_days_{{ days }}d,
    {% endfor %}
    {% if has_long_horizon %}
        windows / least(ceil(age / {{ label_days }})::integer, 12) as active_window_share,
    {% endif %}
    case when age is not null then months / (ceil(least(age, 364) / 28)::integer + 1) end as active_month_share,
    1 - recency_days / age as active_span_share,
    case when age >= {{ season_from }} then days_last_season end as active_days_same_season,
    mean_gap as usual_gap_days,
    case when gap_count > 1 then sqrt(scaled_sum_of_squares / (gap_count - 1)) end as gap_irregularity,
    recency_days / mean_gap as silence_in_usual_gaps,
    recency_days / longest_gap as silence_in_longest_gaps,
    -- With few gaps, the variance is shrunk towards that of a Poisson process (coefficient of variation 1).
    (recency_days / mean_gap - 1) / sqrt((scaled_sum_of_squares + 2) / (gap_count + 1)) as silence_surprise,
    {% if groups[0].summed %}
        amount / (gap_count + 1) as amount_per_active_day,
        amount / known_months as amount_per_month,
    {% endif %}
    events / (gap_count + 1) as events_per_active_day
from spans
