{{ config(enabled=churnline.prices_cutoffs()) }}

{% set calibration_curves = ref('int_churnline__calibration_curves') %}

with bins as (
    select * from {{ ref('int_churnline__bins') }}
),

bucket_bin_counts as (
    select * from {{ ref('int_churnline__bucket_bin_counts') }}
),

steps as (
    select
        min(score_from) as cutoff,
        max(highest_score) as highest_score,
        probability,
        sum(churners + non_churners)::bigint as validation_rows
    from {{ calibration_curves }}
    inner join bins using (score_set, score_from)
    inner join bucket_bin_counts using (score_set, score_from)
    where score_set = 'main' and replicate = 0 and split = 'validation'
    group by probability
),

-- Bootstrap standard error of the curve, in log-odds.
errors as (
    select score_from as cutoff, round(stddev(ln(probability / (1 - probability))), 6) as error
    from {{ calibration_curves }}
    where score_set = 'main' and replicate > 0
    group by score_from
)

select *, if(cutoff = min(cutoff) over (), '-infinity'::double, cutoff) as applies_from
from steps
inner join errors using (cutoff)
