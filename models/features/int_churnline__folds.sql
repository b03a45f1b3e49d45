{{ config(materialized='view', enabled=churnline.has_model()) }}

select
    {% for name in churnline.list_split_columns() %}
        churnline_{{ name }} as {{ name }},
    {% endfor %}
    churnline_value as customer_value,
    churnline_segment as segment,
    prediction_date,
    is_churned,
    split
from {{ ref('int_churnline__feature_rows') }}
