{{ config(materialized='view', enabled=churnline.has_input('events')) }}

{% set activity = ref('int_churnline__activity') %}
{% set event_days = ref('int_churnline__event_days') %}
{% set event_types = ref('int_churnline__event_types') %}
{% set observation_days = churnline.get_setting('observation_days') | int %}
{% set windows = [7, 30] | select('<', observation_days) | list + [observation_days] %}
{% set groups = churnline.list_event_groups(event_days, event_types) %}

with events as (
    select
        *,
        -- A trend is the later half of the window minus the earlier half. The middle day, if any, has sign 0.
        sign({{ observation_days }} + 1 - 2 * days_ago)::integer as trend_sign
    from {{ ref('int_churnline__known_events') }}
    where days_ago <= {{ observation_days }}
)

select
    -- Counting the bits of a day bitmap is much cheaper than count(distinct).
    {% for start in range(0, observation_days + 1, 63) %}
        {{ '+' if not loop.first }} bit_count(bit_or(
            case
                when {{ groups[0].counted }} and days_ago between {{ start }} and {{ start + 62 }} then day_bit
                else 0
            end
        ))::bigint
    {% endfor %} as active_days_{{ observation_days }}d,

    -- These features are computed over all events, and again per event type.
    {% for events in groups %}
        {% if events.suffix %}
            min(case when {{ events.counted }} then days_ago end)
                as {{ churnline.quote_identifier('days_since_last_event' ~ events.suffix) }},
        {% endif %}
        {% for days in windows %}
            count(case when {{ events.counted }} and days_ago <= {{ days }} then 1 end)
                as {{ churnline.quote_identifier('events_' ~ days ~ 'd' ~ events.suffix) }},
        {% endfor %}
        sum(case when {{ events.counted }} then trend_sign end)::double
        / count(case when {{ events.counted }} then 1 end)
            as {{ churnline.quote_identifier('events_trend' ~ events.suffix) }},
        {% for days in windows if events.summed %}
            sum(case when {{ events.summed }} and days_ago <= {{ days }} then amount_units end)::double / 10000
                as {{ churnline.quote_identifier('amount_' ~ days ~ 'd' ~ events.suffix) }},
        {% endfor %}
        {% if events.summed %}
            sum(case when {{ events.summed }} then trend_sign * amount_units end)::double / 10000
                as {{ churnline.quote_identifier('amount_trend' ~ events.suffix) }},
        {% endif %}
    {% endfor %}

    {% if groups[0].summed %}
        -- Orders by latest day, then largest amount. One packed integer key is much faster than a struct.
        max_by(amount_units, case
            when amount_units is not null
                then least(greatest(amount_units, -{{ 10 ** 15 }}), {{ 10 ** 15 }}) - days_ago * {{ 2 * 10 ** 15 + 1 }}
        end)::double / 10000 as amount_latest,
    {% endif %}

    {% for extra in churnline.list_event_columns(activity) if not extra.is_text %}
        {% for days in windows[-2:] %}
            sum(case when days_ago <= {{ days }} then {{ extra.column }} end)::double / 10000
                as {{ churnline.quote_identifier(extra.slug ~ '_total_' ~ days ~ 'd') }},
        {% endfor %}
        sum({{ extra.column }})::double / 10000 / count({{ extra.column }})
            as {{ churnline.quote_identifier(extra.slug ~ '_mean_' ~ observation_days ~ 'd') }},
    {% endfor %}

    customer_key as churnline_customer_key,
    prediction_date,
    is_needed as churnline_is_needed
from events
group by customer_key, prediction_date, is_needed
