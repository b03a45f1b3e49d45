{{ config(enabled=churnline.fits_model()) }}

with scores as (
    select algorithm, resampling, score, is_churned
    from {{ ref('int_churnline__candidate_scores') }} as candidates
    {{ churnline.repeat_by_weight('candidates') }}
    where split = 'validation'
),

counts as (
    {{ churnline.count_confusions('scores', by='algorithm, resampling') }}
)

select * from counts
