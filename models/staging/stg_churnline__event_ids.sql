{{ config(enabled=churnline.has_input('events')) }}

{% set profile = ref('stg_churnline__events_profile') %}
{% set demo_events = ref('demo_churnline__events') if churnline.is_demo() %}

{% set input = churnline.open_profiled_input('events', profile, default=demo_events) %}
{% set id = churnline.get_field(input, 'id') %}

select
    {{ id.sql }} as raw_id,
    {{ churnline.read_validated_id(input, id) }} as customer_id,
    count(*) as events
from {{ id.subquery }} as raw_ids
group by {{ id.sql }}
