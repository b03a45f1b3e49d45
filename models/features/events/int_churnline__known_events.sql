{{ config(materialized='view', enabled=churnline.has_input('events')) }}

{% set activity = ref('int_churnline__activity') %}
{% set label_days = churnline.get_setting('label_days') | int %}
{% set arrival_filter = 'and activity.known_on < calendar.prediction_date'
    if churnline.get_known_on_column() == 'known_on' %}

with dates as (
    select * from {{ ref('int_churnline__split_dates') }}
),

event_days as (
    select * from {{ ref('int_churnline__event_days') }}
),

customer_folds as (
    select * from {{ ref('int_churnline__customer_folds') }}
),

-- Values that depend only on prediction_date and event_on are computed once per pair, not once per event.
calendar as (
    select
        dates.prediction_date,
        dates.is_fully_scored,
        days.event_on as day,
        (dates.prediction_date - days.event_on)::integer as days_ago,
        1::bigint << (days_ago % 63) as day_bit,
        case when days_ago <= 364 then 1 << floor((days_ago - 1) / 28)::integer else 0 end as month_bit,
        -- Exponential decay. Fixed-point (millionths), so sums do not depend on row order.
        {% for days in [30] + churnline.list_half_lives() %}
            round(1e6 * power(2, -days_ago / {{ days }})) as decay_weight_{{ days }},
        {% endfor %}
        case
            when days_ago <= 12 * {{ label_days }} then 1 << floor((days_ago - 1) / {{ label_days }})::integer
            else 0
        end as window_bit
    from dates
    inner join (select distinct event_on from event_days) as days
        on dates.prediction_date > days.event_on
)

-- A filter on is_needed is pushed down into each branch of the union, so past dates are read only for sampled
-- customers.
select activity.*, calendar.*, true as is_needed
from {{ activity }} as activity
inner join calendar on activity.event_on = calendar.day
where calendar.is_fully_scored {{ arrival_filter }}

union all

select activity.*, calendar.*, customer_folds.is_sampled as is_needed
from {{ activity }} as activity
inner join customer_folds on activity.customer_key = customer_folds.customer_key
inner join calendar on activity.event_on = calendar.day
where not calendar.is_fully_scored {{ arrival_filter }}
