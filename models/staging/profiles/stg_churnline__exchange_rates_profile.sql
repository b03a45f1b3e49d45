{{ config(enabled=churnline.has_exchange_rates()) }}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% set input = churnline.open_input('exchange_rates') %}
{% do churnline.profile_fixed_input(input, {'currency': 'text', 'rate': 'number'}) %}

{{ churnline.select_profile(input) }}
