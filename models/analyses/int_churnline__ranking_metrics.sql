{{ config(enabled=churnline.prices_cutoffs()) }}

{% set counts = ref('int_churnline__counts') %}

with calibrated_counts as (
    select * from {{ ref('int_churnline__calibrated_counts') }}
),

ranked as (
    {{ churnline.compute_ranking_metrics(counts, by='score_set, split') }}
),

calibrated as (
    select
        score_set,
        split,
        {{ churnline.compute_brier_score('probability') }} as calibrated_brier_score,
        weighted_avg(probability, new_tp + new_fp) as mean_probability
    from calibrated_counts
    group by all
)

select * from ranked
left join calibrated using (score_set, split)
