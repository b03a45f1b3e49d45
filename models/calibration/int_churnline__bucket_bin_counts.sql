{{ config(enabled=churnline.prices_cutoffs()) }}

{% set score_sets = ref('int_churnline__score_sets') %}

with cutoffs as (
    select score_set, score_from as cutoff from {{ ref('int_churnline__bins') }}
),

counts as (
    {{ churnline.count_by_bucket(score_sets, 'cutoffs') }}
)

select * from counts
