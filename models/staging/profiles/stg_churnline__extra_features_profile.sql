{{ config(enabled=churnline.has_input('extra_features')) }}

-- depends_on: {{ ref('stg_churnline__settings') }}
{% set input = churnline.open_input('extra_features') %}

{% set id = churnline.get_id_column(input) %}
{% set date = churnline.get_column(input, 'prediction_date_column') %}
{% do churnline.profile_field(input, 'id', id, 'id') %}
{% do churnline.profile_field(input, 'date', date, 'date') %}
{% do churnline.profile_value_and_segment(input) %}
{% do churnline.profile_features(input, other_than=[id, date]) %}

{{ churnline.select_profile(input) }}
