{{ config(materialized='view', enabled=churnline.prices_cutoffs()) }}

{% if churnline.fits_model() %}
    select candidates.score as by_fold, fit.score as by_refit, fit.kind = 'in_sample_score' as is_in_sample
    from {{ ref('int_churnline__candidate_scores') }} as candidates
    inner join {{ ref('int_churnline__fit') }} as fit on candidates.row_id = fit.row_id
    where candidates.is_chosen and candidates.split != 'test' and fit.kind in ('final_score', 'in_sample_score')
{% else %}
    -- depends_on: {{ ref('stg_churnline__settings') }}
    select null::double as by_fold, null::double as by_refit, false as is_in_sample
    where false
{% endif %}
