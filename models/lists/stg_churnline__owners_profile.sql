{{ config(enabled=churnline.has_owner_capacities()) }}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% set input = churnline.open_input('owners') %}
{% do churnline.profile_fixed_input(input, {'owner': 'text', 'capacity': 'number'}) %}

{{ churnline.select_profile(input) }}
