{{ config(materialized='view', enabled=churnline.has_input('events')) }}

{% set observation_days = churnline.get_setting('observation_days') | int %}
{% set events = ref('int_churnline__known_events') %}
{% set text_columns = churnline.list_event_columns(events) | selectattr('is_text') | list %}

with event_values as (
    {% for column in text_columns | map(attribute='column') | list or ['null::string'] %}
        {{ 'union all' if not loop.first }}
        select
            customer_key, prediction_date, is_needed, days_ago,
            {{ loop.index }} as column_index, {{ column }} as value
        from {{ events }}
    {% endfor %}
),

value_counts as (
    select
        customer_key, prediction_date, is_needed, column_index, value,
        count(*) as frequency, min(days_ago) as days_ago
    from event_values
    where days_ago <= {{ observation_days }} and value is not null
    group by customer_key, prediction_date, is_needed, column_index, value
)

select
    customer_key as churnline_customer_key,
    prediction_date,
    {% for text_column in text_columns %}
        count(case when column_index = {{ loop.index }} then 1 end)
            as {{ churnline.quote_identifier(text_column.slug ~ '_variety_' ~ observation_days ~ 'd') }},
        min_by(value, (-frequency, days_ago, value)) filter (where column_index = {{ loop.index }})
            as {{ churnline.quote_identifier(text_column.slug ~ '_favourite_' ~ observation_days ~ 'd') }},
    {% endfor %}
    is_needed as churnline_is_needed
from value_counts
group by customer_key, prediction_date, is_needed
