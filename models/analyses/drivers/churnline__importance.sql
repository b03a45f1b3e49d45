{{ config(enabled=churnline.fits_model()) }}

{% set classifier_importance = ref('int_churnline__classifier_importance')
    if churnline.is_analysis_enabled('importance') %}
{% set survival_fits = ref('int_churnline__survival_fits') if churnline.is_analysis_enabled('survival') %}

-- depends_on: {{ ref('stg_churnline__settings') }}
with importances as (
    select model, feature, level, importance as value, importance_low as low, importance_high as high
    from ({{ churnline.select_no_rows() }}) as empty_result
    {% if churnline.is_analysis_enabled('importance') %}
        union all
        select 'classifier' as model, * from {{ classifier_importance }}
    {% endif %}
    {% if churnline.is_analysis_enabled('survival') %}
        union all
        select model, feature, level, value, low, high from {{ survival_fits }}
        where measure = 'importance'
    {% endif %}
)

select
    model,
    feature,
    level,
    round(value, 6) as importance,
    round(low, 6) as importance_low,
    round(high, 6) as importance_high
from importances
order by model asc, importance desc, feature asc, level asc
