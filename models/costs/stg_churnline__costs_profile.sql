{{ config(enabled=churnline.is_evaluation_enabled()) }}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% set default_costs = ref('demo_churnline__costs') if churnline.is_demo() else churnline.select_default_costs() %}
{% set input = churnline.open_input('costs', default_costs) %}

{% set names = ['scenario', 'plan'] + churnline.get_cost_columns().values() | sum(start=[]) %}
{% for name, column in churnline.get_fixed_columns(input, names).items() %}
    {% set read_as = {'scenario': 'text', 'plan': 'category'}.get(name, 'number') %}
    {% do churnline.profile_field(input, name, column, read_as) %}
{% endfor %}

{{ churnline.select_profile(input) }}
