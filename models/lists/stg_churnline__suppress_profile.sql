{{ config(enabled=churnline.has_suppress()) }}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% set input = churnline.open_input('suppress') %}

{% set default_id_column = churnline.get_configured_or_default_column(input, 'customer_id_column', 'customer_id') %}
{% set id = churnline.get_id_column(input) if churnline.get_setting('suppress_id_column') else default_id_column %}
{% if not id.exists %}
    {{ churnline.raise_missing_column(input, id.name, 'suppress_id_column') }}
{% endif %}
{% do churnline.profile_field(input, 'id', id, 'id') %}

{{ churnline.select_profile(input) }}
