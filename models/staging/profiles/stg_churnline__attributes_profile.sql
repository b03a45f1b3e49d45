{{ config(enabled=churnline.has_input('attributes')) }}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% set demo_attributes = ref('demo_churnline__attributes') if churnline.is_demo() %}
{% set input = churnline.open_input('attributes', default=demo_attributes) %}

{% set id = churnline.get_id_column(input) %}
{% set valid_from = churnline.get_column(input, 'valid_from_column', optional='dbt_valid_from') %}
{% set valid_to = churnline.get_column(input, 'valid_to_column', optional='dbt_valid_to') %}
{% do churnline.profile_features(
    input, other_than=[id, valid_from, valid_to] + churnline.list_unusable_attributes(input, valid_from)
) %}
{% do churnline.profile_field(input, 'id', id, 'id') %}
{% do churnline.profile_field(input, 'valid_from', valid_from, 'time') %}
{% do churnline.profile_field(input, 'valid_to', valid_to, 'time') %}
{% do churnline.profile_field(input, 'deleted', churnline.find_column(input, 'dbt_is_deleted'), 'boolean') %}
{% do churnline.profile_value_and_segment(input) %}

{{ churnline.select_profile(input) }}
