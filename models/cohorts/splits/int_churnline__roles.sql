{{ config(materialized='view', enabled=churnline.has_features()) }}

{% set weights = ref('int_churnline__weights') if churnline.has_weights() %}
{% set splits = ref('int_churnline__dated_splits' if churnline.has_dates() else 'int_churnline__undated_splits') %}

with members as (
    {{ churnline.add_weights(splits, weights, key='customer_key') }}
)

select
    *,
    case when was_contacted and status not in ('set_aside', 'not_covered') then 'contacted' else status end as role
from members
{% if churnline.is_score_only() %}
    where status = 'live'
{% endif %}
