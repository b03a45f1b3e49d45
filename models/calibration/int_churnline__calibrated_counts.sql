{{ config(enabled=churnline.prices_cutoffs()) }}

with bucket_bin_counts as (
    select * from {{ ref('int_churnline__bucket_bin_counts') }}
),

curves as (
    select
        score_set,
        replicate,
        if(score_from = min(score_from) over (partition by score_set), '-infinity'::double, score_from) as applies_from,
        probability
    from {{ ref('int_churnline__calibration_curves') }}
    where replicate <= 0
),

-- Cross-fitting: a validation row uses the curve that was fitted without its fold.
counts as (
    select *, if(split = 'validation', -1 - bucket % 5, 0) as replicate
    from bucket_bin_counts
)

select
    counts.score_set,
    counts.split,
    curves.probability,
    sum(counts.churners)::bigint as new_tp,
    sum(counts.non_churners)::bigint as new_fp
from counts
asof inner join curves
    on
        counts.score_set = curves.score_set
        and counts.replicate = curves.replicate
        and counts.score_from >= curves.applies_from
group by all
