{{ config(enabled=churnline.prices_cutoffs()) }}

{% set split_sizes = ref('int_churnline__split_sizes') %}

with hull as (
    select * from {{ ref('int_churnline__roc_convex_hull') }}
),

curves as (
    select * from {{ ref('int_churnline__calibration_curves') }}
),

bucket_bin_counts as (
    select * from {{ ref('int_churnline__bucket_bin_counts') }}
),

break_even_points as (
    -- An edge of the ROC convex hull is profitable once the cost ratio exceeds added_fp / added_tp.
    select score_set, 'cheapest' as policy, cutoff, added_fp / added_tp as cost_ratio_from
    from hull
    where split = 'validation' and added_tp > 0

    union all

    -- A step of the calibration curve is profitable once the cost ratio exceeds its odds against churn.
    select score_set, 'steady' as policy, min(score_from) as cutoff, (1 - probability) / probability as cost_ratio_from
    from curves
    where replicate = 0
    group by score_set, probability

    union all

    select score_set, unnest(['cheapest', 'steady']) as policy, null as cutoff, 0 as cost_ratio_from
    from {{ split_sizes }}
    where split = 'validation'
),

ranges as (
    select
        *,
        lead(cost_ratio_from) over (partition by score_set, policy order by cutoff desc nulls first) as cost_ratio_to
    from break_even_points
    qualify coalesce(cost_ratio_to > cost_ratio_from, true)
),

bins as (
    select score_set, split, score_from, sum(churners) as churners, sum(non_churners) as non_churners
    from bucket_bin_counts
    group by all
),

counted as (
    select
        ranges.*,
        splits.split,
        splits.is_reporting_split,
        splits.churners,
        splits.non_churners,
        sum(if(bins.score_from >= ranges.cutoff, bins.churners, 0))::bigint as tp,
        sum(if(bins.score_from >= ranges.cutoff, bins.non_churners, 0))::bigint as fp
    from ranges
    inner join {{ split_sizes }} as splits on ranges.score_set = splits.score_set
    inner join bins on splits.score_set = bins.score_set and splits.split = bins.split
    group by all
)

select
    score_set,
    policy,
    cost_ratio_from,
    cost_ratio_to,
    split,
    is_reporting_split,
    cutoff,
    {{ churnline.select_count_columns('counted') }}
from counted
order by score_set, policy, split, cost_ratio_from
