{{ config(enabled=churnline.has_input('events')) }}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% set demo_events = ref('demo_churnline__events') if churnline.is_demo() %}
{% set input = churnline.open_input('events', default=demo_events) %}

{% do churnline.profile_field(input, 'id', churnline.get_id_column(input), 'id') %}
{% do churnline.profile_field(input, 'time', churnline.get_column(input, 'event_time_column'), 'date') %}
{% do churnline.profile_field(input, 'loaded', churnline.get_column(input, 'loaded_at_column'), 'date') %}
{#- stg_churnline__event_types normalizes the types, so their spelling variants are not detected here. #}
{% set type = churnline.get_column(input, 'event_type_column', optional='event_type') %}
{% do churnline.profile_field(input, 'type', churnline.record_parse_options(type, read_as='category')) %}
{% if churnline.get_setting('unit_price_column') is none %}
    {% do churnline.profile_field(
        input, 'amount', churnline.get_column(input, 'amount_column', optional='amount'), 'number'
    ) %}
{% else %}
    {% do churnline.profile_field(input, 'price', churnline.get_column(input, 'unit_price_column'), 'number') %}
    {% do churnline.profile_field(input, 'amount', churnline.get_column(input, 'quantity_column'), 'number') %}
{% endif %}
{% for field in ['price', 'amount'] %}
    {% do churnline.validate_currency_symbols(input, churnline.get_field(input, field)) %}
{% endfor %}
{% do churnline.profile_event_columns(input) %}

{{ churnline.select_profile(input) }}
