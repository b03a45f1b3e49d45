{{ config(materialized='view', enabled=churnline.has_model()) }}

{% set feature_columns = ref('churnline__feature_columns') if churnline.fits_model() %}

with skew as (
    select * from {{ ref('int_churnline__skew') }}
),

-- A stored model has profiles only of the features that it uses.
used_features as (
    select * from skew
    {% if feature_columns %}
        where feature in (select feature from {{ feature_columns }} where is_used)
    {% endif %}
)

select {{ churnline.select_finding('new_values_when_live', 'feature') }}
from used_features
where is_new >= 0.1

union all

select {{ churnline.select_finding('blanker_when_live', 'feature') }}
from used_features
where is_filled < was_filled - 0.25

{% if feature_columns %}
    union all

    select {{ churnline.select_finding('skewed_when_live', 'feature') }}
    from skew
    where feature in (select feature from {{ feature_columns }} where left_out_reason = 'skewed_when_live')
{% endif %}
