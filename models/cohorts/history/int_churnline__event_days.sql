{{ config(enabled=churnline.has_input('events')) }}

{% set activity = ref('int_churnline__activity') %}

with event_types as (
    select * from {{ ref('stg_churnline__event_types') }}
),

days as (
    select
        event_on,
        type_key,
        count(*) as events,
        count(amount_units) as amounts,
        {% for extra in churnline.list_event_columns(activity) %}
            count({{ extra.column }}) as {{ extra.column }},
        {% endfor %}
        min({{ churnline.get_known_on_column() }}) as first_known_on,
        min(customer_key) as example_customer_key
    from {{ activity }}
    group by event_on, type_key
)

select days.*, types.event_type
from days
left join (select distinct type_key, event_type from event_types) as types
    on days.type_key = types.type_key
