{{ config(enabled=churnline.get_input_mode() == 'events') }}

{% set has_late_rows = churnline.get_known_on_column() == 'known_on' %}

with activity as (
    select * from {{ ref('int_churnline__activity') }}
    where is_activity
),

event_days as (
    select * from {{ ref('int_churnline__event_days') }}
),

dates as (
    select * from {{ ref('int_churnline__prediction_dates') }}
),

settings as (
    select * from {{ ref('stg_churnline__settings') }}
),

days as (
    select event_on as day from event_days
    {% if has_late_rows %}
        union all
        select known_on as day from activity
    {% endif %}
),

-- Each day has bitmaps of the prediction dates that it affects, so one scan of the events serves all dates.
calendar as (
    select
        days.day,
        dates.page,
        bit_or(if(days.day < dates.prediction_date, dates.date_bit, 0)) as later_bits,
        bit_or(if(days.day >= dates.prediction_date - settings.label_days, dates.date_bit, 0)) as recent_bits,
        bit_or(if(days.day >= dates.label_from and days.day < dates.label_until, dates.date_bit, 0)) as label_bits
    from (select distinct day from days) as days
    cross join dates
    cross join settings
    group by days.day, dates.page
)

{% set known_day = 'arrival_day' if has_late_rows else 'event_day' %}

select
    activity.customer_key,
    event_day.page,
    bit_or({{ known_day }}.later_bits) as seen_bits,
    bit_or({{ known_day }}.later_bits & event_day.recent_bits) as member_bits,
    bit_or(event_day.label_bits) as retained_bits
from activity
inner join calendar as event_day on activity.event_on = event_day.day
{% if has_late_rows %}
    inner join calendar as arrival_day
        on activity.known_on = arrival_day.day and event_day.page = arrival_day.page
{% endif %}
group by activity.customer_key, event_day.page
