{{ config(materialized='view', enabled=churnline.has_model()) }}

{% set rows = ref('int_churnline__feature_rows') %}

select
    {% for name in ['prediction_date', 'is_churned', 'split'] %}
        {{ name }},
    {% endfor %}
    {% for name in churnline.list_split_columns() %}
        churnline_{{ name }},
    {% endfor %}
    {% for feature in churnline.list_feature_columns(rows) %}
        {{ churnline.cast_model_input(feature, 'features') }} as {{ feature.sql }},
    {% endfor %}
from {{ rows }} as features
