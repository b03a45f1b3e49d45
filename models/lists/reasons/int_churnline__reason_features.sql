{{ config(materialized='view', enabled=churnline.has_model()) }}

with catalogue as (
    select * from {{ ref('int_churnline__feature_catalogue') }}
),

aucs as (
    {% if churnline.is_score_only() %}
        select unnest(features, recursive := true) from {{ ref('int_churnline__stored_model') }}
    {% else %}
        select feature, solo_auc from {{ ref('churnline__feature_columns') }}
    {% endif %}
)

select catalogue.feature, catalogue.kind, catalogue.reason_group, catalogue.reason_order, aucs.solo_auc
from catalogue
left join aucs on lower(catalogue.feature) = lower(aucs.feature)
where not catalogue.is_excluded
